"""The cards that both players see, and what they make of each hand.

A board has its own list of `hands`. Every vector that goes with it is float32, and in that order.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from solvers.cfr import Settle
from solvers.holdem.hands import CARD_MASKS, CARDS, HANDS, MASKS, leads_of, standings_of
from solvers.holdem.showdowns import meet, show_by_edges, show_on_the_river
from solvers.tree import FOLD, LEAF, SHOWDOWN, Tree


class Board:
    """A flop, a turn or a river."""

    def __init__(self, cards: Sequence[int]) -> None:
        self.cards = tuple(cards)
        self.mask = int(CARD_MASKS[list(cards)].sum())
        self.hands = np.flatnonzero(MASKS & self.mask == 0)
        self.unseen = [card for card in range(52) if card not in cards]
        if len(cards) == 5:
            (standings,) = standings_of(self.hands, np.array([self.mask]))
            order = standings.argsort(kind="stable")
            self.hands = self.hands[order]
            self._ties = np.flatnonzero(np.diff(standings[order], prepend=-1, append=-1))
        self._holes = CARDS[self.hands]

    @cached_property
    def standings(self) -> np.ndarray:
        """The hands' standings, as [ways to complete the board, hands]. See `standings_of`."""
        rest = np.array([*combinations(self.unseen, 5 - len(self.cards))], int)
        return standings_of(self.hands, self.mask + CARD_MASKS[rest].sum(axis=1))

    @cached_property
    def edges(self) -> np.ndarray:
        """The chance of winning a showdown less that of losing it, as [hands, hands]."""
        edges: np.ndarray = leads_of(self.hands, self.standings)
        edges /= comb(len(self.unseen) - 4, 5 - len(self.cards))
        return edges

    def narrowed(self, everything: np.ndarray) -> np.ndarray:
        """Narrow an array [..., 1326] to this board's hands."""
        return np.ascontiguousarray(everything[..., self.hands], np.float32)

    def widened(self, own: np.ndarray) -> np.ndarray:
        """Widen an array to [..., 1326], with zero for the hands that cannot be held."""
        everything = np.zeros((*own.shape[:-1], HANDS), np.float32)
        everything[..., self.hands] = own
        return everything

    def met(self, reach: np.ndarray) -> np.ndarray:
        """Return how much of each of these ranges [n, hands] each hand can be up against."""
        values = np.empty_like(reach)
        self.meet(reach, np.arange(len(reach)), np.ones(len(reach)), values)
        return values

    def shown(self, reach: np.ndarray) -> np.ndarray:
        """Return what each hand wins from each range at a showdown, for a stake of 1."""
        values = np.empty_like(reach)
        self.show(reach, np.arange(len(reach)), np.ones(len(reach)), values)
        return values

    def dealt(self, ranges: np.ndarray) -> np.ndarray:
        """Scale ranges [2, hands] so that the chances of all pairs of hands add up to 1."""
        ranges = np.ascontiguousarray(ranges / ranges.sum(axis=1, keepdims=True), np.float32)
        scaled: np.ndarray = ranges / np.sqrt(ranges[0] @ self.met(ranges[1:])[0])
        return scaled

    def settler(self, tree: Tree) -> Settle:
        """Make a settler for this tree.

        A leaf counts as a showdown, to which later betting adds.
        """
        folds = np.flatnonzero(tree.kinds == FOLD)
        shows = np.flatnonzero(np.isin(tree.kinds, (SHOWDOWN, LEAF)) & (tree.stakes != 0))
        by_folds, by_shows = (tree.stakes[folds], -tree.stakes[folds]), tree.stakes[shows]

        def settle(player: int, their_reach: np.ndarray, values: np.ndarray) -> None:
            self.meet(their_reach, folds, by_folds[player], values)
            self.show(their_reach, shows, by_shows, values)

        return settle

    def meet(
        self, reach: np.ndarray, nodes: np.ndarray, stakes: np.ndarray, values: np.ndarray
    ) -> None:
        meet(self._holes, reach, nodes, stakes, values)

    def show(
        self, reach: np.ndarray, nodes: np.ndarray, stakes: np.ndarray, values: np.ndarray
    ) -> None:
        if len(self.cards) == 5:
            show_on_the_river(self._holes, self._ties, reach, nodes, stakes, values)
        else:
            show_by_edges(self.edges, reach, nodes, stakes, values)
