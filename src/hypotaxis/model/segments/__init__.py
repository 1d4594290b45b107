"""Cutting a text into EDUs and sentences, and reading the EDUs in order for the tasks that follow."""
