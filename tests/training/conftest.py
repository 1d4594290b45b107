from tests.workshop import tiny_settings, train_tiny, workshop  # noqa: F401
