"""Playing a bot by the strategy that it publishes.

The bot is asked how it would play every hand that it could hold, and is not told which it has. The
arena draws the action, so what was published is what was played.
"""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from arena.engine.luck.terms import Floats
from arena.engine.seats.seat import FaultError, Seat
from arena.games.actions import Action
from arena.games.cards import CARD_NUMBERS, Cards
from arena.games.views import View
from solvers.evaluator import card_mask

_CARD_MASKS = {card: card_mask.py_func(number) for card, number in CARD_NUMBERS.items()}


def mask_of(cards: Cards) -> int:
    return sum(map(_CARD_MASKS.__getitem__, cards))


class Holes:
    """Every hand that a player of some game can be dealt."""

    def __init__(self, holes: Iterable[Cards]) -> None:
        self.cards = list(holes)
        self.masks = np.array([mask_of(hole) for hole in self.cards])
        self._numbers = {mask: number for number, mask in enumerate(self.masks.tolist())}

    def number_of(self, hole: Cards) -> int:
        return self._numbers[mask_of(hole)]

    def beside(self, cards: Cards) -> np.ndarray:
        """Mark the hands that can be held when these cards are elsewhere."""
        free: np.ndarray = self.masks & mask_of(cards) == 0
        return free

    def those(self, chosen: np.ndarray) -> list[Cards]:
        return [self.cards[number] for number in np.flatnonzero(chosen).tolist()]


class Decision(NamedTuple):
    view: View
    actions: list[Action]
    chances: Floats  # [actions, holes]
    taken: int
    values: Floats | None = None  # [actions, the opponent's holes], if the bot lent any


def published(
    seat: Seat, view: View, holes: Holes, possible: np.ndarray
) -> tuple[list[Action], Floats]:
    """Ask a seat for its actions, and their chances [actions, holes] with `possible` holes."""
    strategy = seat.strategy(view._replace(hole=()), holes.those(possible))
    chances = np.zeros((len(strategy), len(possible)))
    for row, (_, chance) in zip(chances, strategy, strict=True):
        row[possible] = chance
    chances[:, possible] /= chances[:, possible].sum(axis=0)
    return [action for action, _ in strategy], chances


def lent_values(seat: Seat, view: View, holes: Holes, actions: Sequence[Action]) -> Floats | None:
    """Ask a seat for values [actions, holes] in chips. Asking of every hole hides the real one."""
    if view.opponents != 1 or len(actions) == 1:
        return None
    possible = holes.beside(view.board)
    if (lent := seat.values(view._replace(hole=()), holes.those(possible))) is None:
        return None
    by_action, values = dict(lent), np.zeros((len(actions), len(possible)))
    for row, action in zip(values, actions, strict=True):
        if action not in by_action:
            raise FaultError("illegal", f"gave no values for {action}, which is in its strategy")
        row[possible] = by_action[action]
    stack = view.setup.stacks[view.position]
    return values.clip(-stack, sum(view.setup.stacks) - stack)  # all that can be lost or won


class Publisher:
    """Draws a bot's actions from its strategy, and keeps each decision until the hand ends."""

    def __init__(self, seat: Seat, holes: Holes, asks_for_values: bool, rng: Random) -> None:
        self.rng = rng  # the bot must not be able to foresee its draws
        self._seat, self._holes, self._asks_for_values = seat, holes, asks_for_values
        self._decisions: list[Decision] = []

    def act(self, view: View) -> Action:
        possible = self._holes.beside(view.board)
        for decision in self._decisions:
            possible &= decision.chances[decision.taken] > 0
        actions, chances = published(self._seat, view, self._holes, possible)
        values = None
        if self._asks_for_values:
            values = lent_values(self._seat, view, self._holes, actions)
        own = chances[:, self._holes.number_of(view.hole)].tolist()
        (taken,) = self.rng.choices(range(len(actions)), own)
        self._decisions.append(Decision(view, actions, chances, taken, values))
        return actions[taken]

    def take_decisions(self) -> list[Decision]:
        """Hand over the decisions of the hand that has just ended."""
        decisions, self._decisions = self._decisions, []
        return decisions
