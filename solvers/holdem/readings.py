"""Reading a board, and hands on it, as numbers for a net. One hand takes microseconds.

A hand is described by how it stands against a few kinds of opponent, now and by the river, and not
by its cards. So what a net learns on one board carries over to the others.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from solvers.evaluator import (
    BEST_STRAIGHT,
    CATEGORY_SHIFT,
    COUNT,
    FLUSH,
    PAIR,
    STRAIGHT,
    TRIPS,
    apparent_strength,
    ranks_of,
    strength,
)
from solvers.holdem.hands import CARD_MASKS, CARDS, HANDS, MASKS
from solvers.kernels import kernel

# The kinds of opponent. Each is a weight for every hand.
ANY, KEEN, STRONG, HIGH_CARDS, WAS_KEEN, WAS_DRAWING, DRAWING = range(7)
RIVAL_KINDS = DRAWING  # those that a hand is compared with
PANEL = 32  # hands that stand for each of the first three kinds, on the boards to come

BOARD_FEATURES, HAND_FEATURES = 16, 34
RECALLED = 8  # a hand's first features, which later streets see too

_HIGH, _LOW = CARDS.T.astype(int) // 4
_SUITED, _PAIRED = np.equal(*CARDS.T % 4), _HIGH == _LOW
_LOOKS = np.minimum((1.5 * _HIGH + _LOW) / 32 + 0.45 * _PAIRED + 0.08 * _SUITED, 1) ** 4
_TRAITS = np.column_stack([_HIGH / 12, _LOW / 12, _SUITED, _PAIRED, _LOOKS]).astype(np.float32)
_RANKS = np.arange(13)
_BEFORE_THE_FLOP = np.column_stack(
    [_TRAITS, _HIGH[:, None] >= _RANKS[1:], _LOW[:, None] >= _RANKS[1:]]
    + [gap >= _HIGH - _LOW for gap in range(1, 5)]
).astype(np.float32)
FEATURES_BY_STREET = (  # of a hand
    _BEFORE_THE_FLOP.shape[1],
    *(_TRAITS.shape[1] + HAND_FEATURES + RECALLED * earlier for earlier in range(3)),
)

# For each set of ranks, how many others would make it a straight.
_OUTS = sum(BEST_STRAIGHT[np.arange(1 << 13) | 1 << rank] > 0 for rank in range(13))
_STRAIGHT_OUTS = np.where(BEST_STRAIGHT > 0, 0, _OUTS).astype(np.int8)


class Reading(NamedTuple):
    """What the hands on one board have in common."""

    board: int
    strengths: np.ndarray  # [hands], with 0 for those that the board blocks
    weights: np.ndarray  # [kinds, hands]
    runouts: np.ndarray  # some ways to complete the board, with each card about as often
    panel: np.ndarray  # [3 × PANEL] hands
    later: np.ndarray  # [runouts, panel]: their strengths, or 0
    features: np.ndarray


def board_features(cards: tuple[int, ...]) -> list[np.ndarray]:
    """Describe the board as it was on each street so far."""
    return [_reading(cards[:size]).features for size in range(3, len(cards) + 1)]


def hand_features(cards: tuple[int, ...], hands: np.ndarray) -> np.ndarray:
    """Describe hands that the board does not block, as [hands, features] of about −1 to 1."""
    if cards:
        *earlier, now = (_read(hands, *_reading(cards[:x])[:-1]) for x in range(3, len(cards) + 1))
        features = np.concatenate([_TRAITS[hands], now, *[x[:, :RECALLED] for x in earlier]], 1)
    else:
        features = _BEFORE_THE_FLOP[hands]
    centred: np.ndarray = features * 2 - 1
    return centred


@lru_cache(maxsize=64)
def _reading(cards: tuple[int, ...]) -> Reading:
    if not cards:
        weights = np.tile(_LOOKS.astype(np.float32), (DRAWING + 1, 1))
        return Reading(0, *[np.zeros(0)] * 6)._replace(weights=weights)
    earlier = _reading(cards[:-1] if len(cards) > 3 else ())
    return Reading(*_read_board(np.array(cards), earlier.weights))


@kernel(error_model="numpy", fastmath=True)
def _read_board(
    cards: np.ndarray, earlier: np.ndarray
) -> tuple[int, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    board = 0
    for card in cards:
        board |= CARD_MASKS[card]
    strengths, weights = _weighed(board, len(cards), earlier)
    totals, strong = np.zeros(len(weights), np.float32), weights[STRONG]
    features = np.zeros(BOARD_FEATURES, np.float32)
    for kind in range(len(weights)):
        total = suited = np.float32(0)
        for hand in range(HANDS):
            total, suited = total + weights[kind, hand], suited + weights[kind, hand] * strong[hand]
        totals[kind], features[kind] = total, 4 * suited / total  # how well the board suits it
    straights = 0
    for held in strengths:
        straights += held >> CATEGORY_SHIFT == STRAIGHT
    features[KEEN], features[STRONG] = 3 * totals[KEEN] / totals[ANY], 6 * straights / totals[ANY]
    features[DRAWING] = 4 * totals[DRAWING] / totals[ANY]
    _describe(board, cards[-1] // 4 if len(cards) > 3 else -1, features[DRAWING + 1 :])

    runouts, panel = _runouts(board, len(cards)), np.zeros(3 * PANEL, np.int64)
    for kind in range(3):
        step, taken = totals[kind] / PANEL, 0
        passed = step / 2
        for hand in range(HANDS):
            passed += weights[kind, hand]
            while passed >= step and taken < PANEL:
                panel[kind * PANEL + taken], passed, taken = hand, passed - step, taken + 1
    later = np.zeros((len(runouts), len(panel)), np.int32)
    for row, runout in enumerate(runouts):
        for column, member in enumerate(panel):
            if not MASKS[member] & runout:
                later[row, column] = strength(MASKS[member] | runout | board)
    return board, strengths, weights, runouts, panel, later, features


@kernel()
def _weighed(board: int, dealt: int, earlier: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give every hand's strength, and its weight in each kind of opponent."""
    names = np.empty(52, np.int64)  # a card's suit matters only if it may make a flush or a draw
    for card in range(52):
        matters = COUNT[board >> 16 * (card & 3) & 8191] >= 2 + (dealt == 5)
        names[card] = card if matters else 52 + card // 4
    twins, on_board = np.full((65, 65), -1, np.int16), strength(board)
    strengths, weights = np.zeros(HANDS, np.int32), np.zeros_like(earlier)
    for hand in range(HANDS):
        hole, high, low = MASKS[hand], names[CARDS[hand, 0]], names[CARDS[hand, 1]]
        if hole & board:
            continue
        twin = twins[high, low]
        if twin < 0:
            twins[high, low] = twin = hand
            strengths[hand] = held = strength(hole | board)
            made, drawing = apparent_strength(hole, board, held, on_board), 0.0
            if dealt < 5:
                drawing = min((_suited(hole, board) == 4) + _outs(hole, board) / 2, 1.0)
            weights[KEEN, hand] = max(made, 0.6 * drawing) + 0.01
            weights[STRONG, hand] = 1.0 if made == 1 else 0.3 * (made * made) ** 2 + 1e-3
            weights[DRAWING, hand] = drawing + 1e-3
        strengths[hand], weights[ANY, hand] = strengths[twin], 1
        for kind in (KEEN, STRONG, DRAWING):
            weights[kind, hand] = weights[kind, twin]
        weights[HIGH_CARDS, hand] = earlier[HIGH_CARDS, hand]
        weights[WAS_KEEN, hand] = earlier[KEEN, hand]
        weights[WAS_DRAWING, hand] = earlier[DRAWING, hand] if dealt > 3 else weights[DRAWING, hand]
    return strengths, weights


