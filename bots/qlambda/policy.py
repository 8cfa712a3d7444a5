"""What each preset may do in a spot, and what its tables say that is worth in big blinds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena import CALL, FOLD, Action, View, raise_to
from bots.qlambda.states import DETAILS, STATES, detail_of, state_of
from bots.qlambda.table import Cell, QTable

ACTIONS = ("fold", "check", "call", "raise", "overbet", "all-in")
FOLDS, CHECKS, CALLS, RAISES = range(4)
RAISE_IN_POTS, OVERBET_IN_POTS = 0.6, 1.5

PRIOR_VISITS = 5  # in a detail's value, that of its state counts as this many visits

_SHAPES: dict[str, dict[str, tuple[int, ...]]] = {
    "classic": {"state": (*STATES, RAISES + 1)},
    "default": {"state": (*STATES, len(ACTIONS)), "detail": (*DETAILS, len(ACTIONS))},
}
_PARTS = {"values": np.float32, "visits": np.int32}

Arrays = dict[str, np.ndarray]


class ActionValues(NamedTuple):
    """A decision, as the tables see it. The dictionaries are keyed by legal action."""

    rows: tuple[Cell, ...]  # one in each table
    actions: dict[int, Action]
    values: dict[int, float]
    visits: list[int]  # of each action, in the last table

    @property
    def best(self) -> int:
        """Choose the best action. Among equals, as in a spot never seen, it checks or calls."""
        return max(self.values, key=self.values.__getitem__)


class Policy:
    """The tables of one preset, which are views of the arrays in its weights."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        names = [name for name in _SHAPES["default"] if f"{name}_values" in arrays]
        self.tables = [QTable(*(arrays[f"{name}_{part}"] for part in _PARTS)) for name in names]

    def spot(self, view: View) -> ActionValues:
        state = state_of(view)
        broad = self.tables[0].values[state].tolist()
        if len(self.tables) == 1:
            actions = _legal_actions(view, view.min_raise_to)
            values = {action: broad[action] for action in actions}
            return ActionValues((state,), actions, values, self.tables[0].visits[state].tolist())

        sizes = view.pot_raise(RAISE_IN_POTS), view.pot_raise(OVERBET_IN_POTS), view.max_raise_to
        actions, detail = _legal_actions(view, *sizes), detail_of(view, state)
        close = self.tables[1].values[detail].tolist()
        visits = self.tables[1].visits[detail].tolist()
        values = {}
        for action in actions:
            trust = visits[action] / (visits[action] + PRIOR_VISITS)
            values[action] = trust * close[action] + (1 - trust) * broad[action]
        return ActionValues((state, detail), actions, values, visits)


def blank_arrays(preset: str) -> Arrays:
    return {
        f"{name}_{part}": np.zeros(shape, kind)
        for name, shape in _SHAPES[preset].items()
        for part, kind in _PARTS.items()
    }


def _legal_actions(view: View, *sizes: int) -> dict[int, Action]:
    """List the legal actions. Sizes that come to one amount, as all do in limit, are one."""
    actions = {CALLS: CALL, FOLDS: FOLD} if view.to_call else {CHECKS: CALL}
    if view.can_raise:
        for amount in dict.fromkeys(sizes):
            actions[RAISES + sizes.index(amount)] = raise_to(amount)
    return actions
