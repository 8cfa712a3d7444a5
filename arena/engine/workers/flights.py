"""Flights: matches that share one worker and one core, since a bot in each mostly waits.

Each match has a thread, and holds the core except while such a bot sleeps. So no two dealers ever
run at once, and neither do two bots that do not wait.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf
from threading import Lock
from time import monotonic
from typing import NamedTuple

from arena.engine.matches.job import Job
from arena.engine.matches.paying import Purse
from arena.engine.matches.play import play_match
from arena.engine.seats.cores import one_core
from arena.engine.seats.seat import HostError, StoppedError
from arena.engine.seats.waiting import WaitingSeat
from storage.records import AnswerRecord, MatchKey, MatchRecord


class Flight(NamedTuple):
    jobs: Sequence[Job]
    waiting: Set[int] = frozenset()  # the entries that wait
    tokens: float = inf  # that its metered bots may spend

    @property
    def is_metered(self) -> bool:
        return any(player.metered for job in self.jobs for player in job.players)


class PlayedFlight(NamedTuple):
    matches: list[MatchRecord]
    seconds: float  # for which it had its worker
    answers: Mapping[MatchKey, Sequence[AnswerRecord]] = {}  # that metered bots gave
    stop: str = ""  # why some of its matches were not finished


def flights_of(jobs: Iterable[Job], waiting: Set[int], size: int) -> Iterator[Flight]:
    """Gather the matches that wait into flights of up to `size`. Any other goes alone."""
    gathered: list[Job] = []
    for job in jobs:
        if not any(player.entry in waiting and not player.benched for player in job.players):
            yield Flight([job])
            continue
        gathered.append(job)
        if len(gathered) == size:
            yield Flight(gathered, waiting)
            gathered = []
    if gathered:
        yield Flight(gathered, waiting)


def play_flight(flight: Flight) -> PlayedFlight:
    began, core = monotonic(), Lock()
    purse = Purse(flight.tokens, core)
    play = partial(_play_in_turns, waiting=flight.waiting, core=core, purse=purse)
    matches = _together(play, flight.jobs) if flight.waiting else map(play, flight.jobs)
    finished = [match for match in matches if match]
    return PlayedFlight(finished, monotonic() - began, purse.answers, purse.stop)


def _together(
    play: Callable[[Job], MatchRecord | None], jobs: Sequence[Job]
) -> Iterable[MatchRecord | None]:
    with one_core(), ThreadPoolExecutor(len(jobs)) as threads:
        try:
            matches = threads.map(play, jobs)
        except RuntimeError:
            raise HostError(
                "The arena cannot start a thread for each match: no more processes are allowed. "
                "Raise the limit, or lower --in-flight."
            ) from None
        return list(matches)


def _play_in_turns(job: Job, waiting: Set[int], core: Lock, purse: Purse) -> MatchRecord | None:
    """Play a match, unless a metered bot or the cap on tokens stops it."""
    with core:
        table = [job.isolation.seat_for(player.spec) for player in job.players]
        seats = {
            number: WaitingSeat(seat, table, core) if player.entry in waiting else seat
            for number, (seat, player) in enumerate(zip(table, job.players, strict=True))
        }
        try:
            return play_match(job, seats if waiting else None, purse=purse)
        except StoppedError as error:
            purse.stop = purse.stop or str(error)
            return None
