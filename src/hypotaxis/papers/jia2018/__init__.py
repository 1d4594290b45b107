"""The dependency parsers of Jia et al. (2018), over given EDUs."""
