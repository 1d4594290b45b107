"""The model that does the whole job in one pass of its encoder."""
