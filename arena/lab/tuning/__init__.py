"""`arena tune`: searching for the best values of a bot's options."""
