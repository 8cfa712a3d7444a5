"""What a poker player calls a hand at the showdown."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from arena.games.cards import RANKS, Cards, category_of, rank_of

_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
_PHRASES = {
    "high card": "{top} high",
    "pair": "a pair of {first}",
    "two pair": "two pair, {first} and {second}",
    "three of a kind": "three of a kind, {first}",
    "straight": "a straight, {top} high",
    "flush": "a flush, {top} high",
    "full house": "a full house, {first} full of {second}",
    "four of a kind": "four of a kind, {first}",
    "straight flush": "a straight flush, {top} high",
}


class HandName(NamedTuple):
    """What a hand is called, and the cards that make it, with those that count most first."""

    words: str
    cards: Cards


def name_hand(hole: Cards, board: Cards) -> HandName:
    """Name the best five of a player's cards and the board."""
    return HandName(*best_hand(hole + board))


def best_hand(cards: Cards) -> tuple[str, Cards]:
    """The name of the best five cards, and those cards with the ones that count most first."""
    if len(cards) == 2:  # in Leduc: a player's card, and then the board
        word = _WORDS[RANKS.index(cards[0][0])]
        return f"a pair of {word}s" if cards[0][0] == cards[1][0] else f"a {word}", cards
    five: Cards = max(combinations(cards, 5), key=rank_of)
    category = category_of(rank_of(five))
    counts = Counter(card[0] for card in five)
    ace_is_low = "straight" in category and "2" in counts
    ranks = "A" + RANKS if ace_is_low else RANKS
    five = tuple(sorted(five, key=lambda card: (-counts[card[0]], -ranks.index(card[0]))))
    top, second, *_ = (_WORDS[RANKS.index(rank)] for rank in dict.fromkeys(c[0] for c in five))
    return _PHRASES[category].format(top=top, first=_plural(top), second=_plural(second)), five


def _plural(word: str) -> str:
    return "sixes" if word == "six" else f"{word}s"
