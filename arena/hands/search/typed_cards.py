"""Reading the cards of a search, as people type them and as the pages print them."""

import re

from arena.errors import ArenaError
from arena.games import leduc
from arena.games.ranges import parse_range

# Brackets come from poker sites' histories, and the two variation selectors follow a copied suit.
_PLAIN = str.maketrans("♣♧♦♢♥♡♠♤–−;", "ccddhhss--,", "[]\ufe0e\ufe0f")
_CARD, _RANK = "[2-9TJQKA][cdhs]", "[2-9TJQKA]"
_ONE_HAND_APART = re.compile(
    rf"\b(?:({_CARD})[\s,-]+({_CARD})|({_RANK})[\s-]+({_RANK}[so]?))\b", re.IGNORECASE
)


def holdem_cards(text: str) -> frozenset[str]:
    """Return every holding in a range, in both orders. `10♠ 9♠` is `Ts9s`, and `A K` is `AK`."""
    notation = _ONE_HAND_APART.sub(r"\1\2\3\4", _in_letters(text).replace("10", "T"))
    combos = parse_range(re.sub(r"\s+\+", "+", notation))
    return frozenset(cards for high, low in combos for cards in (high + low, low + high))


def leduc_cards(text: str) -> frozenset[str]:
    """Return the cards in a list such as `J, Q♠`, where a rank stands for both of its suits."""
    names = {name.capitalize() for name in _in_letters(text).replace(",", " ").split()}
    if not names or not names <= {*leduc.RANKS, *leduc.DECK}:
        raise ArenaError(f"In Leduc, cards are ranks such as K or 'J, Q', not {text!r}.")
    return frozenset(card for card in leduc.DECK if {card, card[0]} & names)


def _in_letters(text: str) -> str:
    return re.sub(r"\s+(?=[♣♧♦♢♥♡♠♤])", "", text).translate(_PLAIN)
