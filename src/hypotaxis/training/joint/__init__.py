"""Training the joint model."""
