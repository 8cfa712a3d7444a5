"""Cards, written rank first as in `As` and `Td`, and the strength of a poker hand."""

from bisect import bisect_left
from collections.abc import Sequence
from math import perm
from operator import itemgetter

# The compiled functions: their Python wrappers take ten times as long as they do.
from phevaluator._pheval import evaluate_5cards, evaluate_6cards, evaluate_7cards

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_NUMBERS = {card: number for number, card in enumerate(DECK)}  # as phevaluator and solvers
UNKNOWN = "??"

Cards = tuple[str, ...]

# Each category with its best rank, on a scale of the 7,462 distinct five-card hands.
_CATEGORIES = {
    1277: "high card",
    4137: "pair",
    4995: "two pair",
    5853: "three of a kind",
    5863: "straight",
    7140: "flush",
    7296: "full house",
    7452: "four of a kind",
    7462: "straight flush",
}
_BEST_RANKS = list(_CATEGORIES)
_EVALUATORS = {5: evaluate_5cards, 6: evaluate_6cards, 7: evaluate_7cards}


def split_cards(text: str) -> Cards:
    """Split `"AsKd"` into `("As", "Kd")`."""
    return tuple(text[start : start + 2] for start in range(0, len(text), 2))


def rank_of(cards: Sequence[str]) -> int:
    """Rank the best five of five to seven cards, from 1 (seven high) to 7,462 (a royal flush)."""
    from_the_top: int = _EVALUATORS[len(cards)](*itemgetter(*cards)(CARD_NUMBERS))
    return 7463 - from_the_top


def category_of(rank: int) -> str:
    return _CATEGORIES[_BEST_RANKS[bisect_left(_BEST_RANKS, rank)]]


def draw(entropy: int, count: int, cards: Cards = DECK) -> Cards:
    """The top cards of a deck shuffled by one large random number."""
    deck, drawn = list(cards), []
    entropy %= perm(len(deck), count)  # which changes no card, and is quicker to divide
    for left in range(len(deck), len(deck) - count, -1):
        drawn.append(deck.pop(entropy % left))
        entropy //= left
    return tuple(drawn)