@kernel()
def _describe(board: int, newest: int, features: np.ndarray) -> None:
    """Give the board's three highest ranks, its lowest, its pairs, its suits and its last card."""
    ranks, found = ranks_of(board), 0
    for rank in range(12, -1, -1):
        if ranks >> rank & 1:
            for place in range(min(found, 3), 4):
                features[place] = rank / 6 - 1
            found += 1
    category, suited = strength(board) >> CATEGORY_SHIFT, COUNT[board >> _main_suit(board) & 8191]
    features[4], features[5], features[6] = min(category, TRIPS), suited - 2, suited > 2
    if newest >= 0:
        features[7], features[8] = newest / 6 - 1, ranks >> newest == 1


@kernel()
def _runouts(board: int, dealt: int) -> np.ndarray:
    unseen, count = np.empty(52 - dealt, np.int64), 0
    for mask in CARD_MASKS:
        if not mask & board:
            unseen[count], count = mask, count + 1
    if dealt > 3:
        return unseen[: count * (dealt == 4)]
    runouts = np.empty(count, np.int64)
    for first in range(count):  # among 49 cards, this stride never pairs one with itself
        runouts[first] = unseen[first] | unseen[(15 * first + 10) % count]
    return runouts


@kernel(error_model="numpy")
def _read(
    hands: np.ndarray,
    board: int,
    strengths: np.ndarray,
    weights: np.ndarray,
    runouts: np.ndarray,
    panel: np.ndarray,
    later: np.ndarray,
) -> np.ndarray:
    rows = np.zeros((len(hands), HAND_FEATURES), np.float32)
    on_board, suit = strength(board), _main_suit(board)
    for number, hand in enumerate(hands):
        row, hole, held = rows[number], MASKS[hand], strengths[hand]
        _stand(hole, held, strengths, weights, row)
        row[3] = apparent_strength(hole, board, held, on_board)
        row[4], row[5] = max(_suited(hole, board) - 2, 0) / 2, _outs(hole, board) / 2
        for category in range(PAIR, FLUSH + 1):
            row[17 + category] = held >> CATEGORY_SHIFT >= category
        row[23] = held >> CATEGORY_SHIFT > on_board >> CATEGORY_SHIFT
        of_suit = hole >> suit & 8191
        for rank in range(13):
            if of_suit >> rank & 1:  # by how many higher cards of the suit are unseen
                row[24] = 1 / (1 + COUNT[(8191 & ~(board >> suit)) >> rank + 1] / 3)
            if ranks_of(hole) >> rank & 1 and not ranks_of(board) >> rank:
                row[26] += 0.5
        row[25] = COUNT[of_suit] / 2
        if len(runouts):
            _foresee(hole, board, held, strengths, runouts, panel, later, row)
    return rows


