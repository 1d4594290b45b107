"""The RST tree: split from the top, and labelled from the leaves."""
