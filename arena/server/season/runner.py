"""The thread that does a server's jobs: it checks and marks uploads, and plays and reviews hands.

It remembers no match or upload that the database does not, so after a crash it simply starts again.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import asdict
from threading import Event, Thread
from typing import Any, NamedTuple

from arena._support.countdown import Countdown
from arena.engine.seats.seat import HostError
from arena.engine.workers.flights import Flight, PlayedFlight, play_flight
from arena.engine.workers.local import WorkerPool
from arena.engine.workers.pool import Workers, worker_pool
from arena.errors import ArenaError
from arena.server.season import contests
from arena.server.season.checking import UploadCheck, examine
from arena.server.season.ladder import latest_ladder
from arena.server.season.marking import MarkingQueue
from arena.server.season.reviews import ReviewQueue
from arena.server.season.season import Season
from arena.tournaments.tournament import Tournament
from storage import StorageError, submissions
from storage.assignments import read_assignments
from storage.events import finish_event
from storage.jobs import JobRecord, fail_job, read_jobs, retry_failed_jobs
from storage.records import MatchKey
from storage.submissions import SubmissionRecord

log = logging.getLogger("arena")

CHECKS_AT_ONCE = 2  # they have workers of their own, so that no match holds them up
POLL_SECONDS = 0.2
RETRY_SECONDS = 5
DEATHS_IN_A_ROW = 3  # of workers, before a tournament is given up


@contextmanager
def running(
    season: Season,
    workers: Workers,
    in_flight: int,
    countdowns: dict[int, Countdown],
    reviews: ReviewQueue,
    for_marks: int = 0,
) -> Iterator[None]:
    """Do the season's jobs meanwhile, and keep each tournament's time left in `countdowns`.

    Of the workers, so many are kept `for_marks`, and are idle when none are owed.
    """
    retry_failed_jobs(season.database)
    stop = Event()
    lanes = (_Checks(season), _Matches(season, workers, in_flight, countdowns, reviews, for_marks))
    threads = [Thread(target=_keep_going, args=(lane, stop), daemon=True) for lane in lanes]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _keep_going(lane: "_Checks | _Matches", stop: Event) -> None:
    while not stop.is_set():
        try:
            lane.step()
        except Exception as error:  # such as a full disk, which the organiser may yet put right
            expected = isinstance(error, ArenaError | StorageError | OSError)
            log.warning("%s Trying again shortly.", error, exc_info=not expected)
            stop.wait(RETRY_SECONDS)
        if futures := lane.futures():
            wait(futures, POLL_SECONDS, FIRST_COMPLETED)
        else:
            stop.wait(POLL_SECONDS)
    lane.pool.close()


class _Checks:
    def __init__(self, season: Season) -> None:
        self._season, self.pool = season, worker_pool(CHECKS_AT_ONCE)
        self.running: dict[Future[UploadCheck], SubmissionRecord] = {}

    def futures(self) -> list[Future[Any]]:
        return [*self.running]

    def step(self) -> None:
        season = self._season
        for future in [future for future in self.running if future.done()]:
            self._record(self.running.pop(future), future)
        for upload in submissions.waiting_submissions(season.database):
            has_room = len(self.running) < self.pool.size and not season.bots.without_sandbox
            if has_room and upload not in self.running.values():
                table = season.settings(upload.assignment)
                terms = (table.isolation_policy(season.secrets), table)
                archive = submissions.read_archive(season.database, upload.id)
                self.running[self.pool.submit(examine, upload, archive, *terms)] = upload

    def _record(self, upload: SubmissionRecord, future: Future[UploadCheck]) -> None:
        if isinstance(error := future.exception(), HostError | OSError | ImportError):
            raise error  # the server's own trouble, so the upload waits and is checked again
        if isinstance(error, BrokenExecutor):
            self.pool.submit(repr, examine).result()  # the same, if no worker can start at all
        if error:
            log.warning("The check of upload %d failed: %r", upload.id, error)
        reason = "The server could not check this upload. Try again, or tell the organiser."
        verdict = UploadCheck.refusing(upload, reason) if error else future.result()
        state: submissions.State = "refused" if verdict.report.problems else "accepted"
        database = self._season.database
        assignment = read_assignments(database)[upload.assignment]
        if (
            state == "accepted"
            and assignment.has_ladder
            and not latest_ladder(database, assignment.id)
        ):
            contests.start(self._season, "ladder", assignment=assignment.id)
        report = asdict(verdict.report)
        if verdict.plays:
            report[submissions.PLAYS] = verdict.plays
            report[submissions.BATCHES] = verdict.batches
            report[submissions.INTERLEAVES] = verdict.interleaves
            report[submissions.ADAPTS] = verdict.adapts
        submissions.record_check(database, upload.id, state, verdict.main, verdict.version, report)


class _Loaded(NamedTuple):
    tournament: Tournament
    flights: Iterator[Flight]


class _Matches:
    """The matches being played. Tournaments take turns at the workers, a flight at a time.

    They share those turns with reviews and marking, so that none shuts the others out. Only
    ladders, which never end, and challenges stand back for marks.
    """

    def __init__(
        self,
        season: Season,
        workers: Workers,
        in_flight: int,
        countdowns: dict[int, Countdown],
        reviews: ReviewQueue,
        for_marks: int,
    ) -> None:
        self._season, self.pool = season, worker_pool(workers)
        self._in_flight, self._countdowns, self._for_marks = in_flight, countdowns, for_marks
        self.running: dict[Future[PlayedFlight], tuple[int, set[MatchKey]]] = {}
        self._loaded: dict[int, _Loaded] = {}  # by event; the next to get a worker comes first
        self._uploads: set[tuple[int, int]] = set()  # each current one's assignment and id
        self._patient: set[int] = set()  # the events that stand back
        self._deaths: Counter[int] = Counter()
        self._reviews, self._marking = reviews, MarkingQueue(season, in_flight)
        self._turns = [reviews.start_one, self._marking.start_one, self._start_flight]

    def futures(self) -> list[Future[Any]]:
        return [*self.running, *self._reviews.running, *self._marking.running]

    def step(self) -> None:
        self._reviews.collect()
        self._marking.collect()
        jobs = self._refresh()
        for future in [future for future in self.running if future.done()]:
            event, keys = self.running.pop(future)
            loaded = self._loaded.get(event)
            if loaded and any(key.table in loaded.tournament.tables for key in keys):
                with self._failing(event):
                    loaded.tournament.store_flight(future.result())
                    self._deaths[event] = 0
        for event, (tournament, _) in list(self._loaded.items()):
            if not (jobs[event].finished or tournament.lacks_matches):
                with self._failing(event):
                    if tournament.plan_more():
                        self._loaded[event] = _Loaded(tournament, tournament.missing_flights())
                    else:
                        finish_event(self._season.database, event)
        while len(self.futures()) < self.pool.size and self._start_one():
            pass

    def _refresh(self) -> dict[int, JobRecord]:
        database = self._season.database
        uploads = submissions.current_submissions(database, None)
        current = {(upload.assignment, upload.id) for upload in uploads}
        if changed := {assignment for assignment, _ in current ^ self._uploads}:
            contests.reopen_for(self._season, uploads)
        jobs = {
            event: job
            for event, job in read_jobs(database).items()
            if not (job.cancelled or job.error) and (job.is_ladder or not job.finished)
        }
        kept = {event for event, job in jobs.items() if job.assignment not in changed}
        self._loaded = {event: loaded for event, loaded in self._loaded.items() if event in kept}
        self._uploads, self._patient = current, {x for x, job in jobs.items() if job.can_wait}
        for event in sorted(jobs.keys() - self._loaded.keys()):
            with self._failing(event):
                own = [x for x in uploads if x.assignment == jobs[event].assignment]
                tournament = contests.load(self._season, event, own, self._in_flight)
                self._countdowns[event] = tournament.countdown
                self._loaded = {
                    event: _Loaded(tournament, tournament.missing_flights())
                } | self._loaded
        return jobs

    def _start_one(self) -> bool:
        if len(self.running) + len(self._reviews.running) >= self.pool.size - self._for_marks:
            return self._marking.start_one(self.pool)
        for start in self._turns:
            if start(self.pool):
                self._turns.remove(start)
                self._turns.append(start)
                return True
        return False

    def _start_flight(self, pool: WorkerPool) -> bool:
        begun = {(event, key) for event, keys in self.running.values() for key in keys}
        for event, (_, flights) in list(self._loaded.items()):
            if event in self._patient and self._marking.is_urgent:
                continue
            for flight in flights:
                if jobs := [job for job in flight.jobs if (event, job.key) not in begun]:
                    loaded = self._loaded.pop(event)
                    for upload in {player.spec.upload for job in jobs for player in job.players}:
                        if upload:
                            self._season.bots.copies.restore(upload)
                    future = pool.submit(play_flight, flight._replace(jobs=jobs))
                    self.running[future] = (event, {job.key for job in jobs})
                    self._loaded[event] = loaded
                    return True
        return False

    @contextmanager
    def _failing(self, event: int) -> Iterator[None]:
        """Catch a tournament's failure. It is then loaded afresh, which finds the match missing."""
        try:
            yield
        except Exception as error:
            self._loaded.pop(event, None)
            if isinstance(error, StorageError):
                raise
            if isinstance(error, BrokenExecutor):
                self._deaths[event] += 1
                if self._deaths[event] < DEATHS_IN_A_ROW:
                    return
                error = ArenaError("Its workers keep dying.")
            expected = isinstance(error, ArenaError | OSError)
            log.warning("Tournament %d has stopped: %s", event, error, exc_info=not expected)
            fail_job(self._season.database, event, str(error) or repr(error))
