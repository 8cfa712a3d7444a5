"""Playing uploads against their assignments' baselines, on the server's workers.

What is owed follows from the database alone, and the same matches are played in any order. So a
crash changes no mark.
"""

import hmac
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import asdict
from typing import NamedTuple

from arena._support.database import find_event
from arena.engine.workers.flights import PlayedFlight, play_flight
from arena.engine.workers.local import WorkerPool
from arena.errors import ArenaError
from arena.options.grading import HANDS
from arena.server.season.marks import standings
from arena.server.season.season import Season
from arena.tournaments.field import Field
from arena.tournaments.marking import Baseline, Marking, store_marking
from arena.tournaments.settings import Settings
from storage import StorageError
from storage.assignments import AssignmentRecord, read_assignments
from storage.events import finish_event, read_field
from storage.markings import MarkingKey, MarkingRecord, read_markings, save_marking
from storage.records import MatchKey
from storage.submissions import ADAPTS, read_submission

log = logging.getLogger("arena")

PRACTICE_SHARE = 5  # practice has a fifth of the final's hands
FRESH_SECONDS = 1  # how old the list of what is owed may be
RETRY_SECONDS = 20
URGENT_SECONDS = 60  # of a worker's time, for which a marking goes before the ladders


def settings_for(assignment: AssignmentRecord, is_final: bool) -> Settings:
    """Settle a marking's settings. All teams get the same deals, and none tells of the final's."""
    options = dict(assignment.options or {})
    hands = options.get("hands", HANDS)
    seed = hmac.digest(assignment.seed.encode(), b"final" if is_final else b"practice", "sha256")
    hands = hands if is_final else max(hands // PRACTICE_SHARE, 1)
    return Settings.new(options | {"hands": hands, "seed": seed.hex()})


class _Flying(NamedTuple):
    key: MarkingKey
    marking: Marking
    matches: set[MatchKey]


class MarkingQueue:
    """The markings that are owed. The one that has had least time goes next.

    So a slow bot delays nobody's marks but its own.
    """

    def __init__(self, season: Season, in_flight: int) -> None:
        self._season, self._in_flight = season, in_flight
        self.running: dict[Future[PlayedFlight], _Flying] = {}
        self._owed: dict[MarkingKey, AssignmentRecord] = {}
        self._loaded: dict[MarkingKey, Marking] = {}
        self._seconds: dict[MarkingKey, float] = defaultdict(float)
        self._retry_at: dict[MarkingKey, float] = {}
        self._stale_at = 0.0

    @property
    def is_urgent(self) -> bool:
        return any(self._seconds[key] < URGENT_SECONDS for key in self._owed)

    def collect(self) -> None:
        """Store the matches that have ended, and the marks that they settle."""
        for future in [future for future in self.running if future.done()]:
            key, marking, _ = self.running.pop(future)
            if self._loaded.get(key) is marking:
                with self._failing(key):
                    marking.store_flight(flight := future.result())
                    self._seconds[key] += flight.seconds
                    self._advance(key, marking)
        if time.monotonic() > self._stale_at:
            self._refresh()

    def start_one(self, pool: WorkerPool) -> bool:
        """Give a worker a flight, unless none can be played yet."""
        begun = {(each.key, match) for each in self.running.values() for match in each.matches}
        for key in sorted(self._owed, key=lambda key: (self._seconds[key], not key.is_final)):
            with self._failing(key):
                marking = self._loaded.get(key) or self._load(key)
                for flight in marking.missing_flights():
                    if jobs := [job for job in flight.jobs if (key, job.key) not in begun]:
                        self._season.bots.copies.restore(key.submission)
                        future = pool.submit(play_flight, flight._replace(jobs=jobs))
                        self.running[future] = _Flying(key, marking, {job.key for job in jobs})
                        return True
        return False

    def _refresh(self) -> None:
        database, moment = self._season.database, time.monotonic()
        self._owed = {
            key: assignment
            for assignment in read_assignments(database).values()
            if assignment.baselines
            for standing in standings(database, assignment)
            for key, marking in standing.markings.items()
            if not marking.marks and self._retry_at.get(key, 0) < moment
        }
        self._loaded = {key: each for key, each in self._loaded.items() if key in self._owed}
        self._stale_at = moment + FRESH_SECONDS

    def _load(self, key: MarkingKey) -> Marking:
        """Go on with a marking's event, or begin one if there is none or a baseline has changed."""
        database, bots, assignment = self._season.database, self._season.bots, self._owed[key]
        upload = read_submission(database, key.submission)
        assert upload, "an upload is never deleted"
        entry = bots.entrant(bots.uploaded(upload))
        adapts = (upload.report or {}).get(ADAPTS, entry.profile.adapts)
        entry = entry._replace(profile=entry.profile._replace(adapts=adapts))
        settings = settings_for(assignment, key.is_final)
        specs = bots.specs_of([each.bot for each in assignment.baselines], settings.game)
        baselines = [
            Baseline(bots.entrant(spec), each.pass_mark)
            for spec, each in zip(specs, assignment.baselines, strict=True)
        ]
        specs.append(entry.spec)
        event = read_markings(database, [key])[key].event
        entered = read_field(database, event)[0].values() if event else ()
        if not event or {each.version for each in entered} != {spec.version for spec in specs}:
            event = store_marking(database, settings, entry, baselines)
        save_marking(database, key, MarkingRecord(event))
        settings = Settings.stored(find_event(database, event).settings)
        isolation = settings.isolation_policy([*self._season.secrets, *(x.home for x in specs)])
        field = Field([entry, *(each.entrant for each in baselines)], isolation)
        self._loaded[key] = marking = Marking(database, event, settings, field, self._in_flight)
        self._advance(key, marking)
        return marking

    def _advance(self, key: MarkingKey, marking: Marking) -> None:
        """Plan what is still in doubt, or else keep the marks."""
        marking.plan_more()
        if not marking.lacks_matches:
            finish_event(self._season.database, marking.id)
            marks = list(map(asdict, marking.sheet.marks()))
            save_marking(self._season.database, key, MarkingRecord(marking.id, marks))
            del self._owed[key], self._loaded[key]

    @contextmanager
    def _failing(self, key: MarkingKey) -> Iterator[None]:
        """Catch the server's own trouble, for which no team may get a mark. It is tried again."""
        try:
            yield
        except Exception as error:
            self._loaded.pop(key, None)
            if isinstance(error, StorageError):
                raise
            del self._owed[key]
            self._retry_at[key] = time.monotonic() + RETRY_SECONDS
            database, reason = self._season.database, str(error) or repr(error)
            expected = isinstance(error, ArenaError | OSError)
            log.warning(
                "Upload %d is not marked yet: %s", key.submission, reason, exc_info=not expected
            )
            save_marking(database, key, read_markings(database, [key])[key]._replace(error=reason))
