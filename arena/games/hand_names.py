"""What a poker player calls a hand at the showdown."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from arena.games.cards import RANKS, Cards, category_of, rank_of
from arena.games.rankings import omaha_fives, rank_with_low_ace, short_deck_rank

_WORDS = (
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "jack", "queen", "king", "ace",
)  # fmt: skip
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
    five = max(combinations(hole + board, 5), key=rank_of)
    return _name_five(five, rank_of(five))


def name_omaha_hand(hole: Cards, board: Cards) -> HandName:
    """Name the best hand of exactly two hole cards and three of the board."""
    five = max(omaha_fives(hole, board), key=rank_of)
    return _name_five(five, rank_of(five))


def name_short_deck_hand(hole: Cards, board: Cards) -> HandName:
    """Name the best five cards by the order of short deck."""
    five = max(combinations(hole + board, 5), key=lambda cards: short_deck_rank(cards, ()))
    return _name_five(five, rank_with_low_ace(five))


def name_one_card(hole: Cards, board: Cards) -> HandName:
    """Name a single hole card, which may pair the board."""
    word = _WORDS[RANKS.index(hole[0][0])]
    is_paired = any(card[0] == hole[0][0] for card in board)
    return HandName(f"a pair of {word}s" if is_paired else f"a {word}", hole + board)


def leave_unnamed(hole: Cards, board: Cards) -> HandName:
    """Give a hand no name, so that only its cards are shown."""
    return HandName("", ())


def _name_five(five: Cards, rank: int) -> HandName:
    category = category_of(rank)
    counts = Counter(card[0] for card in five)
    ace_is_low = "straight" in category and "K" not in counts
    ranks = "A" + RANKS if ace_is_low else RANKS
    five = tuple(sorted(five, key=lambda card: (-counts[card[0]], -ranks.index(card[0]))))
    top, second, *_ = (_WORDS[RANKS.index(rank)] for rank in dict.fromkeys(c[0] for c in five))
    words = _PHRASES[category].format(top=top, first=_plural(top), second=_plural(second))
    return HandName(words, five)


def _plural(word: str) -> str:
    return "sixes" if word == "six" else f"{word}s"
