"""The default in training: it draws its moves from the net's chances, and notes what follows."""

from typing import NamedTuple

import numpy as np

from arena import Outcome, View
from bots.cards import BOARD_SIZES, numbers
from bots.nets import Net, forward
from bots.sixnet.policy import Policy
from solvers.equity import equity_against_shown

RUNOUTS = 200


class Decisions(NamedTuple):
    """Arrays with a row for each decision, in the order of play. Amounts are in big blinds."""

    inputs: np.ndarray
    barred: np.ndarray
    move: np.ndarray
    stakes: np.ndarray  # roughly how much rides on it
    reward: np.ndarray  # the change in our stack until the next decision, or the hand's end
    last: np.ndarray  # in its hand


class Explorer(Policy):
    def __init__(self, net: Net) -> None:
        super().__init__(net)
        self.rows: list[tuple[object, ...]] = []  # of `Decisions`
        self._hand: list[tuple[View, np.ndarray, np.ndarray, int]] = []

    def choose(self, view: View, inputs: np.ndarray, barred: np.ndarray) -> int:
        scores = forward(self.net, inputs) + barred
        (move,) = self.rng.choices(range(len(scores)), np.exp(scores - scores.max()).tolist())
        self._hand.append((view, inputs, barred, move))
        return move

    def end_hand(self, outcome: Outcome) -> None:
        super().end_hand(outcome)
        position, big_blind = outcome.position, outcome.setup.big_blind
        stack = outcome.setup.stacks[position]
        stacks: list[float] = [view.stacks[position] for view, *_ in self._hand]
        stacks.append(stack + expected_winnings(outcome))
        for turn, (view, inputs, barred, move) in enumerate(self._hand, 1):
            stakes = (view.pot * stack) ** 0.5 / big_blind
            reward = (stacks[turn] - stacks[turn - 1]) / big_blind
            self.rows.append((inputs, barred, move, stakes, reward, turn == len(self._hand)))
        self._hand = []


def expected_winnings(outcome: Outcome) -> float:
    """Return a hand's winnings, with an all-in paid its equity: later cards teach nothing.

    Stacks are equal in training, so there are no side pots.
    """
    won = outcome.won[outcome.position]
    if not outcome.shown[outcome.position] or outcome.history[-1].street == "river":
        return won
    stack = outcome.setup.stacks[outcome.position]
    pot = sum(stack if hole else -net for hole, net in zip(outcome.shown, outcome.won, strict=True))
    board = outcome.board[: BOARD_SIZES[outcome.history[-1].street]]
    rivals = numbers(card for hole in outcome.shown for card in hole if card not in outcome.hole)
    return (
        pot * equity_against_shown(numbers(outcome.hole), numbers(board), rivals, RUNOUTS, 0)
        - stack
    )
