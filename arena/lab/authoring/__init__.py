"""Tools for a bot's author."""
