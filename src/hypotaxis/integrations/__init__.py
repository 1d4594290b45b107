"""Thin layers over `Parser` for HTTP, spaCy and Ray. Each is an extra of its own."""