@kernel(error_model="numpy", fastmath=True)
def _stand(
    hole: int, held: int, strengths: np.ndarray, weights: np.ndarray, row: np.ndarray
) -> None:
    """Say how much of each kind beats the hand now, and how much of each its cards rule out."""
    free, beats = np.empty(HANDS, np.float32), np.empty(HANDS, np.float32)
    ties = better = np.float32(0)
    for other in range(HANDS):
        free[other] = MASKS[other] & hole == 0
        is_tied, is_better = strengths[other] == held, strengths[other] > held
        beats[other] = free[other] * (np.float32(is_better) + np.float32(0.5) * np.float32(is_tied))
        ties, better = ties + free[other] * np.float32(is_tied), better + np.float32(is_better)
    for kind in range(RIVAL_KINDS):
        total = met = ahead = np.float32(0)
        for other in range(HANDS):
            weight = weights[kind, other]
            total, met = total + weight, met + weight * free[other]
            ahead += weight * beats[other]
        if kind == ANY:
            row[0], row[1] = np.sqrt(ahead / met), ahead / met
            row[2], row[13] = -np.log(ahead / met + 0.002) / 6, np.sqrt(ties / met)
            row[17] = 3 * (better - ahead + ties / 2) / (better + 5)
            continue
        row[7 + kind] = np.sqrt(ahead / met)
        if kind <= STRONG or kind == WAS_DRAWING:
            row[13 + min(kind, 3)] = 5 * (1 - met / total)


@kernel(error_model="numpy", fastmath=True)
def _foresee(
    hole: int,
    board: int,
    held: int,
    strengths: np.ndarray,
    runouts: np.ndarray,
    panel: np.ndarray,
    later: np.ndarray,
    row: np.ndarray,
) -> None:
    """Say how the hand will stand on the river, against each kind in the panel."""
    free, means, count, squares = np.empty(len(panel), np.float32), np.zeros(3), 0, 0.0
    for column, hand in enumerate(panel):
        free[column] = MASKS[hand] & hole == 0
    for number, runout in enumerate(runouts):
        if runout & hole:
            continue
        own, count = np.int32(strength(hole | board | runout)), count + 1
        for kind in range(3):
            share = _share_beaten(own, later[number], free, kind)
            means[kind] += share
            if kind == ANY:
                squares += share * share
                row[7] += ((share * share) ** 2) ** 2
            elif kind == KEEN:
                row[33] += share > 0.85
    now = np.empty(len(panel), np.int32)
    for column, hand in enumerate(panel):
        now[column] = strengths[hand]
    row[32] = 3 * np.sqrt(max(squares / count - (means[ANY] / count) ** 2, 0))
    for kind, (exact, equity) in enumerate(((0, 6), (8, 30), (9, 31))):
        # The panel errs alike now and later, so only the change is taken from it.
        change = means[kind] / count - _share_beaten(np.int32(held), now, free, kind)
        row[27 + kind], row[equity] = 0.5 + 1.5 * change, 1 - row[exact] ** 2 + change
    row[7], row[33] = np.sqrt(row[7] / count), np.sqrt(row[33] / count)


@kernel(error_model="numpy", fastmath=True)
def _share_beaten(own: np.int32, rivals: np.ndarray, free: np.ndarray, kind: int) -> float:
    won, met = np.float32(0.01), np.float32(0.01)
    rivals, free = rivals[kind * PANEL :], free[kind * PANEL :]
    for each in range(PANEL):
        weight = free[each] * np.float32(rivals[each] > 0)
        met += weight
        won += weight * (np.float32(own > rivals[each]) + np.float32(own >= rivals[each]))
    return float(won / met / 2)


@kernel()
def _suited(hole: int, board: int) -> int:
    """Count the cards of the longest suit that the hand has a part in."""
    most = 0
    for suit in range(0, 64, 16):
        if hole >> suit & 8191:
            most = max(most, COUNT[(hole | board) >> suit & 8191])
    return most


@kernel()
def _outs(hole: int, board: int) -> int:
    """Count the ranks that would give the hand a straight, and not give the board one."""
    outs: int = max(_STRAIGHT_OUTS[ranks_of(hole | board)] - _STRAIGHT_OUTS[ranks_of(board)], 0)
    return outs


@kernel()
def _main_suit(board: int) -> int:
    """Find the board's longest suit, as its shift in a mask."""
    main = 0
    for suit in range(16, 64, 16):
        if COUNT[board >> suit & 8191] > COUNT[board >> main & 8191]:
            main = suit
    return main
