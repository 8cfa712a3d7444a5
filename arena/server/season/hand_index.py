"""Searching a large event in memory, in place of scanning its rows again for every reader.

A stored match never changes, so the index only grows, a block of matches at a time. That is done
in the background. Whatever it does not hold yet, or cannot judge, is searched in the database.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import takewhile
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache

from arena.games import GAMES
from arena.games.actions import BETTING_MOVES
from arena.games.game import FLOP_STREETS
from arena.games.registry import DEFAULT_GAME
from arena.server.season.block_search import BlockSearch, can_judge
from arena.server.season.overview import Overview
from storage import StorageError
from storage.database import Database
from storage.filters import HandFilter
from storage.indexing import read_matches
from storage.search import Find, Order, first_finds, search

if TYPE_CHECKING:
    from arena.server.season.blocks import Block

BLOCK_HANDS = 25_000  # fewer than this are quick to search in the database
MOST_BYTES = 256 * 2**20  # for all events. The one that was searched longest ago makes room


class HandIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._blocks: LRUCache[int, tuple[Block, ...]] = LRUCache(MOST_BYTES, _bytes_in)
        self._stamps: dict[int, object] = {}  # of each event, when it was last brought up to date
        self._lock, self._scanning = Lock(), Lock()
        self._builder = ThreadPoolExecutor(1)
        self.building: Future[None] | None = None
        self._is_closed = False

    def search(self, overview: Overview, where: HandFilter, order: Order, count: int) -> list[Find]:
        """Find what `storage.search.search` would, for a filter that names this event."""
        blocks = self._blocks_of(overview)
        if not blocks or not can_judge(where, blocks[0].game):
            return self._in_database(where, order, count)
        in_blocks = BlockSearch(self._database, where, blocks[0].game, order, count)
        later = where._replace(after_match=blocks[-1].last_match)
        scans: list[Callable[[float | None], Iterable[Find]]] = [
            *(partial(in_blocks.scan, block) for block in blocks),
            lambda _: self._in_database(later, order, count),
        ]
        return first_finds(reversed(scans) if order.reverse else scans, order, count)

    def close(self) -> None:
        self._is_closed = True
        self._builder.shutdown()

    def _in_database(self, where: HandFilter, order: Order, count: int) -> list[Find]:
        with self._scanning:  # one such search uses several cores, so many at once end no sooner
            return search(self._database, where, order, count)

    def _blocks_of(self, overview: Overview) -> tuple[Block, ...]:
        """Return an event's blocks so far, and set about adding any that it lacks."""
        with self._lock:
            blocks = self._blocks.get(overview.id, ())
            is_current = bool(blocks) and self._stamps.get(overview.id) == overview.stamp
            is_busy = self._is_closed or (self.building and not self.building.done())
            if not (is_current or is_busy) and _is_worth_an_index(overview):
                self.building = self._builder.submit(self._extend, overview, blocks)
                self.building.add_done_callback(Future.result)  # so that an error is logged
            return blocks

    def _extend(self, overview: Overview, blocks: tuple[Block, ...]) -> None:
        from arena.server.season.blocks import read_block  # with numba, which is slow to load

        game = GAMES[overview.event.game]
        later = HandFilter(overview.id, after_match=blocks[-1].last_match if blocks else None)
        with suppress(StorageError):  # which the searches will report
            matches = read_matches(self._database, later)
            some, hands = list[int](), 0
            for match in takewhile(lambda match: match.game == game.name, matches):
                some.append(match.id)
                hands += match.hands
                if hands >= BLOCK_HANDS or (overview.has_ended and match is matches[-1]):
                    blocks += (read_block(self._database, game, some),)
                    if self._is_closed or _bytes_in(blocks) > MOST_BYTES:
                        break
                    with self._lock:
                        self._blocks[overview.id] = blocks
                    some, hands = [], 0
            self._stamps[overview.id] = overview.stamp


def _is_worth_an_index(overview: Overview) -> bool:
    """Whether an event is large, and of a game whose betting the tracker can follow."""
    if overview.hands < BLOCK_HANDS or not overview.event.game:
        return False
    game = GAMES[overview.event.game]
    betting = (game.tracker, game.streets, game.move_kinds)
    return betting == (GAMES[DEFAULT_GAME].tracker, FLOP_STREETS, BETTING_MOVES)


def _bytes_in(blocks: tuple[Block, ...]) -> int:
    return sum(block.nbytes for block in blocks)
