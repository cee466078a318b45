"""`trash restore`, `trash purge`, `undo`, `history` and `give-up`."""
