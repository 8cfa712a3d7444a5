"""Solving a turn or river spot that a user describes."""
