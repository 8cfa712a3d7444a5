"""A bot that plays Kuhn or Leduc from a table, such as the file that `--policy-out` writes.

A key is the player's card, the board's if it is dealt, a colon and the betting: `KJ:rc/c`. Its
value is the chances of a fold, a call and a raise. Suits, as in `KhJs:rc/c`, are optional.
"""

import json
import math
import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby, permutations
from os import PathLike
from pathlib import Path
from typing import Any

from arena.bot import Bot
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import CALL, FOLD, Action, Move, action_of, raise_to
from arena.games.cards import Cards
from arena.games.rules import Rules
from arena.games.stepping import Hand
from arena.games.views import View

GAME_NAMES = ("kuhn", "leduc")
MOVES = ("fold", "call", "raise")  # their first letters spell the betting
MAX_FILE_BYTES = 2**20  # fifteen times the largest table
ROUNDING = 0.02  # how far from 1 the chances may add up to, as 0.33 three times does

Table = Mapping[str, Sequence[float]]


class TabularBot(Bot):
    """Plays by a table of chances."""

    cost = 1e-5
    interleaves = True

    def __init__(self, table: Table) -> None:
        # Kuhn's keys are all among Leduc's.
        game = next((x for x in GAME_NAMES if table.keys() <= _known_keys(x)), GAME_NAMES[-1])
        if unknown := [key for key in table if key not in _known_keys(game)]:
            raise ArenaError(f"{reprlib.repr(unknown[0])} is no spot, as 'K:' and 'KJ:rc/c' are.")
        self.games, self._table = (game,), dict(table)
        self._chances: dict[str, list[float]] = {}
        for suited, legal in _spots(game).items():
            key = suited if suited in table else _without_suits(suited)
            if key not in table:
                raise ArenaError(f"it has no chances for {key!r}, which is a spot of {game}.")
            self._chances[suited] = _checked(key, table[key], legal)

    def act(self, view: View) -> Action:
        strategy = self.strategy(view, [view.hole])
        return self.rng.choices([*strategy], [chance for (chance,) in strategy.values()])[0]

    def strategy(self, view: View, holes: Sequence[Cards]) -> dict[Action, list[float]]:
        public = f"{''.join(view.board)}:{_betting(view.history, view.street)}"
        rows = [self._chances[card + public] for (card,) in holes]
        actions = (FOLD, CALL, raise_to(view.min_raise_to))
        legal = (view.to_call, True, view.can_raise)
        return {actions[move]: [row[move] for row in rows] for move in range(3) if legal[move]}

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table as a `.json` file, which any command takes as a bot."""
        from arena._support.files import output_file  # a seat does not wait for click

        if Path(path).suffix.lower() != ".json":
            raise ArenaError(f"A policy's file must end in .json, and {path} does not.")
        with output_file(path) as file:
            file.write(table_text(self._table))


def table_text(table: Table) -> str:
    """Write a table as JSON, with a line for each spot."""
    lines = (f"  {json.dumps(key)}: {json.dumps(chances)}" for key, chances in table.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_policy(path: Path) -> TabularBot:
    """Make the bot that a file describes, or say what is wrong with the file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ArenaError("it is over the limit of 1 MB.")
        table = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        if not isinstance(table, dict) or not table:
            raise ArenaError('it must be a JSON object such as {"K:": [0, 0.25, 0.75], …}.')
        return TabularBot(table)
    except OSError as error:
        raise ArenaError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise ArenaError(f"{path.name} is not valid JSON: {error}.") from None
    except ArenaError as error:
        raise ArenaError(f"{path.name} is not a policy for Kuhn or Leduc: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ArenaError(f"it has {reprlib.repr(key)} more than once.")
    return dict(pairs)


def _checked(key: str, chances: object, legal: Sequence[str]) -> list[float]:
    """Check one spot's chances, and make them add up to exactly 1."""
    said = f"{key!r} has {reprlib.repr(chances)}"
    if not (
        isinstance(chances, list | tuple)
        and len(chances) == len(MOVES)
        and all(isinstance(each, int | float) and 0 <= each <= 1 + ROUNDING for each in chances)
    ):
        raise ArenaError(f"{said}, not three chances from 0 to 1: of a fold, a call and a raise.")
    if not math.isclose(total := sum(chances), 1, abs_tol=ROUNDING):
        raise ArenaError(f"{said}, which add up to {total:g} and not to 1.")
    for move, chance in zip(MOVES, chances, strict=True):
        if chance and move not in legal:
            raise ArenaError(f"{said}, but a player cannot {move} there.")
    return [chance / total for chance in chances]


def _betting(history: Sequence[Move], street: str) -> str:
    rounds = {
        name: "".join(action_of(move.kind, move.amount).kind[0] for move in moves)
        for name, moves in groupby(history, key=lambda move: move.street)
    }
    rounds.setdefault(street, "")
    return "/".join(rounds.values())


def _without_suits(key: str) -> str:
    cards, _, betting = key.partition(":")
    return f"{cards[::2]}:{betting}"


@cache
def _spots(name: str) -> dict[str, list[str]]:
    """Map each key of a game, with suits, to the moves that are legal there."""
    game = GAMES[name]

    def below(hand: Hand) -> Iterator[tuple[str, list[str]]]:
        if actions := hand.actions():
            betting = _betting(hand.history, hand.view().street)
            for cards in permutations(game.deck, 1 + len(hand.board)):
                yield f"{''.join(cards)}:{betting}", [action.kind for action in actions]
        for action in actions:
            yield from below(hand.after(action))

    assert game.fixed_stakes
    rules = Rules(name, 2, game.fixed_stakes.stack, 1, 1, game.fixed_stakes.ante)
    return dict(below(Hand(rules.setup((0, 1)), game.shuffle(0, 2))))


@cache
def _known_keys(game: str) -> set[str]:
    return {*_spots(game), *map(_without_suits, _spots(game))}
