"""Parsing large corpora on Ray."""
