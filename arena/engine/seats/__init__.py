"""Seats: the ways in which the dealer reaches a bot."""
