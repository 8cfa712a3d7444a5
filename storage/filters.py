"""Which hands are meant."""

from typing import NamedTuple

from storage.records import GameRecord

ANY_FAULT = "any"


class Holdings(NamedTuple):
    """The cards that a seat must have been dealt: any one of the `pairs` or of the `groups`."""

    dealt: int  # how many cards the game deals to a seat
    pairs: frozenset[str] = frozenset()  # such as "AsKd", each in both orders
    groups: frozenset[tuple[str, ...]] = frozenset()  # of cards and ranks, such as ("As", "A", "K")


class Meaning(NamedTuple):
    """What a street, a position and cards mean in one game. None lets everything through."""

    game: GameRecord
    street: str | None = None  # reached by the seat if one is described, or else by the hand
    places: frozenset[tuple[int, int]] | None = None  # table size and position
    cards: Holdings | None = None


class HandFilter(NamedTuple):
    """The hands that are meant. None lets everything through.

    Amounts are big blinds, and bounds are inclusive.
    """

    event: int | None = None
    game: str | None = None
    meanings: tuple[Meaning, ...] | None = None  # a game that has none is left out
    still_counting: bool = False  # leaves out the matches of superseded entries
    matches: frozenset[int] | None = None
    all_in: bool | None = None  # whether anyone was
    min_pot: float | None = None
    max_pot: float | None = None
    showdown: bool | None = None  # about the seat if one is described, and otherwise about the hand
    # These, with a meaning's places and cards, describe one and the same seat:
    bot: str | None = None
    opponent: str | None = None
    min_result: float | None = None
    max_result: float | None = None
    fault: str | None = None  # a kind, or ANY_FAULT

    @property
    def describes_a_seat(self) -> bool:
        of_a_seat = (self.bot, self.opponent, self.min_result, self.max_result, self.fault)
        return any(value is not None for value in of_a_seat) or any(
            each.places or each.cards for each in self.meanings or ()
        )

    @property
    def meaning(self) -> Meaning | None:
        """The meaning in this filter's own `game`, if it has one."""
        return next((each for each in self.meanings or () if each.game.name == self.game), None)

    def allows(self, game: str) -> bool:
        """Whether any hand of this game could pass."""
        has_meaning = self.meanings is None or any(x.game.name == game for x in self.meanings)
        return self.game in (None, game) and has_meaning
