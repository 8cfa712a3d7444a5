"""Reading what judges made of stored hands: each move, and a bot's leaks."""
