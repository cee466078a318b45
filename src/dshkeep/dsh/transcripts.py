"""The transcript that DSH spills for a session mentioned with `@`. Its text is cut into one JSON string a line."""

MARKERS = (b"### Message ", b"session-reference-")
"""The first marks a transcript's file, and the second a log row that quotes from one."""
SEAM = r'\\*"(?:\n|\\+n)(?:\d+: )?\\*"'
"""What stands between two pieces, at any depth of escaping, and with the line number that a tool may add."""
