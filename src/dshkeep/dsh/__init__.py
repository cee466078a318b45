"""What DSH's files mean. Nothing here changes a session or a store."""
