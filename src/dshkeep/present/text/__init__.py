"""Documents as lines of text."""
