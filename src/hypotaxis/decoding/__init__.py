"""From scores to structures. A decoder sees only NumPy arrays."""
