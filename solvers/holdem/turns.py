"""Exact showdowns on the turn, for a tenth of the work of multiplying by `Board.edges`."""

from collections.abc import Sequence

import numpy as np

from solvers.holdem.boards import Board
from solvers.holdem.hands import CARDS
from solvers.holdem.lanes import WIDTH, all_of, load, multiply, put_back, side_by_side, store, zeros
from solvers.holdem.slots import RIVERS, Slots, slots_on, sums_by_hand, sums_by_slot
from solvers.kernels import kernel

RIVERS_BESIDE_TWO_HANDS = RIVERS - 4


class Turn(Board):
    """A turn. It sweeps each river with no card removal, then takes off pairs that share a card."""

    def __init__(self, cards: Sequence[int]) -> None:
        super().__init__(cards)
        by_hand, self._bounds = _slots_by_strength(self.standings)
        self._slots = slots_on(self, by_hand, int(self._bounds[-1]))
        high, low = np.searchsorted(self.unseen, CARDS[self.hands]).T
        self._holders = np.zeros((RIVERS, RIVERS), int)  # the hand of each two unseen cards
        self._holders[high, low] = self._holders[low, high] = np.arange(len(self.hands))
        self._clashes = _clashes(self.standings, self._holders)

    def show(
        self, reach: np.ndarray, nodes: np.ndarray, stakes: np.ndarray, values: np.ndarray
    ) -> None:
        _show(self._slots, self._bounds, self._holders, self._clashes, reach, nodes, stakes, values)


@kernel()
def _slots_by_strength(standings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give [rivers, hands] a slot for each strength, and return the bounds of each river's too."""
    slots, bounds = np.empty(standings.shape, np.uint16), np.zeros(RIVERS + 1, np.intp)
    for river in range(RIVERS):
        slot_of, end = np.zeros(2 * standings.shape[1], np.intp), bounds[river]
        for standing in standings[river]:
            slot_of[standing] = 1
        for standing in range(1, len(slot_of)):
            slot_of[standing], end = end, end + slot_of[standing]
        for hand, standing in enumerate(standings[river]):
            slots[river, hand] = slot_of[standing]
        bounds[river + 1] = end
    for river, hand in np.ndindex(standings.shape):
        if not standings[river, hand]:
            slots[river, hand] = bounds[-1]
    return slots, bounds


@kernel()
def _clashes(standings: np.ndarray, holders: np.ndarray) -> np.ndarray:
    """Count wins less losses between hands that share a card, as [card, other card, other card].

    A blocked hand counts as losing, which cancels as it does in `leads_of`.
    """
    clashes, row = np.zeros((RIVERS, RIVERS, RIVERS), np.float32), np.empty(RIVERS, np.float32)
    for card, river in np.ndindex(RIVERS, RIVERS):
        for other in range(RIVERS):
            row[other] = standings[river, holders[card, other]]
        for ours in range(RIVERS):
            own, leads = row[ours], clashes[card, ours]
            for theirs in range(len(leads)):
                leads[theirs] += np.float32(own > row[theirs]) - np.float32(own < row[theirs])
    for card, other in np.ndindex(RIVERS, RIVERS):
        clashes[card, card, other] = clashes[card, other, card] = 0
    return clashes


@kernel()
def _show(
    slots: Slots,
    bounds: np.ndarray,
    holders: np.ndarray,
    clashes: np.ndarray,
    reach: np.ndarray,
    nodes: np.ndarray,
    stakes: np.ndarray,
    values: np.ndarray,
) -> None:
    sharing, excess = zeros(RIVERS), zeros(RIVERS)
    for first in range(0, len(nodes), WIDTH):
        lanes = side_by_side(reach, nodes[first:])
        by_slot = sums_by_slot(slots, lanes)
        for river in range(RIVERS):
            sweep(by_slot, bounds[river], bounds[river + 1], 1.0, by_slot)
        won = sums_by_hand(slots, by_slot)
        for card in range(RIVERS):
            for other, hand in enumerate(holders[card]):
                store(sharing, other, load(lanes, hand))
            multiply(clashes[card], sharing, excess)
            for other, hand in enumerate(holders[card]):
                store(won, hand, load(won, hand) - load(excess, other))
        put_back(won, stakes[first:] / RIVERS_BESIDE_TWO_HANDS, values, nodes[first:])


@kernel(inline="always")
def sweep(reach: np.ndarray, first: int, end: int, stake: float, won: np.ndarray) -> None:
    """Sweep these rows of lanes from weak to strong: the reach below each, less that above it."""
    lead = all_of(0)
    for row in range(first, end):
        lead = lead - load(reach, row)
    for row in range(first, end):
        tied = load(reach, row)
        store(won, row, all_of(stake) * (lead + tied))
        lead = lead + (tied + tied)
