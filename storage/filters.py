"""Which hands are meant."""

from collections.abc import Callable
from typing import NamedTuple

from storage.records import GameRecord

ANY_FAULT = "any"
NO_VERSION = "imported"  # stands for the version of a player who has none


class Holdings(NamedTuple):
    """The cards that a seat must have been dealt: any one of the `pairs` or of the `groups`."""

    dealt: int  # how many cards the game deals to a seat
    pairs: frozenset[str] = frozenset()  # such as "AsKd", each in both orders
    groups: frozenset[tuple[str, ...]] = frozenset()  # of cards and ranks, such as ("As", "A", "K")


class Sieve(NamedTuple):
    """A decision that a seat must have made. SQL knows only its kind of move, and its street."""

    kind: str | None
    facing: str | None
    holding: str | None
    in_position: bool | None
    passes: Callable[[str, int, int, str, str], bool]  # takes `sifting.SIFTED_COLUMNS`


class Meaning(NamedTuple):
    """What a street, a position, cards and a decision mean in one game. None allows any."""

    game: GameRecord
    street: str | None = None  # reached by the seat if one is described, or else by the hand
    places: frozenset[tuple[int, int]] | None = None  # table size and position
    cards: Holdings | None = None
    sieve: Sieve | None = None


class HandFilter(NamedTuple):
    """The hands that are meant. None lets everything through.

    Amounts are big blinds, and bounds are inclusive.
    """

    event: int | None = None
    game: str | None = None
    meanings: tuple[Meaning, ...] | None = None  # a game that has none is left out
    still_counting: bool = False  # leaves out the matches of superseded entries
    matches: frozenset[int] | None = None
    after_match: int | None = None  # leaves out this match, and those stored before it
    all_in: bool | None = None  # whether anyone was
    min_pot: float | None = None
    max_pot: float | None = None
    showdown: bool | None = None  # about the seat if one is described, and otherwise about the hand
    # These, with a meaning's places, cards and sieve, describe one and the same seat:
    bot: str | None = None
    opponent: str | None = None
    min_result: float | None = None
    max_result: float | None = None
    fault: str | None = None  # a kind, or ANY_FAULT
    version: str | None = None  # its first characters, or NO_VERSION
    seats: frozenset[int] | None = None  # those that passed the sieve, each as `SEAT_KEY`

    @property
    def describes_a_seat(self) -> bool:
        of_a_seat = (self.bot, self.opponent, self.min_result, self.max_result, self.fault)
        return any(value is not None for value in (*of_a_seat, self.version)) or any(
            each.places or each.cards or each.sieve for each in self.meanings or ()
        )

    @property
    def meaning(self) -> Meaning | None:
        """The meaning in this filter's own `game`, if it has one."""
        return next((each for each in self.meanings or () if each.game.name == self.game), None)

    @property
    def sieve(self) -> Sieve | None:
        """What a reader must still apply, with `sifted`, to the rows that the SQL finds."""
        return self.meaning.sieve if self.meaning else None

    def allows(self, game: str) -> bool:
        """Whether any hand of this game could pass."""
        has_meaning = self.meanings is None or any(x.game.name == game for x in self.meanings)
        return self.game in (None, game) and has_meaning
