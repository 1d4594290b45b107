"""The calls that programs use. `hypotaxis` itself exports the public ones."""
