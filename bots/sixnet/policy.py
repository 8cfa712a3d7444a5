"""The default's play: the net scores a few moves, and the best legal one is made."""

import numpy as np

from arena import CALL, FOLD, Action, Bot, Outcome, View, raise_to
from bots.nets import Net, forward
from bots.sixnet.inputs import inputs_of
from bots.sixnet.reads import Read, Reads

RAISE_SIZES = (0.5, 1, 3)  # in pots
MOVES = ("fold", "call", "half pot", "pot", "three pots", "all-in")
RULED_OUT = -1e4  # added to the score of a move that cannot be made


def moves_of(view: View) -> list[Action | None]:
    """List the actions of `MOVES`, with None for one that is illegal, pointless or an all-in."""
    sizes = [view.pot_raise(size) for size in RAISE_SIZES]
    return [
        FOLD if view.to_call else None,
        CALL,
        *(raise_to(size) if size < view.max_raise_to else None for size in sizes),
        raise_to(view.max_raise_to) if view.can_raise else None,
    ]


class Policy(Bot):
    def __init__(self, net: Net) -> None:
        self.net, self.reads = net, Reads(Read)

    def act(self, view: View) -> Action:
        moves = moves_of(view)
        barred = np.array([0 if move else RULED_OUT for move in moves], np.float32)
        return moves[self.choose(view, inputs_of(view, self.reads), barred)] or CALL

    def choose(self, view: View, inputs: np.ndarray, barred: np.ndarray) -> int:
        return int((forward(self.net, inputs) + barred).argmax())

    def end_hand(self, outcome: Outcome) -> None:
        self.reads.note(outcome)
