"""What each preset sees of a hand, and what it takes the end of one to be worth."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena import Outcome, blackjack_total
from bots.nets import Net, forward
from solvers.blackjack import HOLDINGS, STATES, UPCARDS, State

STANDING, HITTING = 0, 1  # the net's outputs

Ending = Callable[[Outcome], tuple[float, float]]  # the reward, and Q of the terminal state


class Encoding(NamedTuple):
    inputs: np.ndarray  # [rows, inputs]: one row for each state that it can tell apart
    row_of: dict[State, int]
    ending: Ending

    def hits(self, net: Net) -> set[State]:
        """The states in which this net prefers a card."""
        best = forward(net, self.inputs).argmax(axis=1)
        return {state for state, row in self.row_of.items() if best[row] == HITTING}


def _encoding(cells: Callable[[State], tuple[int, ...]], ending: Ending) -> Encoding:
    """Encode every state. `cells` gives the inputs that are 1 in a state, and the others are 0."""
    rows = list(dict.fromkeys(map(cells, STATES)))
    inputs = np.zeros((len(rows), np.max(rows) + 1), np.float32)
    np.put_along_axis(inputs, np.array(rows), 1, axis=1)
    return Encoding(inputs, {state: rows.index(cells(state)) for state in STATES}, ending)


def _total(state: State) -> tuple[int, ...]:
    return (HOLDINGS.index((state.total, False)),)


def _holding_and_upcard(state: State) -> tuple[int, ...]:
    return HOLDINGS.index((state.total, state.soft)), len(HOLDINGS) + UPCARDS.index(state.upcard)


def _busts_and_wins(outcome: Outcome) -> tuple[float, float]:
    """Reward a win and punish a bust. Losing to the dealer costs nothing here."""
    if (total := blackjack_total(outcome.hole)) > 21:
        return -1, -1
    return outcome.position in outcome.winners, total == 21


def _winnings(outcome: Outcome) -> tuple[float, float]:
    return outcome.won[outcome.position] / outcome.setup.big_blind, 0


ENCODINGS = {
    "default": _encoding(_holding_and_upcard, _winnings),
    "classic": _encoding(_total, _busts_and_wins),
}
