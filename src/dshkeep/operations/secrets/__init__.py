"""`secrets`."""
