"""The formats of RST trees."""
