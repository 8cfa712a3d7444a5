"""Other engines' protocols, for seating their bots here and ours there."""
