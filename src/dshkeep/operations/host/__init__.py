"""`status`, `restart` and `shutdown`."""
