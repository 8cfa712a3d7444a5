"""Groups of hands with like prospects on one board. A value net sees these, and not the hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.cluster import KMeans

from solvers.holdem.boards import Board
from solvers.holdem.turns import Turn
from solvers.kernels import kernel

BUCKETS = 64
BINS = 16  # of a hand's standing on the river, finer towards the top
RIVER_HANDS = 1081

_BIN_OF = (BINS * (1 - np.sqrt(1 - np.arange(2 * RIVER_HANDS) / (2 * RIVER_HANDS)))).astype(int)


@dataclass(frozen=True)
class Buckets:
    """Groups of hands, from weak to strong. Each figure is a float32 mean over a bucket's hands."""

    members: np.ndarray  # [hands, buckets], 1 where the hand belongs
    chances: np.ndarray  # [buckets, buckets], that two hands share no card
    edges: np.ndarray  # [buckets, buckets], as `Board.edges`
    outlook: np.ndarray  # [buckets, BINS], the chance of ending in each bin

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each bucket's share of all hands."""
        sizes: np.ndarray = self.members.mean(axis=0)
        return sizes

    @cached_property
    def _places(self) -> np.ndarray:
        places: np.ndarray = self.members.argmax(axis=1)
        return places

    def totals(self, by_hand: np.ndarray) -> np.ndarray:
        """Sum [..., hands] into [..., buckets]."""
        totals: np.ndarray = by_hand.reshape(-1, len(self.members)) @ self.members
        return totals.reshape(*by_hand.shape[:-1], -1)

    def by_hand(self, by_bucket: np.ndarray) -> np.ndarray:
        """Spread [..., buckets] over [..., hands]."""
        return by_bucket.take(self._places, axis=-1)


def bucketed(cards: Sequence[int]) -> tuple[Board, Buckets]:
    """Make the board of a flop or a turn, and its buckets."""
    board = Turn(cards) if len(cards) == 4 else Board(cards)
    return board, buckets_on(board)


def buckets_on(board: Board) -> Buckets:
    """Group hands by k-means on cumulative outlooks, in place of the earth mover's distance."""
    outlooks = outlooks_of(board.standings)
    points, kinds, counts = np.unique(
        outlooks.cumsum(axis=1), axis=0, return_inverse=True, return_counts=True
    )
    if len(points) > BUCKETS:
        by_strength = points.sum(axis=1).argsort()
        seeds = points[by_strength[np.linspace(0, len(points) - 1, BUCKETS).astype(int)]]
        clusters = KMeans(BUCKETS, init=seeds, n_init=1, max_iter=15)
        kinds = clusters.fit_predict(points, sample_weight=counts)[kinds]
    members = np.eye(BUCKETS, dtype=np.float32)[kinds.ravel()]
    strengths = (outlooks @ np.arange(BINS)) @ _means(members)
    members = np.ascontiguousarray(members[:, strengths.argsort(kind="stable")])
    means = np.ascontiguousarray(_means(members).T)
    chances, edges = means @ board.met(means).T, means @ board.edges @ means.T
    return Buckets(members, chances, edges, means @ outlooks)


@kernel()
def outlooks_of(standings: np.ndarray) -> np.ndarray:
    """Turn standings [boards, hands] into each hand's share of boards by bin: [hands, BINS]."""
    outlooks = np.zeros((standings.shape[1], BINS), np.float32)
    for board in range(len(standings)):
        for hand, standing in enumerate(standings[board]):
            outlooks[hand, _BIN_OF[standing]] += standing > 0
    for outlook in outlooks:
        total = outlook.sum()
        for each in range(BINS):
            outlook[each] /= total
    return outlooks


def _means(members: np.ndarray) -> np.ndarray:
    """Return weights that average over each bucket. A board such as four aces leaves some empty."""
    means: np.ndarray = members / np.maximum(members.sum(axis=0), 1)
    return means
