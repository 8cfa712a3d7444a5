"""A hand as a file tells it, in whole chips, before the dealer has checked it."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from arena.games.cards import CARD_NUMBERS, RANKS, SUITS, UNKNOWN, Cards, split_cards
from arena.games.views import Setup


class BadHandError(Exception):
    """A mistake in one hand. The rest of its file may be fine."""


class Step(NamedTuple):
    """One thing that the dealer or a player did."""

    place: str  # for messages
    kind: Literal["hole", "board", "fold", "call", "raise", "show", "muck"]
    position: int = 0
    amount: int = 0
    cards: Cards = ()


IN_TURN = -1  # as a step's position: whoever is to act


class History(NamedTuple):
    setup: Setup
    big_bet: int
    dead_antes: bool
    steps: list[Step]
    chip: Decimal  # what one chip is worth in the file's own units
    finishing_stacks: list[Decimal] | None  # in those units
    names: list[str]  # by position; empty where the file gives none
    number: int | None
    tags: dict[str, str]  # PHH's fields on when and where it was played, as TOML
    winnings: list[Decimal] | None = None  # what each took from the pot, in the file's units
    late_posts: tuple[int, ...] = ()  # the positions whose blinds were posted to join the game
    may_be_raked: bool = True

    @property
    def has_winnings(self) -> bool:
        """Whether it gives winnings. Converters write all zeros when they find no result."""
        return any(self.winnings or ())

    @property
    def has_results(self) -> bool:
        return self.has_winnings or any(map(Decimal.is_finite, self.finishing_stacks or ()))


def cards_in(text: str, place: str) -> Cards:
    """Read cards as PokerKit does: `10` is `T`, and one with no rank or no suit is unknown."""
    cards = split_cards(text.replace("10", "T").replace(",", ""))
    for card in cards:
        if card not in CARD_NUMBERS and not re.fullmatch(f"[{RANKS}?][{SUITS}?]", card):
            raise BadHandError(f"{place}: {card!r} is not a card such as As or Td")
    return tuple(UNKNOWN if "?" in card else card for card in cards) if "?" in text else cards
