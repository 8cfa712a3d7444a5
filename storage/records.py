"""What goes into the database and comes out of it. Workers import this, so it needs no SQL."""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

STREETS = ("preflop", "flop", "turn", "river")
MOVE_KINDS = ("fold", "check", "call", "bet", "raise", "hit", "stand")
BLACKJACK = "blackjack"  # the game with no betting: its one street follows those of poker
_ALL_STREETS = (*STREETS, "draw")

MoveRecord = tuple[str, int, str, int]  # street, position, kind, amount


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
    moves: str  # from `pack_moves`
    # By position:
    seats: Sequence[int]
    stacks: Sequence[int]
    blinds: Sequence[int]
    antes: Sequence[int]
    cards: Sequence[str]
    won: Sequence[float]


class NoteRecord(NamedTuple):
    """A fault, or a bot's output."""

    hand: int  # counted from the start of the match
    position: int
    kind: str
    text: str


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
    game: str
    seats: Sequence[SeatTotals]
    hands: Sequence[HandRecord]
    faults: Sequence[NoteRecord]
    outputs: Sequence[NoteRecord]


class StoredHand(NamedTuple):
    id: int
    event: int
    game: str
    rotation: int | None
    labels: Sequence[str]  # by position
    hand: HandRecord
    details: dict[str, Any] | None = None  # what else an imported hand needs to be told again


def pack_moves(moves: Iterable[MoveRecord]) -> str:
    """A JSON array with one number a move: its amount, then digits for street, position and kind.

    A row for each move would double a hand's size. The `actions` view unpacks them in SQL.
    """
    return f"[{','.join(map(_pack_move, moves))}]"


@lru_cache(maxsize=2**14)
def _pack_move(move: MoveRecord) -> str:
    street, position, kind, amount = move
    digits = _ALL_STREETS.index(street) * 100 + position * 10 + MOVE_KINDS.index(kind)
    return str(amount * 1000 + digits)


def unpack_moves(packed: str) -> list[MoveRecord]:
    codes = [int(code) for code in packed[1:-1].split(",") if code]
    return [
        (_ALL_STREETS[code // 100 % 10], code // 10 % 10, MOVE_KINDS[code % 10], code // 1000)
        for code in codes
    ]


def pack_totals(won: Sequence[float]) -> bytes:
    return zlib.compress(array("d", won), level=1)


def unpack_totals(packed: bytes) -> Sequence[float]:
    return array("d", zlib.decompress(packed))
