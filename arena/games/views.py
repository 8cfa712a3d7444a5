"""What a bot is told: immutable values with no path to a hidden card.

Tuples run in order of position. Position 0 sits left of the button and the last position is the
button. Heads-up, position 0 is therefore the big blind.
"""

from typing import NamedTuple, Self

from arena.games.actions import CALL, FOLD, Action, Choice, Move
from arena.games.cards import Cards


class Setup(NamedTuple):
    """How a hand began."""

    game: str
    big_blind: int  # also the smallest bet
    seats: tuple[int, ...]  # who is in each position; a bot keeps its seat for a whole match
    stacks: tuple[int, ...]
    blinds: tuple[int, ...]
    antes: tuple[int, ...]
    dealer: str = ""  # how the house plays, in blackjack


class View(NamedTuple):
    """What a player knows when it must act."""

    setup: Setup
    position: int
    hole: Cards
    board: Cards
    street: str
    pot: int  # every chip put in so far, this street's bets included
    to_call: int  # never more than the player's stack
    min_raise_to: int  # 0 when no raise is allowed
    max_raise_to: int
    stacks: tuple[int, ...]  # chips behind
    bets: tuple[int, ...]  # chips put in on this street
    folded: tuple[bool, ...]
    history: tuple[Move, ...]
    choices: tuple[Choice, ...] = ()  # if there are any, the player must pick one and cannot bet

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Stable-Baselines3 copies every info, which took a third of its time

    @property
    def can_raise(self) -> bool:
        return self.max_raise_to > 0

    @property
    def opponents(self) -> int:
        """How many others are still in the hand."""
        return self.folded.count(False) - 1

    def pot_raise(self, fraction: float = 1.0) -> int:
        """The legal raise-to amount nearest to a call plus `fraction` of the pot after it."""
        wanted = max(self.bets) + round(fraction * (self.pot + self.to_call))
        return min(max(wanted, self.min_raise_to), self.max_raise_to)


class Outcome(NamedTuple):
    """What a player knows when a hand has ended."""

    setup: Setup
    position: int
    hole: Cards
    board: Cards
    history: tuple[Move, ...]
    shown: tuple[Cards, ...]  # empty for a player who did not reach a showdown
    winners: tuple[int, ...]  # the positions that took a pot or a share of one
    won: tuple[int, ...]  # net chips; negative for a loss

    def __deepcopy__(self, memo: object) -> Self:
        return self


def fallback(view: View) -> Action:
    """The action that is played for a bot that fails: its last choice, or else check or fold."""
    if view.choices:
        return view.choices[-1].action
    return FOLD if view.to_call else CALL


def describe_choices(view: View) -> str:
    """The legal actions in words, for error messages."""
    if view.choices:
        return ", ".join(label[:1].lower() + label[1:] for _, label in view.choices)
    choices = f"fold, call {view.to_call}" if view.to_call else "fold, check"
    if not view.can_raise:
        return f"{choices} (no raise)"
    if view.min_raise_to == view.max_raise_to:
        return f"{choices}, raise to {view.min_raise_to}"
    return f"{choices}, raise to {view.min_raise_to}–{view.max_raise_to}"
