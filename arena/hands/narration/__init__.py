"""Telling a hand, in words or as the frames of a drawn table."""
