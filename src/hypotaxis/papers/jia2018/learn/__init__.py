"""Training the parsers of Jia et al. (2018)."""
