"""A turn or a river, solved to the end of the hand and judged by an exact best response."""

from collections.abc import Sequence

import numpy as np

from solvers.cfr import Solution, solve
from solvers.holdem.betting import Menu, Round, Spot
from solvers.holdem.boards import Board
from solvers.holdem.exact_rivers import ExactRivers
from solvers.holdem.rivers import Rivers
from solvers.holdem.turns import RIVERS_BESIDE_TWO_HANDS, Turn
from solvers.regrets import learn, start, strategy_of
from solvers.tree import LEAF, build
from solvers.values import BEST, back_up, spread

BUCKETED_ITERATIONS = 100  # after these, nearly all that is left comes from the buckets
CHECK_EVERY = 10


class Endgame:
    """A turn or river to solve. `tree` is of the first round, and exploitability is of both."""

    def __init__(self, cards: Sequence[int], root: Spot, menu: Menu, ranges: np.ndarray) -> None:
        """Set it up from ranges [2, 1326], in which some two hands can meet on this board."""
        self.board = Board(cards) if len(cards) == 5 else Turn(cards)
        self.tree, self.spots = build(root, Round(menu, is_last=len(cards) == 5).describe)
        self._menu, self._ranges = menu, self.board.dealt(self.board.narrowed(ranges))
        self._settle = self.board.settler(self.tree)
        self._leaves = np.flatnonzero(self.tree.kinds == LEAF)

    def solve(self, target: float, iterations: int) -> Solution:
        """Solve it. A turn tries buckets first, which miss the card removal of narrow ranges."""
        if not len(self._leaves):
            return solve(self.tree, self._settle, self._ranges, iterations, target=target)
        rough, rivers = self.solve_in_buckets(min(iterations, BUCKETED_ITERATIONS))
        rough = self.judged(rough, rivers)
        if rough.exploitability <= target:
            return rough
        exact = self._solve_exactly(
            ExactRivers(self.board, rivers.tree, self._ranges), target, iterations
        )
        return min(rough, exact, key=lambda solution: solution.exploitability)

    def solve_in_buckets(self, iterations: int) -> tuple[Solution, Rivers]:
        """Solve with bucketed rivers, which the solution's figures trust until it is `judged`."""
        ends = [self.spots[leaf] for leaf in self._leaves]
        rivers = Rivers(self.board, ends, self._ranges, self._menu)
        return solve(self.tree, self._settle, self._ranges, iterations, leaves=rivers), rivers

    def judged(self, solution: Solution, rivers: Rivers) -> Solution:
        reach = solution.reach[:, self._leaves]
        best = np.zeros_like(reach)
        for card in self.board.unseen:
            river, values = rivers.exact_values(card, reach)
            best += self.board.narrowed(river.widened(values)) / RIVERS_BESIDE_TWO_HANDS
        return self._responded_to(solution.strategy, solution.reach, best, solution.iterations)

    def _solve_exactly(self, rivers: ExactRivers, target: float, iterations: int) -> Solution:
        tree, leaves, state = self.tree, self._leaves, start(self.tree, self._ranges)
        for done in range(1, iterations + 1):
            for player in range(2):
                self._settle(player, state.reach[1 - player], state.values[player])
                state.values[player, leaves] = rivers.update(player, state.reach[:, leaves], done)
                learn(tree, state, player, done, False)
                spread(tree, state.strategy, player, state.reach[player])
            if done % CHECK_EVERY and done < iterations:
                continue
            strategy, reach = strategy_of(tree, state.mean_reach), state.reach.copy()
            for player in range(2):
                spread(tree, strategy, player, reach[player])
            solution = self._responded_to(
                strategy, reach, rivers.best_values(reach[:, leaves]), done
            )
            if solution.exploitability <= target:
                break
        return solution

    def _responded_to(
        self, strategy: np.ndarray, reach: np.ndarray, at_leaves: np.ndarray, iterations: int
    ) -> Solution:
        values = np.zeros_like(reach)
        for player in range(2):
            self._settle(player, reach[1 - player], values[player])
            values[player, self._leaves] = at_leaves[player]
            back_up(self.tree, strategy, player, values[player], BEST)
        won = float(np.vdot(reach[:, 0], values[:, 0]))
        return Solution(strategy, reach, values, iterations, won / 2)


def has_more_nodes_than(limit: int, root: Spot, menu: Menu, is_last: bool) -> bool:
    """Say whether both rounds, with the rivers counted once, have more nodes than `limit`."""
    waiting = [(root, is_last)]
    for _ in range(limit):
        if not waiting:
            break
        spot, is_last = waiting.pop()
        node = Round(menu, is_last).describe(spot)
        waiting += [(child, is_last) for child in node.children]
        if node.kind == LEAF:
            waiting.append((spot.next_round(), True))
    return bool(waiting)
