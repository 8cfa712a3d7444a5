"""All the rivers below a turn, solved along with it.

On each river the hands fall into buckets by strength, and card removal is left out. The rivers then
share one tree, with a bucket of a river in the place of a hand. Only what the betting adds to a
showdown is taken from here, since the turn settles the showdown itself exactly.
"""

from typing import NamedTuple, cast

import numpy as np

from solvers.holdem.betting import Menu, Round, Spot
from solvers.holdem.boards import Board
from solvers.holdem.lanes import WIDTH, all_of, load, put_back, side_by_side, store, zeros
from solvers.holdem.slots import RIVERS, Slots, slots_on, sums_by_hand, sums_by_slot
from solvers.holdem.turns import sweep
from solvers.kernels import kernel
from solvers.regrets import SolverState, learn, strategy_of
from solvers.tree import FOLD, SHOWDOWN, Tree, build
from solvers.values import BEST, back_up, spread

BATCHES = RIVERS // WIDTH
BUCKETS = 32
FINER_AT_THE_TOP = 0.7  # an exponent: where the big pots are won, small differences matter most
EVERY_HAND = 0.2  # the weight of all hands alike, beside the two ranges, in drawing the buckets

_PLUS = cast(bool, np.False_)  # for a plain False, numba would compile `learn` once more


class _Play(NamedTuple):
    """The rivers' state. One end of the turn and one batch are updated at a time, for the cache."""

    trees: Tree  # one for each end, joined. Each has its own `offspring`, one longer than its nodes
    bounds: np.ndarray  # [ends + 1], of their nodes
    stakes: np.ndarray  # [ends]
    learnt: (
        np.ndarray
    )  # [3, BATCHES, nodes, buckets × WIDTH]: as the first three of a `SolverState`
    entered: np.ndarray  # [players, ends, slots + 1]: the reach
    scratch: np.ndarray  # [2, room for the reach or the values of any one tree]


