"""`ls`, `show`, `du` and `rm`."""
