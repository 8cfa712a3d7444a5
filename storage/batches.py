"""Poker hands as columns of numbers, for statistics over millions of them.

The database joins each column of a batch into one string, which numpy parses. That takes a
fraction of the time of making a Python object for every value.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storage.backend import Browser
from storage.conditions import Conditions
from storage.database import Database
from storage.filters import HandFilter
from storage.sifting import sifted

Integers = NDArray[np.int64]

BATCH_HANDS = 5_000
BATCH_MOVES = 1_000_000  # in characters: one raising war can take thousands of moves


class Hands(NamedTuple):
    id: Integers
    deal: Integers  # -1 in an import, where it is only the file's number for the hand
    big_blind: Integers
    pot: Integers
    showdown: Integers
    board: NDArray[np.uint8]  # [hands, 5, 2]: the letters of rank and suit, or blanks


class Seats(NamedTuple):
    """A batch's seats as arrays, in order of hand, then position."""

    position: Integers
    entry: Integers
    stack: Integers
    blind: Integers
    ante: Integers
    chosen: Integers  # whether the filter means this seat
    won: NDArray[np.float64]
    cards: NDArray[np.uint8]  # [seats, the most cards that one has, 2]


class Moves(NamedTuple):
    """A batch's moves as arrays, in order. Streets and kinds index the game's own."""

    hand: Integers  # a row of `Hands`
    street: Integers
    position: Integers
    kind: Integers
    amount: Integers


class Batch(NamedTuple):
    hands: Hands
    seats: Seats
    moves: Moves


class SeatRow(NamedTuple):
    """One seat in a hand, for a game whose cards do not fit a `Batch`."""

    entry: int
    deal: int
    position: int
    cards: str
    won_bb: float
    moves: str


class BatchEntry(NamedTuple):
    entry: int
    label: str
    version: str | None
    cards_known: bool  # in every hand, and not only when they were shown


_ENTRANTS = """
SELECT entries.id, label, version, entries.id NOT IN (
    SELECT DISTINCT entry_id FROM imports {join} seats USING (hand_id) WHERE cards LIKE '%?%'
)
FROM entries LEFT JOIN bots ON bots.id = bot_id ORDER BY entries.id
"""
_IDS = "SELECT min(id), max(id) FROM hands WHERE match_id IN (SELECT id FROM matches WHERE {})"
_SIZE = "SELECT coalesce(sum(length(moves)), 0) FROM hands WHERE id BETWEEN $first AND $last"
# The columns must line up, so each table is read in the order of its primary key.
_HANDS = """
SELECT {columns} FROM (
    SELECT id, CASE WHEN imports.hand_id IS NULL THEN coalesce(deal, -1) ELSE -1 END AS deal,
           big_blind, pot, CAST(showdown AS INTEGER) AS shown,
           substr(board || '          ', 1, 10) AS board, moves
    FROM hands {by_key} LEFT JOIN imports ON imports.hand_id = hands.id
    WHERE id BETWEEN $first AND $last AND {condition} {order}
) AS batch
"""
_SEATS = """
SELECT {columns} FROM (
    SELECT position, entry_id, stack, blind, ante, CAST(({chosen}) AS INTEGER) AS chosen, won, cards
    FROM {wanted} {join} hands ON hands.id = wanted.value {join} seats ON seats.hand_id = hands.id
    {order}
) AS batch
"""


