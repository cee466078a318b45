"""The three things that happen to an item: it is taken, put back, or destroyed."""
