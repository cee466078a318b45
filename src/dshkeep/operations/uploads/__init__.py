"""Files that the user attached to a session, other than images."""
