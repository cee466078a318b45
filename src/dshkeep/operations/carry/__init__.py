"""Copying sessions, with all that they need, from one home to another."""