class Snapshot:
    """The database at one moment, so that a run in progress adds no hand of an unknown entry."""

    def __init__(self, browser: Browser) -> None:
        self._browser, self._dialect = browser, browser.dialect

    def entrants(self) -> list[BatchEntry]:
        query = _ENTRANTS.format(join=self._dialect.join)
        return list(map(BatchEntry._make, self._browser.fetch(query)))

    def batches(self, where: HandFilter) -> Iterator[Batch]:
        """Yield the hands that match, each with all its seats. The filter must name a game."""
        for first, last in self._spans(where):
            within = f"hands.id BETWEEN {first:d} AND {last:d}"
            yield from self._batch(sifted(self._browser, where, within), first, last)

    def _batch(self, where: HandFilter, first: int, last: int) -> Iterator[Batch]:
        sql, dialect = Conditions(where, self._dialect), self._dialect
        of_hands = _HANDS.format(
            columns=self._joined("id deal big_blind pot shown", end_to_end="board moves"),
            by_key=dialect.by_key,
            condition=sql.on_hands(),
            order=dialect.in_key_order.format("id"),
        )
        of_seats = _SEATS.format(
            columns=self._joined("position entry_id stack blind ante chosen won cards"),
            chosen=sql.on_seats() if where.describes_a_seat else "TRUE",
            wanted=dialect.numbers.format("$ids", "wanted"),
            join=dialect.join,
            order=dialect.in_key_order.format("hands.id, position"),
        )
        (hands,) = self._browser.fetch(of_hands, first=first, last=last, **sql.values)
        if ids := hands[0]:
            yield _parsed(hands, *self._browser.fetch(of_seats, ids=f"[{ids}]", **sql.values))

    def seats(self, where: HandFilter) -> Iterator[list[SeatRow]]:
        """Yield the seats that match, some thousands at a time. The filter must name a game."""
        dialect = self._dialect
        sql = Conditions(sifted(self._browser, where, "TRUE"), dialect)
        query = (
            f"SELECT entry_id, deal, position, cards, {sql.result}, moves"
            f" FROM hands {dialect.join} seats ON seats.hand_id = hands.id"
            f" WHERE {sql.on_seats()} {dialect.in_key_order.format('hands.id, position')}"
        )
        rows = self._browser.stream(query, **sql.values)
        while some := list(map(SeatRow._make, islice(rows, BATCH_HANDS))):
            yield some

    def _joined(self, with_commas: str, end_to_end: str = "") -> str:
        """Select each of these columns as one string."""
        glue = dict.fromkeys(with_commas.split(), ",") | dict.fromkeys(end_to_end.split(), "")
        return ", ".join(self._dialect.joined.format(*column) for column in glue.items())

    def _spans(self, where: HandFilter) -> Iterator[tuple[int, int]]:
        """The first and last id of each batch."""
        sql = Conditions(where, self._dialect)
        ((first, highest),) = self._browser.fetch(_IDS.format(sql.on_matches()), **sql.values)
        while first is not None and first <= highest:
            last = min(first + BATCH_HANDS - 1, highest)
            while last > first and self._size(first, last) > BATCH_MOVES:
                last = (first + last) // 2
            yield first, last
            first = last + 1

    def _size(self, first: int, last: int) -> int:
        return int(self._browser.fetch(_SIZE, first=first, last=last)[0][0])


@contextmanager
def snapshot_of(database: Database) -> Iterator[Snapshot]:
    with database.browsing() as browser:
        yield Snapshot(browser)


def _parsed(hands: Any, seats: Any) -> Batch:
    *of_hand, boards, moves = hands
    *of_seat, won, cards = seats
    return Batch(
        Hands._make([*map(_numbers, of_hand), _letters(boards, 5)]),
        Seats._make([*map(_numbers, of_seat), np.fromstring(won, sep=","), _holes(cards)]),
        _moves(moves),
    )


def _moves(arrays: str) -> Moves:
    """Read packed moves, whose JSON arrays are laid end to end. A -1 stands for each start."""
    codes = _numbers(arrays.replace("[]", "-1,").replace("[", "-1,").replace("]", ",")[:-1])
    starts = codes < 0
    hand, codes = np.cumsum(starts)[~starts] - 1, codes[~starts]
    return Moves(hand, codes // 100 % 10, codes // 10 % 10, codes % 10, codes // 1000)


def _numbers(text: str) -> Integers:
    return np.fromstring(text, np.int64, sep=",")


def _holes(text: str) -> NDArray[np.uint8]:
    """Read each seat's cards from a list with commas, with blanks after those who have fewer."""
    seats, width = text.count(",") + 1, len(text.partition(",")[0])
    if text[width :: width + 1] != "," * (seats - 1) or len(text) + 1 != seats * (width + 1):
        width = max(map(len, holes := text.split(",")))
        text = ",".join(each.ljust(width) for each in holes)
    letters = np.frombuffer(f"{text},".encode(), np.uint8).reshape(seats, width + 1)
    return letters[:, :width].reshape(seats, width // 2, 2)


def _letters(text: str, cards: int) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8).reshape(-1, cards, 2)
