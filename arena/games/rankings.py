"""How the flop games rank a player's cards with the board. A higher rank wins."""

from collections.abc import Callable, Iterator
from itertools import combinations

from phevaluator._pheval import evaluate_omaha_cards

from arena.games.cards import CARD_NUMBERS, DECK, Cards, rank_of

Rank = Callable[[Cards, Cards], int]  # from hole cards and the board

SHORT_DECK = tuple(card for card in DECK if card[0] not in "2345")

_FLUSHES, _FULL_HOUSES = range(5864, 7141), range(7141, 7297)  # on the scale of `rank_of`


def high_rank(hole: Cards, board: Cards) -> int:
    """Rank the best five of all the cards, as in hold'em."""
    cards = hole + board
    return rank_of(cards) if len(cards) < 8 else max(map(rank_of, combinations(cards, 7)))


def omaha_rank(hole: Cards, board: Cards) -> int:
    """Rank the best two hole cards with three of the board. Fewer than two make no hand, or 0."""
    if len(hole) == 4 and len(board) == 5:
        from_the_top: int = evaluate_omaha_cards(*map(CARD_NUMBERS.__getitem__, board + hole))
        return 7463 - from_the_top
    return max(map(rank_of, omaha_fives(hole, board)), default=0)


def omaha_fives(hole: Cards, board: Cards) -> Iterator[Cards]:
    """Yield every hand of two hole cards and three of the board."""
    return (two + three for two in combinations(hole, 2) for three in combinations(board, 3))


def short_deck_rank(hole: Cards, board: Cards) -> int:
    """Rank the best five cards, where a flush beats a full house and A6789 is a straight."""
    cards = hole + board
    if len(cards) > 7:  # enough to hold both a flush and a full house
        return max(short_deck_rank(seven, ()) for seven in combinations(cards, 7))
    rank = rank_with_low_ace(cards)
    if rank in _FLUSHES:
        return rank + len(_FULL_HOUSES)
    return rank - len(_FLUSHES) if rank in _FULL_HOUSES else rank


def rank_with_low_ace(cards: Cards) -> int:
    """Rank short-deck cards on the usual scale, letting an ace stand in for a five."""
    return max(rank_of(cards), rank_of([card.replace("A", "5") for card in cards]))
