"""What goes into the database and comes out of it. Workers import this, so it needs no SQL."""

import zlib
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import iadd
from typing import Any, NamedTuple, TypeVar

from storage import StorageError

CODES = 10  # a move has one digit for its street, and one for its kind
BANKED_FIRST_STREET = 4  # the code from which the stored hands of banked games count

Item = TypeVar("Item")
MoveRecord = tuple[str, int, str, int]  # street, position, kind, amount

FIRST_ASSIGNMENT = 1  # which has whatever names no other


class GameRecord(NamedTuple):
    """What the database keeps of a game, which is enough to read its hands without it."""

    name: str
    title: str
    unit: str
    is_banked: bool  # whether the house plays, so that results need not cancel
    streets: tuple[str, ...]  # in the order of play
    kinds: tuple[str, ...]  # by code: the five of a round of betting, and then the game's own
    positions: Mapping[int, tuple[str, ...]]  # their names, by table size
    details: dict[str, Any]  # whatever else the arena wants to remember of it

    @property
    def first_street(self) -> int:
        """The code of its first street."""
        return BANKED_FIRST_STREET if self.is_banked else 0

    def names(self) -> dict[tuple[str, int], str]:
        """List its rows of the table `game_names`, by part and code."""
        codes = {
            "street": enumerate(self.streets, self.first_street),
            "kind": enumerate(self.kinds),
            "position": (
                place
                for players, names in self.positions.items()
                for place in enumerate(names, players * 10)
            ),
        }
        return {(part, code): name for part, names in codes.items() for code, name in names}

    def pack(self, moves: Iterable[MoveRecord]) -> str:
        """Pack moves as a JSON array: each is its amount, and digits for street, position and kind.

        A row for each move would double a hand's size. The `actions` view unpacks them in SQL.
        """
        return self.packer()(moves)

    def packer(self) -> Callable[[Iterable[MoveRecord]], str]:
        """Make a quicker `pack`, for many hands."""
        return _packer(self.streets, self.first_street, self.kinds)

    def unpack(self, packed: str) -> list[MoveRecord]:
        streets, first, kinds = self.streets, self.first_street, self.kinds
        codes = [int(code) for code in packed[1:-1].split(",") if code]
        return [
            (streets[code // 100 % 10 - first], code // 10 % 10, kinds[code % 10], code // 1000)
            for code in codes
        ]


class EventRecord(NamedTuple):
    id: int
    kind: str
    game: str
    settings: dict[str, Any]
    finished: bool
    published: bool = False


class EntryRecord(NamedTuple):
    """A bot's version under a label in one event."""

    label: str
    version: str
    source: str
    options: dict[str, Any]
    launch: dict[str, Any]  # how to seat it again
    submission: int | None = None
    id: int = 0


class HandRecord(NamedTuple):
    deal: int | None
    big_blind: int
    board: str
    street: str
    pot: int
    showdown: bool
    all_in: bool  # whether anyone was
    moves: str  # from `GameRecord.pack`
    # By position:
    seats: Sequence[int]
    stacks: Sequence[int]
    blinds: Sequence[int]
    antes: Sequence[int]
    cards: Sequence[str]
    won: Sequence[float]


# Where a hand is stored: the fields that are columns of `hands`, and each column of `seats` with
# the field that fills it.
HAND_COLUMNS = ("deal", "big_blind", "board", "street", "pot", "showdown", "all_in", "moves")
SEAT_COLUMNS = {
    "seat": "seats",
    "stack": "stacks",
    "blind": "blinds",
    "ante": "antes",
    "cards": "cards",
    "won": "won",
}


class NoteRecord(NamedTuple):
    """A fault, or a bot's output."""

    hand: int  # counted from the start of the match
    position: int
    kind: str
    text: str


class Note(NamedTuple):
    """What a metered bot noted with one decision."""

    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


class MoveNote(NamedTuple):
    """A note at its place in a hand."""

    position: int
    move: int  # counted from 0, among all of the hand's
    note: Note


class AnswerRecord(NamedTuple):
    """One answer of a metered bot."""

    entry: int
    view: str  # a digest of the one that was answered
    action: tuple[str, int] | str | None  # or why it was illegal, or None if none came
    note: Note


class SeatTotals(NamedTuple):
    """How one seat did over a match."""

    entry: int
    won: Sequence[float]  # chips, for each deal
    faults: dict[str, int]
    forfeit: str | None = None  # the kind of fault that ended its match
    place: float | None = None  # in a freezeout
    luck_terms: bytes | None = None  # packed by `arena.engine.luck.terms`


class MatchKey(NamedTuple):
    table: int
    first_deal: int
    rotation: int


class MatchRecord(NamedTuple):
    key: MatchKey
    game: GameRecord
    seats: Sequence[SeatTotals]
    hands: Sequence[HandRecord]
    faults: Sequence[NoteRecord]
    outputs: Sequence[NoteRecord]
    batched: Sequence[int] = ()  # the seats that were asked in batches
    notes: Sequence[tuple[int, MoveNote]] = ()  # each with its hand, counted from the first


class StoredHand(NamedTuple):
    id: int
    event: int
    description: GameRecord
    rotation: int | None
    labels: Sequence[str]  # by position
    hand: HandRecord
    details: dict[str, Any] | None = None  # what else an imported hand needs to be told again

    @property
    def game(self) -> str:
        return self.description.name

    @property
    def moves(self) -> list[MoveRecord]:
        return self.description.unpack(self.hand.moves)

    @property
    def positions(self) -> tuple[str, ...]:
        """The name of each position."""
        return self.description.positions[len(self.labels)]


@lru_cache(maxsize=16)
def _packer(
    streets: tuple[str, ...], first_street: int, kinds: tuple[str, ...]
) -> Callable[[Iterable[MoveRecord]], str]:
    of_street = {street: (first_street + streets.index(street)) * 100 for street in streets}
    of_kind = {kind: kinds.index(kind) for kind in kinds}

    def pack(moves: Iterable[MoveRecord]) -> str:
        codes = []
        for street, position, kind, amount in moves:
            if street not in of_street or kind not in of_kind or amount < 0:
                raise StorageError(
                    f"Cannot store the move {street, position, kind, amount}: its street and kind "
                    "must be among those that its game declares, and its amount at least 0."
                )
            codes.append(f"{amount * 1000 + of_street[street] + position * 10 + of_kind[kind]}")
        return f"[{','.join(codes)}]"

    return pack


def concatenated(parts: Iterable[Iterable[Item]]) -> list[Item]:
    """Make one list of many short ones, in half the time that `itertools.chain` takes."""
    return reduce(iadd, parts, [])


def pack_totals(won: Sequence[float]) -> bytes:
    return zlib.compress(array("d", won), level=1)


def unpack_totals(packed: bytes) -> Sequence[float]:
    return array("d", zlib.decompress(packed))


class NewJob(NamedTuple):
    """What makes a new event the server's to play."""

    purpose: str
    title: str
    assignment: int = FIRST_ASSIGNMENT
