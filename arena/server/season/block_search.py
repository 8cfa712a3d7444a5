"""A filter as tests on a block of the index. It means what it does in `storage.conditions`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import eq, ge, gt, le, lt
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.games.cards import CARD_NUMBERS
from arena.games.game import Game
from storage.database import Database
from storage.filters import HandFilter, Meaning
from storage.indexing import entries_called, read_matches
from storage.search import Find, Order

if TYPE_CHECKING:
    from arena.server.season.blocks import Array, Block

    Test = tuple[str, Callable[[Array], Array]]  # a column, and which of its values pass

_JUDGED = {
    *("event", "game", "meanings", "still_counting", "matches", "all_in", "showdown"),
    *("min_pot", "max_pot", "bot", "version", "opponent", "min_result", "max_result"),
}


def can_judge(where: HandFilter, game: Game) -> bool:
    """Whether a block knows all that the filter asks. It has no faults, and two cards a seat."""
    given = {name for name, value in where._asdict().items() if value is not None}
    meaning = where._replace(game=game.name).meaning
    asks_more_cards = meaning and meaning.cards and meaning.cards.dealt != 2
    return given <= _JUDGED and where.allows(game.name) and not asks_more_cards


class BlockSearch:
    def __init__(
        self, database: Database, where: HandFilter, game: Game, order: Order, count: int
    ) -> None:
        self._order, self._count = order, count
        self._meaning = where._replace(game=game.name).meaning
        self._tests = [*_tests_of(where, order), *_lookups(database, where)]
        if self._meaning:
            self._tests += _tests_of_meaning(self._meaning, where.describes_a_seat)
        self._is_opponent = None
        if where.opponent is not None:
            self._is_opponent = _among(entries_called(database, where.event, where.opponent))

    def scan(self, block: Block, to_beat: float | None) -> list[Find]:
        """Find the block's first matching seats, of those whose size beats `to_beat`."""
        sort, reverse = self._order
        to_be_found = [] if to_beat is None else [(sort, partial(gt if reverse else lt, to_beat))]
        seats = self._passing(block, to_be_found + self._tests)
        if len(seats) and self._is_opponent:
            seats = _opposed(block, seats, self._is_opponent)
        seats = seats[::-1] if reverse else seats
        if sort != "id":
            ranks = block.columns[sort].codes[seats]
            seats = seats[np.argsort(ranks if reverse else ~ranks, kind="stable")]
        seats = seats[: self._count]

        def read(name: str) -> Array:
            values, codes = block.columns[name]
            return values.take(codes[seats])

        sizes = np.zeros(len(seats)) if sort == "id" else read(sort)
        return list(map(Find, sizes.tolist(), read("hand").tolist(), (read("place") % 10).tolist()))

    def _passing(self, block: Block, tests: list[Test]) -> Array:
        """List, in order, the seats that pass the tests and made the decision that is meant."""
        narrowing = []
        for name, test in tests:
            values, codes = block.columns[name]
            passes = test(values)
            if not (share := np.count_nonzero(passes) / len(values)):
                return np.zeros(0, int)
            if share < 1:
                narrowing.append((share, passes, codes))
        seats = _deciding(block, self._meaning)
        for _, passes, codes in sorted(narrowing, key=lambda each: each[0]):
            if seats is None:
                seats = np.flatnonzero(passes.take(codes))
            else:
                seats = seats[passes.take(codes.take(seats))]
        return np.arange(len(block.columns["hand"].codes)) if seats is None else seats


def _tests_of(where: HandFilter, order: Order) -> Iterator[Test]:
    bounds = (
        ("pot", where.min_pot, le),
        ("pot", where.max_pot, ge),
        ("result", where.min_result, le),
        ("result", where.max_result, ge),
        ("all_in", where.all_in, eq),
        ("own_showdown" if where.describes_a_seat else "showdown", where.showdown, eq),
    )
    for name, bound, compare in bounds:
        if bound is not None:
            yield name, partial(compare, bound)  # the bound is on the left
    if not where.describes_a_seat:
        yield "lost_most" if order == Order("result", reverse=True) else "won_most", np.asarray


def _lookups(database: Database, where: HandFilter) -> Iterator[Test]:
    """Make the tests that depend on what can change, or on names."""
    if where.bot is not None or where.version is not None:
        yield "entry", _among(entries_called(database, where.event, where.bot, where.version))
    if where.matches is not None:
        yield "match", _among(where.matches)
    if where.still_counting:
        counting = read_matches(database, HandFilter(where.event, still_counting=True))
        yield "match", _among(match.id for match in counting)


def _tests_of_meaning(meaning: Meaning, of_a_seat: bool) -> Iterator[Test]:
    if meaning.street:
        name = "own_street" if of_a_seat and not meaning.sieve else "street"
        yield name, partial(le, meaning.game.streets.index(meaning.street))
    if meaning.places:
        yield "place", _among(10 * players + position for players, position in meaning.places)
    if meaning.cards:
        pairs = meaning.cards.pairs
        yield "cards", _among(52 * CARD_NUMBERS[x[:2]] + CARD_NUMBERS[x[2:]] for x in pairs)


def _among(numbers: Iterable[int]) -> Callable[[Array], Array]:
    """Make a test like `np.isin`, which would take longer than the rest of a block's scan."""
    wanted = np.array([*sorted(numbers), np.iinfo(np.int64).max])
    return lambda values: wanted[wanted.searchsorted(values)] == values


def _deciding(block: Block, meaning: Meaning | None) -> Array | None:
    """List the seats that made the decision that is meant, if one is."""
    if not (meaning and meaning.sieve):
        return None
    kinds, firsts, seats = block.decisions
    asked: dict[str, Any] = meaning.sieve._asdict() | {"street": meaning.street}
    fits = np.ones(len(kinds), bool)
    for name in kinds.dtype.names or ():
        if asked[name] is not None:
            fits &= kinds[name] == asked[name]
    made_it = np.zeros(len(block.columns["hand"].codes), bool)
    made_it[seats[np.repeat(fits, np.diff(firsts))]] = True
    return np.flatnonzero(made_it)


def _opposed(block: Block, seats: Array, is_opponent: Callable[[Array], Array]) -> Array:
    """Keep the seats that had the opponent in another seat of their hand."""
    (entries, codes), (ids, hands) = block.columns["entry"], block.columns["hand"]
    theirs = is_opponent(entries).take(codes)
    in_hand = np.bincount(hands[theirs], minlength=len(ids))
    opposed: Array = seats[in_hand[hands[seats]] > theirs[seats]]
    return opposed