class Rivers:
    """Call it as the turn's `LeafValues`. Each call is an update of that player's river play."""

    def __init__(
        self, turn: Board, ends: list[Spot], ranges: np.ndarray, menu: Menu, buckets: int = BUCKETS
    ) -> None:
        self._turn, self._updates = turn, 0
        roots = [end.next_round() for end in ends]
        self.tree, _ = build(roots[0], Round(menu, is_last=True).describe, *roots[1:])
        trees, bounds, self._rows = _taken_apart(self.tree, len(ends))
        shares = (ranges / ranges.sum(axis=1, keepdims=True)).mean(axis=0)
        self._by_hand = _slots_of(turn.standings, shares + EVERY_HAND / len(shares), buckets)
        self._slots = slots_on(turn, self._by_hand, buckets * RIVERS)
        learnt = zeros(3 * BATCHES * bounds[-1] * buckets).reshape(3, BATCHES, bounds[-1], -1)
        learnt[1][:, self._rows] = strategy_of(self.tree, np.zeros((bounds[-1], 1), np.float32))
        entered = np.zeros((2, len(ends), buckets * RIVERS + 1), np.float32)
        scratch = zeros(4 * np.diff(bounds).max() * buckets).reshape(2, -1)
        stakes = np.array([root.pot / 2 for root in roots])
        self._play = _Play(trees, bounds, stakes, learnt, entered, scratch)

    def __call__(self, player: int, reach: np.ndarray) -> np.ndarray:
        theirs, iteration = np.ascontiguousarray(reach[1 - player]), 1 + self._updates // 2
        if not self._updates:
            _enter(self._slots, np.ascontiguousarray(reach[player]), self._play.entered[player])
        self._updates += 1
        _enter(self._slots, theirs, self._play.entered[1 - player])
        added: np.ndarray = _over_the_rivers(self._slots, _update(self._play, player, iteration))
        added *= self._turn.met(theirs) / np.maximum(theirs.sum(axis=1, keepdims=True), 1e-30)
        return added

    def exact_values(self, card: int, reach: np.ndarray) -> tuple[Board, np.ndarray]:
        """Return what a best response wins from the average play on a river, with every hand apart.

        From the turn's reach [2, ends, hands] to counterfactual values [2, ends, river's hands].
        """
        river, tree = Board([*self._turn.cards, card]), self.tree
        held, number = np.searchsorted(self._turn.hands, river.hands), self._turn.unseen.index(card)
        mean_reach = self._play.learnt[2, number // WIDTH, :, number % WIDTH :: WIDTH]
        buckets = self._by_hand[number, held] // WIDTH % mean_reach.shape[1]
        strategy = strategy_of(tree, mean_reach.take(self._rows, axis=0)).take(buckets, axis=1)
        settle, ends = river.settler(tree), reach.shape[1]
        their_reach, values = np.zeros_like(strategy), np.zeros((2, *strategy.shape), np.float32)
        for player in range(2):
            their_reach[:ends] = reach[1 - player][:, held]
            spread(tree, strategy, 1 - player, their_reach)
            settle(player, their_reach, values[player])
            back_up(tree, strategy, player, values[player], BEST)
        return river, values[:, :ends]


def _taken_apart(forest: Tree, roots: int) -> tuple[Tree, np.ndarray, np.ndarray]:
    """The `trees` and `bounds` of a `_Play`, and the row that each node of the forest has there."""
    root_of, counts = np.arange(len(forest.kinds)), np.diff(forest.offspring)
    for node in forest.turns():
        root_of[forest.children(node)] = root_of[node]
    each = [np.flatnonzero(root_of == root) for root in range(roots)]
    offspring = np.concatenate([np.cumsum([1, *counts[nodes]]) for nodes in each])
    order = np.concatenate(each)
    trees = Tree(forest.kinds[order], forest.boards[order], forest.stakes[order], offspring)
    return trees, np.cumsum([0, *map(len, each)]), order.argsort()


@kernel()
def _slots_of(standings: np.ndarray, weights: np.ndarray, buckets: int) -> np.ndarray:
    """Give each of [rivers, hands] a slot, in the order [BATCHES, buckets, WIDTH].

    See `slots_on`.
    """
    slots = np.empty(standings.shape, np.uint16)
    for river in range(RIVERS):
        batch, lane = divmod(river, WIDTH)
        by_standing = np.zeros(2 * standings.shape[1])
        for hand, standing in enumerate(standings[river]):
            by_standing[standing] += weights[hand] if standing else 0
        total, above = by_standing.sum(), 0.0
        slot_of = np.full(len(by_standing), buckets * RIVERS)
        bucket = -1  # from the top. None is skipped, or a large tie would waste several
        for standing in range(len(by_standing) - 1, 0, -1):
            weight = by_standing[standing]
            if weight:
                place = int(buckets * ((above + weight / 2) / total) ** FINER_AT_THE_TOP)
                bucket = min(bucket + 1, place)
                slot_of[standing] = (buckets * (batch + 1) - 1 - bucket) * WIDTH + lane
                above += weight
        for hand, standing in enumerate(standings[river]):
            slots[river, hand] = slot_of[standing]
    return slots


@kernel()
def _enter(slots: Slots, reach: np.ndarray, entered: np.ndarray) -> None:
    """Spread a reach [ends, hands] at the end of the turn over the rivers."""
    ends, ones = np.arange(len(reach)), np.ones(WIDTH)
    for first in range(0, len(ends), WIDTH):
        sums = sums_by_slot(slots, side_by_side(reach, ends[first:]))
        put_back(sums, ones, entered, ends[first:])


@kernel()
def _update(play: _Play, player: int, iteration: int) -> np.ndarray:
    """Update a player's play, and return [ends, slots + 1]: what betting adds to a showdown."""
    (kinds, boards, stakes, offspring), bounds, _, learnt, entered, scratch = play
    width, gains = learnt.shape[3], np.zeros(entered.shape[1:], np.float32)
    totals = zeros(width // WIDTH).reshape(-1)
    for end, batch in np.ndindex(len(gains), BATCHES):
        first, stop = bounds[end], bounds[end + 1]
        own, children = slice(first, stop), offspring[first + end : stop + end + 1]
        tree = Tree(kinds[own], boards[own], stakes[own], children)
        room = 2 * (stop - first) * width
        reach = scratch[0, :room].reshape(2, -1, width)
        values = scratch[1, :room].reshape(2, -1, width)
        regrets, strategy = learnt[0, batch, own], learnt[1, batch, own]
        columns = slice(batch * width, (batch + 1) * width)
        for each in range(2):
            root = entered[each, end, columns]
            for slot in range(width):
                reach[each, 0, slot] = root[slot]
            spread(tree, strategy, each, reach[each])
        _settle(tree, player, reach[1 - player], values[player])
        state = SolverState(regrets, strategy, learnt[2, batch, own], reach, values, totals)
        learn(tree, state, player, iteration, _PLUS)
        gained = gains[end, columns]
        theirs = reach[1 - player, 0].reshape(-1, WIDTH)
        sweep(theirs, 0, len(theirs), -play.stakes[end], gained.reshape(-1, WIDTH))
        for slot in range(width):
            gained[slot] += values[player, 0, slot]
    return gains


@kernel()
def _settle(tree: Tree, player: int, their_reach: np.ndarray, values: np.ndarray) -> None:
    theirs, won = their_reach.reshape(-1, WIDTH), values.reshape(-1, WIDTH)
    buckets = values.shape[1] // WIDTH
    for node in range(len(tree.kinds)):
        first, end, stake = node * buckets, (node + 1) * buckets, tree.stakes[node]
        if tree.kinds[node] == SHOWDOWN:
            sweep(theirs, first, end, stake, won)
        elif tree.kinds[node] == FOLD:
            total = all_of(0)
            for row in range(first, end):
                total = total + load(theirs, row)
            for row in range(first, end):
                store(won, row, all_of(-stake if player else stake) * total)


@kernel()
def _over_the_rivers(slots: Slots, by_slot: np.ndarray) -> np.ndarray:
    """Average [ends, slots + 1] over the rivers, giving [ends, hands]."""
    means = np.empty((len(by_slot), len(slots.kinds)), np.float32)
    # A hand sees 46 rivers, and each of them blocks 2 in 48 of the opponent's hands.
    ends, scales = np.arange(len(by_slot)), np.full(WIDTH, RIVERS / 46 / 46)
    for first in range(0, len(ends), WIDTH):
        sums = sums_by_hand(slots, side_by_side(by_slot, ends[first:]))
        put_back(sums, scales, means, ends[first:])
    return means
