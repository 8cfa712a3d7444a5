"""Sets of hold'em hands in the usual notation: `TT+, AQs+, KQ:0.5, 76s-54s, AsKd`, or `any`."""

import re
from functools import lru_cache
from itertools import combinations

from arena.errors import ArenaError
from arena.games.cards import CARD_NUMBERS, RANKS, SUITS

Combo = tuple[str, str]  # the higher card first

_CLASS = r"([2-9TJQKA])([2-9TJQKA])([SO]?)"
_CLASSES = re.compile(rf"{_CLASS}(?:(\+)|-{_CLASS})?")
_WEIGHT = re.compile(r"(\d{1,3}(?:\.\d*)?|\.\d+)(%?)")
_ACE = len(RANKS) - 1


@lru_cache(maxsize=256)
def parse_range(text: str) -> frozenset[Combo]:
    """The hands in a range, where each can only be in or out."""
    weights = parse_weights(text)
    if {*weights.values()} != {1}:
        raise ArenaError(f"The range {text!r} must have some hands, and no weight but 0 or 1.")
    return frozenset(weights)


def parse_weights(text: str) -> dict[Combo, float]:
    """The hands in a range, with their weights. A later part overrules, as in `any, AKs:0.5`."""
    weights: dict[Combo, float] = {}
    for part in _parts(text):
        name, *given = part.split(":", 1)
        everything = (_ordered(*cards) for cards in combinations(CARD_NUMBERS, 2))
        combos = everything if name.lower() in ("any", "100%") else _combos(name)
        weights |= dict.fromkeys(combos, _weight(part, *given))
    return {combo: weight for combo, weight in weights.items() if weight}


def _parts(text: str) -> list[str]:
    if not (parts := re.sub(r"\s*([-:])\s*", r"\1", text).replace(",", " ").split()):
        raise ArenaError("The range is empty. Write one like 'TT+, AQs+, KQ'.")
    return parts


def _weight(part: str, text: str = "1") -> float:
    found = _WEIGHT.fullmatch(text)
    if not found or (weight := float(found[1]) / (100 if found[2] else 1)) > 1:
        raise ArenaError(f"{part!r} needs a weight from 0 to 1, as in AKs:0.5 or AKs:50%.")
    return round(weight, 4)  # anything finer is lost in a solver's rounding


def _combos(part: str) -> list[Combo]:
    cards = {part[:2].capitalize(), part[2:].capitalize()}
    if len(cards) == 2 and cards <= CARD_NUMBERS.keys():
        return [_ordered(*cards)]
    if found := _CLASSES.fullmatch(part.upper()):
        suits, ends = found[3], found[7] in (None, found[3])
        classes = _classes(found) if ends else []
        if classes and not (suits and classes[0][0] == classes[0][1]):
            return [combo for high, low in classes for combo in _suited_as(high, low, suits)]
    raise ArenaError(f"{part!r} is not a part of a range, such as AKs, TT+, A2s-A5s or AsKd.")


def _classes(found: re.Match[str]) -> list[tuple[int, int]]:
    high, low = _pair_of_ranks(found[1], found[2])
    if found[4]:  # a pair climbs to aces; a kicker climbs to just below the top card
        end = (_ACE, _ACE) if high == low else (high, high - 1)
    else:
        end = (high, low) if not found[5] else _pair_of_ranks(found[5], found[6])
    (high, low), (top, top_low) = sorted([(high, low), end])
    if high - low == top - top_low:
        return [(high + step, low + step) for step in range(top - high + 1)]
    if high == top != top_low:
        return [(high, kicker) for kicker in range(low, top_low + 1)]
    return []


def _pair_of_ranks(first: str, second: str) -> tuple[int, int]:
    ranks = RANKS.index(first), RANKS.index(second)
    return max(ranks), min(ranks)


def _suited_as(high: int, low: int, suits: str) -> list[Combo]:
    cards = dict.fromkeys(RANKS[rank] + suit for rank in (high, low) for suit in SUITS)
    return [
        _ordered(first, second)
        for first, second in combinations(cards, 2)
        if (first[0], second[0]) == (RANKS[high], RANKS[low])
        and suits != ("O" if first[1] == second[1] else "S")
    ]


def _ordered(first: str, second: str) -> Combo:
    return (first, second) if CARD_NUMBERS[first] > CARD_NUMBERS[second] else (second, first)
