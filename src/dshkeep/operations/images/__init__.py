"""`image ls`, `image offload` and `image restore`."""
