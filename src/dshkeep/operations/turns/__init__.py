"""`turn ls` and `turn rm`."""
