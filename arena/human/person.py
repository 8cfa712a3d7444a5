"""The person at a table, and the words that a terminal has for them."""

from typing import Protocol

import click

from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.views import Outcome
from arena.hands.narration.frame import YOUR_LABEL
from arena.plugins.spec import BotSpec

YOU = BotSpec(YOUR_LABEL, "bundled", "person", label_is_given=True, version="person")

_SUITS = {"c": ("♣", "green"), "d": ("♦", "bright_blue"), "h": ("♥", "red"), "s": ("♠", None)}


class PersonLeftError(Exception):
    """By quitting, or because the input has ended."""


class Narrator(Protocol):
    """Tells one hand as it goes. It is given only what a bot in this seat would be."""

    def turn(self, view: AnyView) -> str:
        """Print what has happened since the last turn, and return the choices."""

    def action(self, answer: str, view: AnyView) -> Action:
        """Raises `IllegalActionError` with a hint."""

    def ending(self, outcome: Outcome) -> None: ...


def faces(cards: Cards) -> str:
    return " ".join(
        click.style(card[0] + _SUITS[card[1]][0], fg=_SUITS[card[1]][1], bold=True)
        for card in cards
    )
