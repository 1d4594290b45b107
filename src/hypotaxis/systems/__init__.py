"""The parsers. Each turns a document into NumPy features, scores them and decodes the scores."""
