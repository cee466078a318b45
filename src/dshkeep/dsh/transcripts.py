"""The transcript that DSH spills for a session mentioned with `@`. Its text is cut into one JSON string a line."""

MARKERS = (b"### Message ", b"session-reference-")
"""One is in the file itself, and the other in a row that shows a part of it."""
SEAM = r'\\*"(?:\n|\\+n)(?:\d+: )?\\*"'
"""What stands between two pieces, at any depth of escaping, and with the line number that a tool may add."""
