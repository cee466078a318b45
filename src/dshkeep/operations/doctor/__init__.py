"""`doctor` and `mv`, which both put remade files in place of a session's own."""
