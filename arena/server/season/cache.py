"""Figures that take a pass over an event: worked out in other processes, and kept.

Readers of a running event get the last figures at once, while newer ones are on their way.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from math import inf
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import LRUCache

from arena._support.database import open_database
from arena.engine.workers.pool import worker_pool
from storage.database import Database
from storage.records import EventRecord

if TYPE_CHECKING:  # a worker imports this module, and starts in half the time without that one
    from arena.server.season.overview import Overview

T = TypeVar("T")
Computation = Callable[[Database, EventRecord], T]

KEPT = 256
REST = 3  # times as long as the last pass took, so that matches keep most of the machine
PATIENCE = 10  # seconds for which figures may be shown after the next pass was due to end


class _Pass:
    def __init__(self, stamp: object, result: Future[Any]) -> None:
        self.stamp, self.result = stamp, result
        self._began = monotonic()
        self.next_due = self.expires = inf
        result.add_done_callback(self._note_the_time)

    def _note_the_time(self, _: object) -> None:
        seconds = monotonic() - self._began
        self.next_due = monotonic() + REST * seconds
        self.expires = self.next_due + 2 * seconds + PATIENCE


class FigureCache:
    def __init__(self, database: Database) -> None:
        self._location = database.location
        self._pool = worker_pool(1)
        # For each figure of each event: the pass that is shown, and the latest to have begun.
        self._passes: LRUCache[Hashable, tuple[_Pass, _Pass]] = LRUCache(KEPT)
        self._lock = Lock()

    def of(self, compute: Computation[T], overview: Overview, also: object = None) -> Future[T]:
        """Get an event's figures. Once it has ended, nothing older than its last ones is given.

        If they depend on more than its hands, `also` is a value that changes whenever that does.
        """
        key, stamp = (compute, overview.id), (overview.stamp, also)
        return self.kept(key, stamp, overview.has_ended, compute, overview.event)

    def kept(
        self,
        key: Hashable,
        stamp: object,
        is_final: bool,
        compute: Callable[..., T],
        *given: object,
    ) -> Future[T]:
        """Get `compute(database, *given)`, which changes with `stamp`. It may lag until final."""
        now = monotonic()

        def begin() -> _Pass:
            return _Pass(stamp, self._pool.submit(_work_out, compute, self._location, *given))

        with self._lock:
            shown, latest = self._passes.get(key) or (begin(),) * 2
            if latest.result.done():
                shown = latest
                if latest.result.exception():
                    shown = latest = begin()
            if latest.stamp != stamp and (is_final or now >= latest.next_due):
                latest = begin()
            self._passes[key] = (shown, latest)
            return (latest if is_final or now >= shown.expires else shown).result

    def close(self) -> None:
        self._pool.close()


def _work_out(compute: Callable[..., T], location: str, *given: object) -> T:
    with open_database(location) as database:
        return compute(database, *given)
