"""Finding the first few matching hands among millions, with no index to slow the writer.

A match's hands have consecutive ids, so a match that cannot hold one is never read. The others
are scanned a stretch at a time, on several cores. Once enough is found, a search in order of id
stops, and any other looks only for what beats its last find.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, islice
from math import inf, nextafter
from typing import NamedTuple

from storage.conditions import SAME_HAND, Conditions, all_of
from storage.database import Database
from storage.filters import HandFilter
from storage.sifting import SIFTED_COLUMNS
from storage.stretches import Stretch, stretches_of

THREADS = min(os.cpu_count() or 1, 4)
NARROW_RANGE = 250  # of the 2,652 ordered pairs of cards


_IN_THE_MATCH = (
    "BETWEEN (SELECT min(id) FROM hands WHERE match_id = matches.id)"
    " AND (SELECT max(id) FROM hands WHERE match_id = matches.id)"
)


class Order(NamedTuple):
    """A search's order. Ids count up, pots and results down, and `reverse` turns all round."""

    sort: str = "id"
    reverse: bool = False


class Find(NamedTuple):
    size: float  # what it is sorted by
    hand_id: int
    position: int


def search(database: Database, where: HandFilter, order: Order, count: int) -> list[Find]:
    """Find matching seats. If none is described, each hand's biggest winner stands for it.

    Its biggest loser does instead when the worst results come first.
    """
    stretches = stretches_of(database, where, order.reverse)
    with closing(stretches), ThreadPoolExecutor(THREADS) as threads:

        def scan(at_once: list[Stretch], to_beat: float | None) -> Iterable[Find]:
            one = _Scan(database, where, order, count, to_beat)
            return chain.from_iterable(threads.map(one.run, at_once))

        groups = iter(lambda: list(islice(stretches, THREADS)), [])
        return first_finds((partial(scan, at_once) for at_once in groups), order, count)


def first_finds(
    scans: Iterable[Callable[[float | None], Iterable[Find]]], order: Order, count: int
) -> list[Find]:
    """Merge scans of one part of the hands after another, in the order's direction.

    Each is given the size that a find must beat to be of any use, once there is one.
    """
    found: list[Find] = []
    to_beat = None
    for scan in scans:
        found += (better := list(scan(to_beat)))
        if better and len(found) >= count:
            if order.sort == "id":
                break
            found = _in_order(found, order)[:count]
            to_beat = found[-1].size
    return _in_order(found, order)[:count]


def _in_order(found: list[Find], order: Order) -> list[Find]:
    return sorted(found, key=lambda find: find.size, reverse=not order.reverse)  # ties stay put


class _Scan(NamedTuple):
    database: Database
    where: HandFilter
    order: Order
    limit: int
    to_beat: float | None

    def run(self, stretch: Stretch) -> list[Find]:
        if stretch.stakes and not all(
            stretch.stakes.allow(of, *self._bounds(of)) for of in ("pot", "result")
        ):
            return []
        where = self.where._replace(game=stretch.game)
        big_blind = stretch.stakes.big_blind if stretch.stakes else None
        sql = Conditions(where, self.database.dialect, big_blind)
        size = {"id": "0", "pot": sql.pot, "result": sql.result}[self.order.sort]
        up, down = ("DESC", "ASC") if self.order.reverse else ("ASC", "DESC")
        query = (
            f"SELECT {size} AS size, seats.hand_id, seats.position"
            f"{f', {SIFTED_COLUMNS}' if where.sieve else ''}"
            f" FROM {self._tables(where, stretch, sql)}"
            f" WHERE {all_of(self._terms(stretch, sql, size))}"
            f" ORDER BY size {down}, seats.hand_id {up}, seats.position {up}"
        )
        with self.database.browsing(scanning=True) as browser:
            if sieve := where.sieve:
                rows = browser.stream(query, **sql.values)
                passed = (Find._make(row[:3]) for row in rows if sieve.passes(*row[3:]))
                return list(islice(passed, self.limit))
            query += f" LIMIT {sql.value(self.limit)}"
            return list(map(Find._make, browser.fetch(query, **sql.values)))

    def _bounds(self, of: str) -> tuple[float, float]:
        """Bound the "pot" or the "result" of anything that is still worth finding."""
        low, high = getattr(self.where, f"min_{of}"), getattr(self.where, f"max_{of}")
        if self.to_beat is not None and self.order == Order(of):
            low = nextafter(self.to_beat, inf)
        if self.to_beat is not None and self.order == Order(of, reverse=True):
            high = nextafter(self.to_beat, -inf)
        return -inf if low is None else low, inf if high is None else high

    def _terms(self, stretch: Stretch, sql: Conditions, size: str) -> Iterator[str]:
        yield f"matches.id BETWEEN {min(stretch.matches)} AND {max(stretch.matches)}"
        yield from sql.match_terms()
        if self.to_beat is not None:
            yield f"{size} {'<' if self.order.reverse else '>'} {sql.value(self.to_beat)}"
        low, high = self._bounds("result")
        if (swing := max(low, -high)) > 0:  # so that the seats of small pots go unread
            yield f"{sql.pot} >= {stretch.stakes.least_pot(swing) if stretch.stakes else swing}"
        yield from sql.hand_terms()
        yield from sql.seat_terms()
        if not self.where.describes_a_seat:
            best = "won" if self.order == Order("result", reverse=True) else "won DESC"
            first = f"SELECT position {SAME_HAND} ORDER BY {best}, position LIMIT 1"
            yield f"seats.position = ({first})"

    def _tables(self, where: HandFilter, stretch: Stretch, sql: Conditions) -> str:
        """Join the tables so that the one which rules out most is read first."""
        join, cards = self.database.dialect.join, where.meaning and where.meaning.cards
        few_cards = cards and len(cards.pairs) <= NARROW_RANGE
        by_result = stretch.stakes and self._bounds("result") != (-inf, inf)
        if not where.fault and (few_cards or (by_result and not any(sql.hand_terms()))):
            return (
                f"matches {join} seats ON seats.hand_id {_IN_THE_MATCH}"
                f" {join} hands ON hands.id = +seats.hand_id"
            )
        ids = _IN_THE_MATCH
        if where.fault:
            ids = f"IN (SELECT hand_id FROM faults WHERE hand_id {ids} AND {sql.on_faults()})"
        return f"matches {join} hands ON hands.id {ids} {join} seats ON seats.hand_id = +hands.id"
