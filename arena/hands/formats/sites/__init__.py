"""Poker sites' own hand histories, read with PokerKit's parsers."""
