"""How a page speaks of an event's game."""

from typing import NamedTuple

from arena.games import GAMES
from arena.games.registry import DEFAULT_GAME


class GameWords(NamedTuple):
    game: str  # its title
    banked: bool
    fixed: bool  # whether its stakes are
    unit: str  # in a sentence: big blinds, chips or stakes
    short_unit: str  # after a number or above a column: bb, chips or stakes
    rate_unit: str  # of winnings in 100 hands: bb/100, chips/100 or stakes/100


def terms_of(name: str | None) -> GameWords:
    """The words for a game. An import may mix games, and then names none."""
    if not name:
        return terms_of(DEFAULT_GAME)._replace(game="poker")
    game = GAMES[name]
    units = (game.unit, game.short_unit, game.rate_unit)
    return GameWords(game.title, game.is_banked, bool(game.fixed_stakes), *units)
