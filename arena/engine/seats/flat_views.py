"""A view as plain tuples, for the way to a child: named ones are several times slower to pickle."""

from functools import partial
from typing import Any

from arena.games.actions import Choice, Move
from arena.games.views import Setup, View

_move = partial(tuple.__new__, Move)


def flattened(view: View) -> tuple[Any, ...]:
    return tuple(view.setup), view[1:-2], [*map(tuple, view.history)], view.choices


def unflattened(
    setup: tuple[Any, ...], middle: tuple[Any, ...], history: list[Any], choices: tuple[Choice, ...]
) -> View:
    moves = tuple(map(_move, history))
    return tuple.__new__(View, (tuple.__new__(Setup, setup), *middle, moves, choices))
