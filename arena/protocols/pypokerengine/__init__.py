"""PyPokerEngine's bot protocol, in both directions."""
