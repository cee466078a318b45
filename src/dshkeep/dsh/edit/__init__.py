"""Changing what a sound log says: deleting turns, and erasing a string."""
