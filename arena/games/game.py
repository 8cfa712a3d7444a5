"""What the arena needs from a game, whichever it is."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from arena.games.actions import BETTING_MOVES, Action, Move
from arena.games.cards import DECK, Cards, draw
from arena.games.hand_names import HandName, leave_unnamed
from arena.games.positions import position_names
from arena.games.rankings import Rank, high_rank
from arena.games.views import Outcome, Setup

FLOP_STREETS = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}

Betting = Literal["no-limit", "pot-limit", "fixed-limit"]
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
        """By position, every card that each player has been dealt. These are stored."""

    @property
    def held(self) -> Sequence[Cards]:
        """By position, the cards that each player still holds."""

    def view(self) -> AnyView:
        """What the actor may know."""

    def apply(self, action: Action) -> None:
        """Play the actor's action, or raise `IllegalActionError` and change nothing."""

    def result(self) -> Result:
        """Who won what, once the hand has ended."""

    def outcome(self, position: int, result: Result) -> Outcome:
        """What one player may know of the ended hand."""


class FixedStakes(NamedTuple):
    """What every player has and posts. Figures count one chip as a big blind."""

    stack: int
    blind: int
    ante: int
    bets: str = ""  # their sizes in words, such as "one bet of 1"


class Game(NamedTuple):
    """A game: its cards, its dealer and its words. Give the fields by keyword.

    The defaults are those of hold'em, but hands have no names. This is no dataclass, since
    importing `dataclasses` would add a third to the time that a bot's process spends on imports.
    """

    name: str
    title: str
    start: Callable[[Setup, Deal], Hand]
    summary: str = ""  # a few words for someone who is choosing a game
    table_sizes: range = range(2, 10)
    deck: Cards = DECK
    hole_cards: int = 2  # dealt to each player at the start
    face_up: int = 0  # how many of those, from the first, everyone sees
    streets: Mapping[str, int] = FLOP_STREETS  # in order, each with the size of its board
    move_kinds: tuple[str, ...] = BETTING_MOVES
    betting: Betting | None = "no-limit"  # None if nobody bets
    rank: Rank = high_rank  # from held cards and the board; the highest wins a showdown
    name_hand: Callable[[Cards, Cards], HandName] = leave_unnamed  # from held cards and board
    positions: tuple[str, ...] = ()  # their names, if they are not poker's
    fixed_stakes: FixedStakes | None = None
    most_wagered: int | None = None  # in big blinds and without the ante, if the rules cap it
    dealers: tuple[str, ...] = ()  # the ways in which the house may play, the default first
    shuffler: Callable[[int, int], Deal] | None = None  # in place of one shuffled `deck`
    # The cards that a view shows, each in its place in the deal, if its views are no `View`.
    seen: Callable[[AnyView], Deal] | None = None
    usual_opponents: tuple[str, ...] = ("bluffer", "caller", "random")
    usual_judge: str | None = None  # the bot that `arena review` asks
    narrator: str = "arena.games.betting_events:narrate"  # yields a hand's events; imported late
    # Optional abilities, each named as "module:attribute" and imported when it is first needed.
    luck: str | None = None
    tracker: str | None = None
    exploit: str | None = None

    def shuffle(self, entropy: int, players: int) -> Deal:
        """Deal the cards for one hand from 512 random bits."""
        if self.shuffler:
            return self.shuffler(entropy, players)
        # The board comes off first, so a deal has the same one at every table size.
        board, each = max(self.streets.values()), self.hole_cards
        cards = draw(entropy, board + each * players, self.deck)
        holes = [cards[first : first + each] for first in range(board, len(cards), each)]
        return Deal(tuple(holes), cards[:board])

    def position_names(self, players: int) -> tuple[str, ...]:
        """Name each position at a table of this size."""
        return self.positions[:players] or position_names(players)

    def most_at_risk(self, stack: int, big_blind: int, ante: int) -> float:
        """The most big blinds that a player can lose in one hand."""
        if self.most_wagered is None:
            return stack / big_blind
        return min(stack / big_blind, self.most_wagered + ante / big_blind)

    @property
    def has_luck_terms(self) -> bool:
        """Whether the luck in its results can be measured and taken out."""
        return self.luck is not None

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
