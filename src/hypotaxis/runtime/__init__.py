"""Model folders, and running the networks in them."""
