"""The parser: one encoder, and a package for each task."""
