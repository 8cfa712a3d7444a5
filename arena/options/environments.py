"""The options of `arena.env`."""

import reprlib
from collections.abc import Callable, Sequence
from math import inf
from numbers import Real
from typing import Annotated, Any, Literal

from arena.errors import ArenaError
from arena.options import shared
from arena.options.option import Option
from arena.options.values import bots, text, within, yes_or_no
from arena.plugins.given import Bots

Bet = float | Literal["min", "all-in"]
Encoder = Callable[[Any], Any]  # from a view to an array of numbers


def _bets(name: str, value: Any) -> tuple[str | float, ...]:
    sizes = (value,) if isinstance(value, str) or not hasattr(value, "__iter__") else tuple(value)
    for size in sizes:
        is_number = isinstance(size, Real) and not isinstance(size, bool)
        if not (0 < size < inf if is_number else size in ("min", "all-in")):
            raise ArenaError(
                f"{name} is a list of parts of the pot, 'min' and 'all-in', as in "
                f"[0.5, 1, 'all-in']. It cannot hold {reprlib.repr(size)}."
            )
    return tuple(size if isinstance(size, str) else float(size) for size in sizes)


def _function(name: str, value: object) -> object:
    if not callable(value):
        raise ArenaError(f"{name} must be a function of a view, not {reprlib.repr(value)}.")
    return value


class EncodingOptions(shared.GameOption, shared.SeatsOption, total=False):
    """How views become arrays, and numbers become actions."""

    bets: Annotated[
        Sequence[Bet] | None,
        Option("SIZES", "The raises on the menu.", _bets, ("min", 0.5, 1, "all-in")),
    ]
    amounts: Annotated[
        int | None, Option("N", "For each kind of move that a plugin adds.", within(1, 10**4), 52)
    ]
    encoder: Annotated[Encoder | None, Option("FUNCTION", "From a view to an array.", _function)]
    illegal: Annotated[
        Literal["error", "replace"] | None,
        Option("WHAT", "To do with an action that the mask rules out.", default="error"),
    ]


class AecOptions(EncodingOptions, shared.RuleOptions, shared.SeedOption, total=False):
    """The options of `arena.env.aec`."""

    all_in_ev: Annotated[
        bool | None, Option("", "Take the luck of an all-in out of rewards.", yes_or_no, False)
    ]
    render_mode: Annotated[Literal["ansi"] | None, Option("MODE", "For `render`.")]


class _OpponentOptions(shared.IsolationOption, shared.LimitOptions, total=False):
    against: Annotated[Bots | None, Option("BOT", "An opponent.", bots, repeats=True)]


class SingleOptions(AecOptions, _OpponentOptions):
    """The options of `arena.env.single` and `arena.env.vector`."""


class CurveOptions(
    _OpponentOptions,
    shared.MatchOptions,
    shared.WorkersOption,
    shared.DatabaseOption,
    total=False,
):
    """The options of `arena.env.LearningCurve`."""

    test_hands: Annotated[
        int | None, Option("N", "Against each opponent, in each test.", within(1, 10**9), 2000)
    ]
    unit: Annotated[str | None, Option("WORD", "What training is counted in.", text, "steps")]
