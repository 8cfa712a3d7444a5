"""From a turn's hands to groups of them on each river, and back.

Suits that can make no flush do not matter, so the 1,128 hands are of only 91 to 266 kinds. Sums
run over those, and are then put right for the two rivers that each hand holds itself.
"""

from typing import NamedTuple

import numpy as np

from solvers.holdem.boards import Board
from solvers.holdem.hands import CARDS
from solvers.holdem.lanes import all_of, load, store, zeros
from solvers.kernels import kernel

RIVERS = 48


class Slots(NamedTuple):
    """The slots of a turn: groups of hands on one river. Hands of equal strength share one."""

    kinds: np.ndarray  # [hands]
    by_kind: np.ndarray  # [kinds, rivers]
    blocked: np.ndarray  # [hands, 2]: the slots of its kind that it cannot be in
    spare: int  # one past the last slot


def slots_on(turn: Board, by_hand: np.ndarray, spare: int) -> Slots:
    """Build `Slots` from [rivers, hands], which is `spare` where the river is in the hand."""
    holes = CARDS[turn.hands].astype(int)
    suits = holes % 4
    on_board = np.bincount(np.array(turn.cards) % 4, minlength=4)
    may_flush = on_board[suits] + (suits == suits[:, ::-1]) >= 3
    low, high = np.sort(np.where(may_flush, holes, 52 + holes // 4)).T
    names, kinds = np.unique(100 * high + low, return_inverse=True)
    by_kind = _by_kind(by_hand, kinds, len(names), spare)
    return Slots(
        kinds, by_kind, by_kind[kinds[:, None], np.searchsorted(turn.unseen, holes)], spare
    )


@kernel()
def _by_kind(by_hand: np.ndarray, kinds: np.ndarray, count: int, spare: int) -> np.ndarray:
    by_kind = np.full((count, RIVERS), spare, np.uint16)
    for river in range(RIVERS):
        for hand, kind in enumerate(kinds):
            by_kind[kind, river] = min(by_kind[kind, river], by_hand[river, hand])
    return by_kind


@kernel()
def sums_by_slot(slots: Slots, lanes: np.ndarray) -> np.ndarray:
    """Sum [hands, WIDTH] over the hands in each slot, giving [slots + 1, WIDTH]."""
    kinds, by_kind, blocked, spare = slots
    of_kind, sums = zeros(len(by_kind)), zeros(spare + 1)
    for hand, kind in enumerate(kinds):
        held = load(lanes, hand)
        store(of_kind, kind, load(of_kind, kind) + held)
        store(sums, blocked[hand, 0], load(sums, blocked[hand, 0]) - held)
        store(sums, blocked[hand, 1], load(sums, blocked[hand, 1]) - held)
    for kind in range(len(by_kind)):
        held = load(of_kind, kind)
        for river in range(RIVERS):
            store(sums, by_kind[kind, river], load(sums, by_kind[kind, river]) + held)
    store(sums, spare, all_of(0))
    return sums


@kernel()
def sums_by_hand(slots: Slots, lanes: np.ndarray) -> np.ndarray:
    """Sum over the 46 slots that each hand is in, the reverse of `sums_by_slot`."""
    kinds, by_kind, blocked, _ = slots
    of_kind, sums = zeros(len(by_kind)), zeros(len(kinds))
    for kind in range(len(by_kind)):
        total = all_of(0)
        for river in range(RIVERS):
            total = total + load(lanes, by_kind[kind, river])
        store(of_kind, kind, total)
    for hand, kind in enumerate(kinds):
        missed = load(lanes, blocked[hand, 0]) + load(lanes, blocked[hand, 1])
        store(sums, hand, load(of_kind, kind) - missed)
    return sums
