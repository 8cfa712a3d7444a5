"""What the arena needs from a game, whichever it is."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from arena.games.actions import Action, Move
from arena.games.cards import Cards
from arena.games.views import Outcome, Setup

AnyView = Any  # of the type that its game has: `View` in poker, `BlackjackView` in blackjack


class Deal(NamedTuple):
    """Every card that a hand may need. Any of them may be `UNKNOWN`."""

    holes: tuple[Cards, ...]  # by position
    runout: Cards


class Pot(NamedTuple):
    amount: int
    winners: tuple[int, ...]  # positions


class Result(NamedTuple):
    won: tuple[int, ...]  # net chips by position
    pots: tuple[Pot, ...]  # without a bet that nobody called
    showdown: bool


class Hand(Protocol):
    """One hand as a state machine. It calls no bot: whoever drives it supplies the actions."""

    setup: Setup
    actor: int | None  # the position to act; None once the hand has ended
    street: str
    board: Cards
    history: tuple[Move, ...]

    @property
    def has_all_in(self) -> bool:
        """Whether anyone has put in its last chip."""

    @property
    def holes(self) -> Sequence[Cards]:
        """By position, the cards that each player holds."""

    def view(self) -> AnyView:
        """What the actor may know."""

    def apply(self, action: Action) -> None:
        """Play the actor's action, or raise `IllegalActionError` and change nothing."""

    def result(self) -> Result:
        """Who won what, once the hand has ended."""

    def outcome(self, position: int, result: Result) -> Outcome:
        """What one player may know of the ended hand."""


class Choices(NamedTuple):
    """What a referee needs to know of a game's actions."""

    kinds: tuple[str, ...]
    answers: str  # as an author writes them
    describe: Callable[[AnyView], str]  # those that are legal now
    fallback: Callable[[AnyView], Action]  # what is played for a bot that fails


class FixedStakes(NamedTuple):
    """What every player has and posts. Figures count one chip as a big blind."""

    stack: int
    blind: int
    ante: int


class Game(NamedTuple):
    name: str
    title: str
    table_sizes: range
    shuffle: Callable[[int, int], Deal]  # from 512 random bits and the number of players
    start: Callable[[Setup, Deal], Hand]
    choices: Choices
    dealers: tuple[str, ...] = ()  # the ways in which the house may play, the default first
    positions: tuple[str, ...] = ()  # their names, if they are not poker's
    has_luck_terms: bool = False
    fixed_stakes: FixedStakes | None = None

    @property
    def unit(self) -> str:
        """What its figures call a big blind."""
        return "stakes" if self.is_banked else "chips" if self.fixed_stakes else "big blinds"

    @property
    def short_unit(self) -> str:
        """The unit as it is written after a number or above a column."""
        return self.unit if self.fixed_stakes else "bb"

    @property
    def rate_unit(self) -> str:
        """The unit of winnings in 100 hands, such as bb/100."""
        return f"{self.short_unit}/100"

    @property
    def is_banked(self) -> bool:
        """Whether each player stakes one chip against the house, so results need not cancel."""
        return bool(self.dealers)
