"""Before the flop suits do not matter, so the 169 classes of hand serve as buckets."""

from math import comb

import numpy as np

from solvers.holdem.boards import Board
from solvers.holdem.buckets import Buckets, outlooks_of
from solvers.holdem.hands import CARD_MASKS, CLASS_SIZES, CLASSES, HANDS, leads_of, standings_of

BATCH = 1000  # boards

_MEMBERS = np.eye(len(CLASS_SIZES), dtype=np.float32)[CLASSES]
_MEANS = np.ascontiguousarray(_MEMBERS.T / CLASS_SIZES[:, None], np.float32)


class Preflop(Board):
    """The empty board, from the tables that `class_tables` makes."""

    def __init__(self, edges: np.ndarray, outlook: np.ndarray) -> None:
        super().__init__(())
        order = (outlook @ np.arange(outlook.shape[1])).argsort(kind="stable")
        means, members = _MEANS[order], np.ascontiguousarray(_MEMBERS[:, order])
        edges = edges[order][:, order]
        self.buckets = Buckets(members, means @ self.met(means).T, edges, outlook[order])

    def show(
        self, reach: np.ndarray, nodes: np.ndarray, stakes: np.ndarray, values: np.ndarray
    ) -> None:
        won = self.buckets.totals(reach[nodes]) @ self.buckets.edges.T * stakes[:, None]
        values[nodes] = self.buckets.by_hand(won)


def class_tables(batches: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """`Buckets.edges` and `Buckets.outlook` by class, as the means over random boards."""
    hands, leads, outlooks = np.arange(HANDS), [], []
    for _ in range(batches):
        standings = standings_of(hands, random_boards(BATCH, 0, rng))
        leads.append(_MEANS @ leads_of(hands, standings) @ _MEANS.T)
        outlooks.append(_MEANS @ outlooks_of(standings))
    unblocked = BATCH * comb(48, 5) / comb(52, 5)
    return np.mean(leads, axis=0) / unblocked, np.mean(outlooks, axis=0)


def random_boards(count: int, dealt: int, rng: np.random.Generator) -> np.ndarray:
    """Draw boards as masks of five cards, which include those of the mask `dealt`."""
    deck = np.tile(CARD_MASKS[CARD_MASKS & dealt == 0], (count, 1))
    boards: np.ndarray = dealt + rng.permuted(deck, axis=1)[:, : 5 - dealt.bit_count()].sum(axis=1)
    return boards
