"""Flights: matches that share one worker and one core, since a bot in each mostly waits.

Each match has a thread, and holds the core except while such a bot sleeps. So no two dealers ever
run at once, and neither do two bots that do not wait.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from time import monotonic
from typing import NamedTuple

from arena.engine.matches.job import Job
from arena.engine.matches.play import play_match
from arena.engine.seats.cores import one_core
from arena.engine.seats.seat import HostError
from arena.engine.seats.waiting import WaitingSeat
from storage.records import MatchRecord


class Flight(NamedTuple):
    jobs: Sequence[Job]
    waiting: Set[int] = frozenset()  # the entries that wait


class PlayedFlight(NamedTuple):
    matches: list[MatchRecord]
    seconds: float  # for which it had its worker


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
    began = monotonic()
    matches = _play_together(flight) if flight.waiting else list(map(play_match, flight.jobs))
    return PlayedFlight(matches, monotonic() - began)


def _play_together(flight: Flight) -> list[MatchRecord]:
    play = partial(_play_in_turns, waiting=flight.waiting, core=Lock())
    with one_core(), ThreadPoolExecutor(len(flight.jobs)) as threads:
        try:
            matches = threads.map(play, flight.jobs)
        except RuntimeError:
            raise HostError(
                "The arena cannot start a thread for each match: no more processes are allowed. "
                "Raise the limit, or lower --in-flight."
            ) from None
        return list(matches)


def _play_in_turns(job: Job, waiting: Set[int], core: Lock) -> MatchRecord:
    with core:
        table = [job.isolation.seat_for(player.spec) for player in job.players]
        seats = {
            number: WaitingSeat(seat, table, core) if player.entry in waiting else seat
            for number, (seat, player) in enumerate(zip(table, job.players, strict=True))
        }
        return play_match(job, seats)
