"""The games: rules and dealers that know nothing of bots, tournaments or storage."""

from arena.games.registry import GAMES

__all__ = ["GAMES"]
