"""A DSH profile's files, and what they say about where things are kept."""
