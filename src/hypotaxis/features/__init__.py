"""From documents to NumPy arrays. No model runs here."""
