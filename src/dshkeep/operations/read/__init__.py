"""Reading a conversation, wherever it is."""
