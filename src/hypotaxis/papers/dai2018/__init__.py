"""The sense classifiers of Dai and Huang (2018), over given arguments."""
