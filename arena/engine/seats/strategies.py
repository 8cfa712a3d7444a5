"""Checking a strategy that a bot has published, the values that it lends, and its judgements."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

from arena.games.actions import Action, IllegalActionError
from arena.games.views import View

Strategy = list[tuple[Action, float | list[float]]]  # a lone chance holds for every hand
Values = list[tuple[Action, list[float]]]  # by the opponent's hand

# A `Judgement`'s fields in lists, which JSON can carry, or the reason why there is none.
Opinion = tuple[list[tuple[Action, float]], Strategy, list[list[float]]] | str

MAX_ACTIONS = 100
TOLERANCE = 1e-3


def checked(published: Iterable[tuple[Action, Any]], view: View, holes: int) -> Strategy:
    """Check that a strategy's chances add up to 1 for each hand, and return it in plain floats."""
    import numpy as np

    strategy: Strategy = []
    total = np.zeros(holes)
    for action, given in published:
        if len(strategy) == MAX_ACTIONS:
            raise IllegalActionError(f"published more than {MAX_ACTIONS} actions")
        if view.choices:
            legal = action in dict(view.choices)
        elif action.kind == "raise":
            legal = 0 < view.min_raise_to <= action.amount <= view.max_raise_to
        else:
            legal = action.kind in ("fold", "call")
        try:
            chances = np.asarray(given, float)
        except (TypeError, ValueError, OverflowError):
            chances = np.array(np.nan)
        if chances.shape not in ((), (holes,)) or not np.all(chances >= 0):
            raise IllegalActionError(
                f"published {reprlib.repr(given)} for {action}, not one chance or {holes} of them"
            )
        if chances.any():
            if not legal:
                raise IllegalActionError(f"published {action}")
            total += chances
            strategy.append((action, chances.tolist()))
    if abs((worst := total[np.argmax(abs(total - 1))]) - 1) > TOLERANCE:
        raise IllegalActionError(f"published chances that add up to {worst:g}, not 1")
    return strategy


def checked_values(lent: Iterable[tuple[Action, Any]], holes: int) -> Values:
    """Check that each action has a finite value for each hand, and return them in plain floats."""
    import numpy as np

    values: Values = []
    for action, given in lent:
        if len(values) == MAX_ACTIONS:
            raise IllegalActionError(f"gave values for more than {MAX_ACTIONS} actions")
        try:
            chips = np.asarray(given, float)
        except (TypeError, ValueError, OverflowError):
            chips = np.array(np.nan)
        if chips.shape != (holes,):
            raise IllegalActionError(
                f"gave the values {reprlib.repr(given)} for {action}, not {holes} numbers"
            )
        if not (finite := np.isfinite(chips)).all():
            raise IllegalActionError(f"gave a value of {chips[~finite][0]} for {action}")
        values.append((action, chips.tolist()))
    return values


def checked_opinion(
    worth: Iterable[tuple[Action, Any]],
    mix: Sequence[tuple[Action, Any]],
    ranges: Any,
    view: View,
    taken: Action,
    holes: int,
) -> Opinion:
    """Check that a judgement values the action taken and all that it would play itself."""
    import numpy as np

    chips = {key: x for key, (x,) in checked_values(((key, [x]) for key, x in worth), 1)}
    strategy = checked(mix, view, holes) if mix else []
    for action in (taken, *(action for action, _ in strategy)):
        if action not in chips:
            raise IllegalActionError(f"did not say what {action} was worth")
    try:
        weights = np.asarray(ranges, float)
    except (TypeError, ValueError, OverflowError):
        weights = np.array(np.nan)
    are_sound = np.all(np.isfinite(weights) & (weights >= 0))
    if weights.shape not in ((0,), (len(view.stacks), holes)) or not are_sound:
        raise IllegalActionError(f"gave ranges that are not {holes} weights for each position")
    return list(chips.items()), strategy, weights.tolist()
