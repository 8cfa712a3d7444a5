"""All the rivers below a turn, with every hand apart. Slow beside `Rivers`, but it has no floor."""

import numpy as np

from solvers.holdem.boards import Board
from solvers.holdem.hands import CARDS
from solvers.holdem.showdowns import meet, show_on_the_river
from solvers.holdem.turns import RIVERS_BESIDE_TWO_HANDS
from solvers.regrets import SolverState, learn, strategy_of
from solvers.tree import FOLD, SHOWDOWN, Tree
from solvers.values import BEST, back_up, spread


class ExactRivers:
    """A turn's rivers. Reaches are the turn's [2, ends, hands], and `tree` has a root an end."""

    def __init__(self, turn: Board, tree: Tree, ranges: np.ndarray) -> None:
        by_river = np.where(ranges.any(axis=0), turn.standings, 0)
        scratch = np.empty(4 * len(tree.kinds) * len(turn.hands), np.float32)
        self._rivers = [_River(turn, tree, each, scratch) for each in by_river if each.any()]

    def update(self, player: int, reach: np.ndarray, iteration: int) -> np.ndarray:
        """Update the player's river play, and return its values [ends, hands] before the step."""
        values = np.zeros(reach.shape[1:], np.float32)
        for river in self._rivers:
            values[:, river.held] += river.update(player, reach[:, :, river.held], iteration)
        return values / RIVERS_BESIDE_TWO_HANDS

    def best_values(self, reach: np.ndarray) -> np.ndarray:
        """Return what a best response wins from the average play, as [2, ends, hands]."""
        values = np.zeros(reach.shape, np.float32)
        for river in self._rivers:
            values[:, :, river.held] += river.best_values(reach[:, :, river.held])
        return values / RIVERS_BESIDE_TWO_HANDS


class _River:
    """One river, with only the hands that are in a range, which makes narrow ranges quick."""

    def __init__(self, turn: Board, tree: Tree, standings: np.ndarray, scratch: np.ndarray) -> None:
        self.held = standings.argsort()[-np.count_nonzero(standings) :]
        self._ties = np.flatnonzero(np.diff(standings[self.held], prepend=-1, append=-1))
        self._holes, self._tree = CARDS[turn.hands[self.held]], tree
        self._regrets, self._mean_reach = np.zeros((2, len(tree.kinds), len(self.held)), np.float32)
        self._strategy = strategy_of(tree, self._regrets)
        room = scratch[: 4 * self._regrets.size]  # the rivers take turns with it
        self._reach, self._values = room.reshape(2, 2, *self._regrets.shape)

    def update(self, player: int, roots: np.ndarray, iteration: int) -> np.ndarray:
        reach, values = self._spread(self._strategy, roots), self._values
        self._settle(player, reach[1 - player], values[player])
        totals = np.empty_like(self._regrets[0])
        state = SolverState(self._regrets, self._strategy, self._mean_reach, reach, values, totals)
        learn(self._tree, state, player, iteration, False)
        return np.array(values[player, : roots.shape[1]])

    def best_values(self, roots: np.ndarray) -> np.ndarray:
        strategy = strategy_of(self._tree, self._mean_reach)
        reach, values = self._spread(strategy, roots), self._values
        for player in range(2):
            self._settle(player, reach[1 - player], values[player])
            back_up(self._tree, strategy, player, values[player], BEST)
        return np.array(values[:, : roots.shape[1]])

    def _spread(self, strategy: np.ndarray, roots: np.ndarray) -> np.ndarray:
        reach: np.ndarray = self._reach
        reach[:, : roots.shape[1]] = roots
        for player in range(2):
            spread(self._tree, strategy, player, reach[player])
        return reach

    def _settle(self, player: int, their_reach: np.ndarray, values: np.ndarray) -> None:
        kinds, _, stakes, _ = self._tree
        folds, shows = np.flatnonzero(kinds == FOLD), np.flatnonzero(kinds == SHOWDOWN)
        meet(self._holes, their_reach, folds, -stakes[folds] if player else stakes[folds], values)
        show_on_the_river(self._holes, self._ties, their_reach, shows, stakes[shows], values)
