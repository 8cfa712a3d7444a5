"""Poker hands as columns, for passes over millions of them.

The database joins each column of a batch into one string, for a kernel to parse. That takes a
fraction of the time of making a Python object for every value.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple, TypeVar

from storage.backend import Browser
from storage.conditions import Conditions, all_of
from storage.database import Database
from storage.filters import HandFilter
from storage.search import THREADS
from storage.sifting import sifted
from storage.spans import BATCH_HANDS, Span, spans_of

T = TypeVar("T")


class Batch(NamedTuple):
    """Some hands, and their seats in order of position. A column is its values, between commas.

    One that has fewer values than there are rows repeats them. Unless a filter picked the hands,
    `id` has only the first, and the rest count up from it.
    """

    # Of each hand:
    id: str
    big_blind: str
    deal: str  # -1 in an import, where it is only the file's number for the hand
    pot: str
    showdown: str
    board: str
    moves: str
    # Of each seat:
    position: str
    stack: str
    blind: str
    ante: str
    entry: str
    chosen: str  # whether the filter means this seat
    won: str
    cards: str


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
_STAKES = ("position", "stack", "blind", "ante")


class Snapshot:
    """The database at one moment, so that a run in progress adds no hand of an unknown entry."""

    def __init__(self, database: Database, browser: Browser) -> None:
        self._database, self._browser, self._dialect = database, browser, browser.dialect

    def entrants(self) -> list[BatchEntry]:
        query = _ENTRANTS.format(join=self._dialect.join)
        return list(map(BatchEntry._make, self._browser.fetch(query)))

    def batches(self, where: HandFilter, prepare: Callable[[Batch], T]) -> Iterator[T]:
        """Yield what `prepare` makes of each batch, in order. The filter must name a game.

        Several threads read and prepare. They need no snapshot, as a stored hand never changes.
        """

        def read(span: Span) -> list[T]:
            with self._database.browsing(scanning=True) as browser:
                batch = read_batch(browser, where, span)
            return [prepare(batch)] if batch else []

        ahead = deque[Future[list[T]]]()
        with ThreadPoolExecutor(THREADS) as threads:
            for span in spans_of(self._browser, where):
                ahead.append(threads.submit(read, span))
                if len(ahead) > THREADS:
                    yield from ahead.popleft().result()
            while ahead:
                yield from ahead.popleft().result()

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


@contextmanager
def snapshot_of(database: Database) -> Iterator[Snapshot]:
    with database.browsing() as browser:
        yield Snapshot(database, browser)


def read_batch(browser: Browser, where: HandFilter, span: Span) -> Batch | None:
    """Read those of a span's hands that match, if any do, each with all its seats."""
    dialect, ids = browser.dialect, f"BETWEEN {span.first:d} AND {span.last:d}"
    sql = Conditions(sifted(browser, where, f"hands.id {ids}"), dialect)
    terms = list(sql.matching_hand_terms())
    hands = f"hands {dialect.by_key} WHERE {all_of([f'id {ids}', *terms])}"
    of_hands = {"pot": "pot", "showdown": "CAST(showdown AS INTEGER)"} | _named("board", "moves")
    of_seats = {"entry": "entry_id"} | _named("won", "cards")

    # Every value costs time, so none is read that is known already.
    columns = {"id": str(span.first), "deal": "-1", "chosen": "1"}
    if terms:
        of_hands["id"] = "id"
    if not span.is_imported:
        of_hands["deal"] = "coalesce(deal, -1)"
    if where.describes_a_seat:
        of_seats["chosen"] = f"CAST(({all_of(sql.seat_terms())}) AS INTEGER)"
    if span.starts_alike:
        first = f"seats {dialect.join} hands ON id = hand_id WHERE hand_id = {span.first:d}"
        columns |= joined(browser, _named(*_STAKES, "big_blind"), first, "position")
    else:
        of_hands |= _named("big_blind")
        of_seats |= _named(*_STAKES)

    columns |= joined(browser, of_hands, hands, "id", **sql.values)
    if not columns["pot"]:
        return None
    seats = f"seats WHERE hand_id {ids}"
    if terms:
        wanted = dialect.numbers.format(sql.value(f"[{columns['id']}]"), "wanted")
        seats = (
            f"{wanted} {dialect.join} hands ON hands.id = wanted.value"
            f" {dialect.join} seats ON seats.hand_id = hands.id"
        )
    return Batch(**columns | joined(browser, of_seats, seats, "hand_id, position", **sql.values))


def joined(
    browser: Browser, columns: dict[str, str], rows: str, key: str, /, **values: object
) -> dict[str, str]:
    """Read each of some expressions as one string, from `rows` in the order of their `key`."""
    dialect = browser.dialect
    selected = ", ".join(f"{expression} AS {name}" for name, expression in columns.items())
    query = (
        f"SELECT {', '.join(map(dialect.joined.format, columns))}"
        f" FROM (SELECT {selected} FROM {rows} {dialect.in_key_order.format(key)}) AS batch"
    )
    (texts,) = browser.fetch(query, **values)
    return {name: text or "" for name, text in zip(columns, texts, strict=True)}


def _named(*columns: str) -> dict[str, str]:
    return {column: column for column in columns}
