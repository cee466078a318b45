"""The running DSH hosts: asking them, and changing the stores that they keep in memory."""
