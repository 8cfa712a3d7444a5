"""One re-solve in hold'em: from a spot to the end of its betting round, and a value for the rest.

The river has no rest. Below the turn the rivers are solved too, and earlier a net is asked.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from solvers.cfr import LeafValues, Solution, solve
from solvers.gadget import tree_below, with_carried
from solvers.holdem.betting import Menu, Round, Spot
from solvers.holdem.boards import Board
from solvers.holdem.buckets import Buckets
from solvers.holdem.features import shares_of
from solvers.holdem.nets import Valuer
from solvers.holdem.rivers import Rivers
from solvers.tree import LEAF, Node, Tree

# The gadget deals the opponent its tracked range, and this share of any two cards. So few
# iterations would not find its range from the values alone, so a part of the first must play on.
ANY_HAND, TRUSTED = 0.2, 0.5

# The least chance of the move that the opponent has made, lest the answer to it go unsolved.
TREMBLE = 0.01


class Effort(NamedTuple):
    menu: Menu
    iterations: int
    river_menu: Menu = Menu(((0.75,),), 8)  # below the turn


class Gadget(NamedTuple):
    opponent: int
    carried: np.ndarray  # [hands]: the most chips that each of its hands can expect


class LeafValuer(NamedTuple):
    """How to value the end of a round before the turn."""

    valuer: Valuer
    buckets: Buckets

    def at(self, board: Board, ends: Sequence[Spot]) -> LeafValues:
        pots, stacks = np.array([end.next_round()[:2] for end in ends], np.float32).T

        def values(player: int, reach: np.ndarray) -> np.ndarray:
            gains = self.valuer(self.buckets, reach.swapaxes(0, 1), stacks / pots)[:, player]
            met = board.met(np.ascontiguousarray(reach[1 - player]))
            added: np.ndarray = gains * met * pots[:, None]
            return added

        return values


class Lookahead(NamedTuple):
    board: Board
    tree: Tree
    nodes: dict[Spot, int]
    solution: Solution
    ends: list[Spot]  # where the round is over and more betting is to come
    rivers: Rivers | None

    def choices(self, spot: Spot) -> dict[Spot, np.ndarray]:
        """Each hand's chance of each next spot."""
        children = range(len(self.nodes) + 2)[self.tree.children(self.nodes[spot])]
        strategy = self.solution.strategy
        return {each: strategy[node] for each, node in self.nodes.items() if node in children}

    def ranges(self, spot: Spot) -> np.ndarray:
        return self.solution.reach[:, self.nodes[spot]]

    def worth(self, spot: Spot, player: int) -> np.ndarray:
        """The chips that each of this player's hands can expect there at best."""
        values = self.solution.values[player, self.nodes[spot]]
        return given_held(self.board, values, self.ranges(spot)[1 - player])

    def worth_on_the_river(self, end: Spot, player: int, card: int) -> np.ndarray:
        """Return `worth` once this card has followed the turn, for the hands of that board."""
        assert self.rivers, "only the turn has rivers below it"
        reach = self.solution.reach[:, [self.nodes[each] for each in self.ends]]
        river, values = self.rivers.exact_values(card, reach)
        theirs = river.narrowed(self.board.widened(self.ranges(end)[1 - player]))
        return given_held(river, values[player, self.ends.index(end)], theirs)


def look_ahead(
    board: Board,
    root: Spot,
    ranges: np.ndarray,
    effort: Effort,
    estimate: LeafValuer | None = None,
    gadget: Gadget | None = None,
    seen: Sequence[int] = (),
) -> Lookahead:
    """Re-solve from ranges [2, hands]. `seen` has the bets that are known to follow the root."""
    betting = Round(effort.menu, is_last=len(board.cards) == 5)
    path = list(accumulate(seen, Spot.after, initial=root))
    made = dict(zip(path, seen, strict=False))

    def describe(spot: Spot) -> Node[Spot]:
        node = betting.describe(spot)
        return _with_bet(node, spot, made[spot]) if spot in made else node

    tree, nodes = tree_below(root, describe, gadget.opponent if gadget else None)
    ends = [spot for spot, node in nodes.items() if tree.kinds[node] == LEAF]
    ranges = shares_of(ranges, 1 / len(board.hands))
    rivers = rest = None
    if ends and estimate:
        rest = estimate.at(board, ends)
    elif ends:
        rest = rivers = Rivers(board, ends, ranges, effort.river_menu)

    floors: dict[int, float | np.ndarray] = {nodes[spot]: TREMBLE for spot in path[1:]}
    leaves: LeafValues | np.ndarray | None = rest
    if gadget:
        tracked = (1 - ANY_HAND) * ranges[gadget.opponent]
        ranges[gadget.opponent] = tracked + ANY_HAND / len(tracked)
        floors[nodes[root]] = TRUSTED * tracked / ranges[gadget.opponent]
    ranges = board.dealt(ranges)
    if gadget:
        carried = gadget.carried * board.met(ranges)[1 - gadget.opponent]
        leaves = with_carried(carried, gadget.opponent, rest)
    settle = board.settler(tree)
    solution = solve(tree, settle, ranges, effort.iterations, leaves=leaves, floors=floors)
    return Lookahead(board, tree, nodes, solution, ends, rivers)


def given_held(board: Board, values: np.ndarray, their_reach: np.ndarray) -> np.ndarray:
    """Turn counterfactual values [hands] into chips. A hand that blocks the range gets about 0."""
    chips: np.ndarray = values / (
        board.met(their_reach[None])[0] + 1e-4 * their_reach.sum() + 1e-30
    )
    return chips


def _with_bet(node: Node[Spot], root: Spot, bet: int) -> Node[Spot]:
    """Put a bet that is not on the menu in place of the nearest, unless that is an all-in."""
    if (real := root.after(bet)) in node.children:
        return node
    sized = [each for each in node.children if max(root.bets) < max(each.bets) < root.stack]
    nearest = min(sized, key=lambda each: abs(max(each.bets) - bet), default=None)
    kept = [each for each in node.children if each != nearest or bet == root.stack]
    return node._replace(children=[*kept, real])
