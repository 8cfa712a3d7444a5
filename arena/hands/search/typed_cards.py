"""Reading the cards of a search, as people type them and as the pages print them."""

import re

from arena.errors import ArenaError
from arena.games.cards import DECK
from arena.games.game import Game
from arena.games.ranges import parse_range
from storage.filters import Holdings

MAX_DEALT = 10  # the cards that are searched, in a game that deals them in its own way

# Brackets come from poker sites' histories, and the two variation selectors follow a copied suit.
_PLAIN = str.maketrans("♣♧♦♢♥♡♠♤–−;", "ccddhhss--,", "[]\ufe0e\ufe0f")
_CARD, _RANK = "[2-9TJQKA][cdhs]", "[2-9TJQKA]"
_ONE_HAND_APART = re.compile(
    rf"\b(?:({_CARD})[\s,-]+({_CARD})|({_RANK})[\s-]+({_RANK}[so]?))\b", re.IGNORECASE
)


def holdings_in(game: Game, text: str) -> Holdings:
    """Read the cards that a player of this game is to have been dealt.

    A range matches any two of them. Where a player has one card, or more than two, a word may
    also list cards and ranks that must all be there, as `K` and `AAKs` do.
    """
    dealt = MAX_DEALT if game.shuffler else game.hole_cards
    has_ranges = dealt > 1 and {*game.deck} <= {*DECK}
    if has_ranges and dealt == 2:
        return Holdings(dealt, holdem_cards(text))
    names = {name.lower(): name for card in game.deck for name in (card, card[0])}
    cards = "|".join(re.escape(name) for name in names if len(name) == 2)
    ranks = "|".join(re.escape(name) for name in names if len(name) == 1)
    plain = _in_letters(text).replace("10", "T").lower()
    if dealt > 1:  # one hand with its cards apart
        card, either = f"(?:{cards})", f"(?:{cards}|{ranks})"
        apart = rf"\b{card}(?:[\s,-]+{card}\b)+(?!\s+{either}\b)|\b{either}(?:\s+{either}\b)+"
        plain = re.sub(apart, lambda found: re.sub(r"[\s,-]", "", found[0]), plain)
    groups, rest = set(), []
    for word in plain.replace(",", " ").split():
        parts = re.findall(f"{cards}|{ranks}", word)
        is_range = has_ranges and _is_range(word)
        if "".join(parts) == word and len(parts) <= dealt and not is_range:
            groups.add(tuple(sorted(names[part] for part in parts)))
        else:
            rest.append(word)
    if (groups and not rest) or (has_ranges and _is_range(" ".join(rest))):
        return Holdings(
            dealt, holdem_cards(" ".join(rest)) if rest else frozenset(), frozenset(groups)
        )
    most = "one rank or card" if dealt == 1 else f"up to {dealt} ranks or cards"
    raise ArenaError(
        f"In {game.title}, each holding is {most}{', or part of a range' * has_ranges}, "
        f"as in {example_cards(game)!r}. {text!r} is not."
    )


def example_cards(game: Game) -> str:
    """Give an example of what `holdings_in` reads in this game."""
    *_, second, top = 2 * [*dict.fromkeys(card[0] for card in game.deck)]
    if game.hole_cards == 1:
        return f"{top}, {second}"
    return "TT+, AKs, 10s 9s" if game.hole_cards == 2 else f"{top}{top}, {top}{second}{second}"


def holdem_cards(text: str) -> frozenset[str]:
    """Return every holding in a range, in both orders. `10♠ 9♠` is `Ts9s`, and `A K` is `AK`."""
    notation = _ONE_HAND_APART.sub(r"\1\2\3\4", _in_letters(text).replace("10", "T"))
    combos = parse_range(re.sub(r"\s+\+", "+", notation))
    return frozenset(cards for high, low in combos for cards in (high + low, low + high))


def _is_range(text: str) -> bool:
    try:
        return bool(holdem_cards(text))
    except ArenaError:
        return False


def _in_letters(text: str) -> str:
    return re.sub(r"\s+(?=[♣♧♦♢♥♡♠♤])", "", text).translate(_PLAIN)
