"""The strength of a hand in hold'em's relatives, on the evaluator's masks."""

from typing import NamedTuple

from solvers.evaluator import CATEGORY_SHIFT, FLUSH, FULL_HOUSE, strength
from solvers.kernels import kernel

BEST_FIVE, TWO_AND_THREE, FLUSH_OVER_FULL_HOUSE = range(3)

_EVERY_SUIT = 0x0001_0001_0001_0001  # times a set of ranks, it gives all their cards
_ACES = _EVERY_SUIT << 12
_ACE_TO_FIVE = 9  # bits


class Variant(NamedTuple):
    """What a kernel needs to know of a game with five cards on the board."""

    ranking: int
    missing: int = 0  # the cards that its deck lacks


HOLDEM = Variant(BEST_FIVE)
OMAHA = Variant(TWO_AND_THREE)
SHORT_DECK = Variant(FLUSH_OVER_FULL_HOUSE, missing=0b1111 * _EVERY_SUIT)


@kernel(inline="always")
def strength_by(ranking: int, hole: int, board: int) -> int:
    """A number that orders hands on a full board: higher wins and equal splits."""
    if ranking == BEST_FIVE:
        return strength(hole | board)
    if ranking == TWO_AND_THREE:
        return _omaha_strength(hole, board)
    return _short_deck_strength(hole | board)


@kernel()
def _short_deck_strength(cards: int) -> int:
    """An ace also plays below the six, and a flush changes places with a full house."""
    held, aces = strength(cards), cards & _ACES
    if aces:
        held = max(held, strength(cards ^ aces | aces >> _ACE_TO_FIVE))
    category = held >> CATEGORY_SHIFT
    return held + ((category == FLUSH) - (category == FULL_HOUSE) << CATEGORY_SHIFT)


@kernel()
def _omaha_strength(hole: int, board: int) -> int:
    """The best of two hole cards with three of the board."""
    best = 0
    while hole:
        first = hole & -hole
        hole = others = hole ^ first
        while others:
            second = others & -others
            others ^= second
            # No five of the seven beat the best five, which rules out most pairs at once.
            ceiling = strength(first | second | board)
            if ceiling > best:
                best = max(best, _with_three_of(first | second, board, ceiling))
    return best


@kernel()
def _with_three_of(pair: int, board: int, ceiling: int) -> int:
    """The best hand left by dropping two cards of the board. The search ends at `ceiling`."""
    best, rest = 0, board
    while rest:
        first = rest & -rest
        rest = others = rest ^ first
        while others:
            second = others & -others
            others ^= second
            best = max(best, strength(pair | board ^ first ^ second))
            if best == ceiling:
                return best
    return best
