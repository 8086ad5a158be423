"""Understand a topic model through its concept lattices."""
