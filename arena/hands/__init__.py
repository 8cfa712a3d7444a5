"""Stored hands: finding them, telling them, and reading and writing them as files."""
