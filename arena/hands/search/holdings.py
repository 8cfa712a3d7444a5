"""What a player holds, in the few classes that an author would think in."""

import numpy as np

from arena.games.cards import CARD_NUMBERS, split_cards
from arena.games.ranges import parse_range
from arena.games.spot_words import HOLDINGS, PREFLOP_RANGES
from solvers.evaluator import CATEGORY_SHIFT, TRIPS, card_mask, strength
from solvers.kernels import kernel

PREFLOP, RIVER = 0, 3
UNKNOWN = 0
WEAK_HAND, NO_PAIR, DRAW, WEAK_PAIR, TOP_PAIR, TWO_PAIR_OR_BETTER = range(4, len(HOLDINGS))

_MASKS = {card: card_mask.py_func(number) for card, number in CARD_NUMBERS.items()}
_PREFLOP = np.full((52, 52), WEAK_HAND)
for _name, _range in reversed(PREFLOP_RANGES.items()):
    for _combo in parse_range(_range):
        _high, _low = map(CARD_NUMBERS.__getitem__, _combo)
        _PREFLOP[_high, _low] = _PREFLOP[_low, _high] = HOLDINGS.index(_name)


def holding_with(hole: str, board: str) -> str | None:
    """Class cards such as `AsKd` on the board so far, unless any is unknown."""
    if "?" in hole or "?" in board:
        return None
    if not board:
        return HOLDINGS[int(_PREFLOP[CARD_NUMBERS[hole[:2]], CARD_NUMBERS[hole[2:]]])]
    shared = sum(map(_MASKS.__getitem__, split_cards(board)))
    return HOLDINGS[_holding(_MASKS[hole[:2]] | _MASKS[hole[2:]], shared, len(board) // 2 - 2)]


@kernel(nogil=True)
def holdings_by_street(
    holes: np.ndarray, boards: np.ndarray, hands: np.ndarray, last_streets: np.ndarray
) -> np.ndarray:
    """Class in `HOLDINGS` what each of holes [seats, 2] is up to its last street, as [seats, 4].

    `hands` has each seat's row of boards [hands, 5]. A negative card is unknown.
    """
    holdings = np.zeros((len(holes), RIVER + 1), np.int8)  # which is `UNKNOWN`
    for seat in range(len(holes)):
        first, second = holes[seat, 0], holes[seat, 1]
        if min(first, second) < 0:
            continue
        holdings[seat, PREFLOP] = _PREFLOP[first, second]
        hole, board = card_mask(first) | card_mask(second), 0
        for place in range(last_streets[seat] + 2):
            card = boards[hands[seat], place]
            if card < 0:
                break
            board |= card_mask(card)
            if place >= 2:
                holdings[seat, place - 1] = _holding(hole, board, place - 1)
    return holdings


@kernel()
def _holding(hole: int, board: int, street: int) -> int:
    """Class what the hole cards add to the board. Both are the evaluator's masks."""
    made = strength(hole | board)
    if made >> 13 == strength(board) >> 13:  # only kickers, if anything
        return DRAW if street != RIVER and _has_draw(hole, board) else NO_PAIR
    own, shared = _ranks(hole), _ranks(board)
    pairs = own if _size(own) == 1 else own & shared
    if made >> CATEGORY_SHIFT >= TRIPS or _size(pairs) == 2:
        return TWO_PAIR_OR_BETTER
    return TOP_PAIR if 2 * pairs > shared else WEAK_PAIR


@kernel()
def _has_draw(hole: int, board: int) -> bool:
    """Look for four to a flush, or two ranks that would make a straight: about eight outs."""
    for suit in range(0, 64, 16):
        if hole >> suit & 0x1FFF and _size((hole | board) >> suit & 0x1FFF) == 4:
            return True
    return _size(_straight_outs(_ranks(hole | board)) & ~_straight_outs(_ranks(board))) >= 2


@kernel()
def _straight_outs(ranks: int) -> int:
    with_low_ace = ranks << 1 | ranks >> 12
    outs = 0
    for lowest in range(10):
        missing = 0b11111 << lowest & ~with_low_ace
        if not missing & (missing - 1):
            outs |= missing
    return outs >> 1 | (outs & 1) << 12


@kernel()
def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & 0x1FFF


@kernel()
def _size(ranks: int) -> int:
    size = 0
    while ranks:
        ranks &= ranks - 1
        size += 1
    return size
