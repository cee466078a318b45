"""Reading, checking and rewriting a session's log."""
