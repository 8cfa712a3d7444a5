"""What a player holds, in the few classes that an author would think in."""

from arena.games.spot_words import HOLDINGS
from arena.hands.search.holdings import UNKNOWN, holdings_at

__all__ = ["HOLDINGS", "UNKNOWN", "holdings_at"]
