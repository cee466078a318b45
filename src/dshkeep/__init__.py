"""Delete, restore and purge DeepSeek Harness sessions."""
