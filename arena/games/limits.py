"""The limits that a game must keep to, so that its hands can be stored and drawn."""

import re

from arena.errors import ArenaError
from arena.games.actions import BETTING_MOVES
from arena.games.cards import DECK
from arena.games.game import Game
from arena.games.sources import MAX_NAME_LENGTH
from storage.records import BANKED_FIRST_STREET, CODES

MAX_SEATS = 9
MAX_OWN_KINDS = CODES - len(BETTING_MOVES)


def check_limits(game: Game) -> None:
    """Raise `ArenaError`, with a clause that says why, if the arena could not play this game."""
    # The name goes into commands, addresses and forms as it is.
    is_plain = isinstance(game.name, str) and re.fullmatch(r"[a-z][a-z0-9_-]*", game.name)
    if not is_plain or len(game.name) > MAX_NAME_LENGTH:
        raise ArenaError(
            f"{game.name!r} cannot name a game: start with a small letter, "
            f"then use a–z, digits, - and _, and at most {MAX_NAME_LENGTH} in all."
        )
    if len(set(game.deck).intersection(DECK)) < len(game.deck):
        raise ArenaError("a deck has cards such as 'As' and 'Td', each at most once.")
    sizes, fewest = game.table_sizes, 1 if game.is_banked else 2
    if not (isinstance(sizes, range) and sizes and fewest <= sizes[0] <= sizes[-1] <= MAX_SEATS):
        raise ArenaError(f"table_sizes must be a range within {fewest} to {MAX_SEATS} seats.")
    if 0 < len(game.positions) < sizes[-1]:
        raise ArenaError(f"positions needs a name for each of {sizes[-1]} seats.")
    if not 0 < len(game.streets) <= (most := CODES - BANKED_FIRST_STREET * game.is_banked):
        raise ArenaError(f"it needs a street, and can have no more than {most} streets.")
    if len(set(game.move_kinds).difference(BETTING_MOVES)) > MAX_OWN_KINDS:
        raise ArenaError(f"it has more than {MAX_OWN_KINDS} kinds of move of its own.")
    needed = max(game.streets.values()) + game.hole_cards * sizes[-1]
    if not game.shuffler and needed > len(game.deck):
        raise ArenaError(f"{sizes[-1]} seats need {needed} cards, and it has {len(game.deck)}.")
