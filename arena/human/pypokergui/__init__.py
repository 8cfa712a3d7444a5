"""PyPokerGUI's table on our dealer: `arena gui`."""
