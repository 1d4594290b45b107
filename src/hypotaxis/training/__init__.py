"""Training: one loop, a learner for each system, and the export to a model folder."""
