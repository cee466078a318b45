"""`image ls` and `image offload`."""
