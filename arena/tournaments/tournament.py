"""A stored tournament, and playing the matches that it lacks."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import chain, islice

from arena._support.countdown import Countdown
from arena._support.database import find_tournament
from arena.analysis.leaderboards.counting import Tallies
from arena.analysis.leaderboards.leaderboard import keep_leaderboard
from arena.analysis.leaderboards.standings import Leaderboard
from arena.analysis.tracker.reading import keep_styles
from arena.engine.matches.job import Job, Player
from arena.engine.workers.flights import Flight, PlayedFlight, flights_of, play_flight
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import Pool, Workers, pool_of, worker_pool
from arena.errors import ArenaError
from arena.options.shared import IN_FLIGHT
from arena.options.values import text, whole_number
from arena.plugins.files import code_stamp, version_of
from arena.tournaments.batching import players_of
from arena.tournaments.budget import Cost, seat_cost
from arena.tournaments.field import Field
from arena.tournaments.forecast import Forecast
from arena.tournaments.objects import resumable
from arena.tournaments.rounds import Rounds
from arena.tournaments.seating import rotated, seating
from arena.tournaments.settings import Settings
from arena.tournaments.spending import Spending
from storage.answers import save_answers
from storage.database import Database
from storage.events import finish_event, read_field
from storage.matches import forfeits, played_matches, read_totals, save_matches
from storage.records import MatchKey, MatchRecord, SeatTotals

log = logging.getLogger("arena")

MAX_WORKERS = 1024
HUNG_MATCHES = 3  # a bot that has forfeited this many by timeouts is not waited for again


class Tournament:
    def __init__(
        self,
        database: Database,
        event_id: int,
        settings: Settings,
        field: Field,
        in_flight: int = IN_FLIGHT,
        token_cap: int | None = None,  # in place of the stored one
        only: Collection[int] | None = None,  # the tables to play, if `field` is just theirs
    ) -> None:
        self.id = event_id
        self.settings = settings
        self._database, self._in_flight = database, in_flight
        self._isolation = field.isolation
        entries, self.tables = read_field(database, event_id)
        if only is not None:
            self.tables = {key: self.tables[key] for key in only}
            entries = {key: entry for key, entry in entries.items() if entry.label in field.labels}
        players = players_of(field, settings)
        self.players = {key: players[x.label]._replace(entry=key) for key, x in entries.items()}
        waiting = field.waiting
        self._waiting = {key for key, entry in entries.items() if entry.label in waiting}
        self._stamps = {key: _stamp_of(player) for key, player in self.players.items()}
        self.is_metered = field.is_metered
        self._spending = Spending(database, event_id, token_cap)
        self._runs = settings.runs()
        self._rounds = Rounds(settings.rounds(), self.tables) if settings.until_sure else None
        played = played_matches(database, event_id)
        self._played = {key for key in played if key.table in self.tables}
        self._hangs: Counter[int] = Counter()
        for key in forfeits(database, event_id, "timeout"):
            self._count_hang(key)
        declared = {entrant.spec.label: entrant.cost(settings) for entrant in field.entrants}
        costs = {key: self._cost_of(x, declared[x.spec.label]) for key, x in self.players.items()}
        self._forecast = Forecast(settings, self.tables, costs, self._played)
        self.countdown = Countdown(self._forecast.share_done)

    @property
    def matches(self) -> int:
        """How many there are in all, or at most if it plays until it is sure."""
        return len(self.tables) * len(self._runs) * self.settings.rotations

    @property
    def matches_played(self) -> int:
        return len(self._played)

    @property
    def lacks_matches(self) -> bool:
        """Whether any match that is planned so far is still to be stored."""
        if not self._rounds:
            return self.matches_played < self.matches
        return any(self.missing_jobs())

    def plan_more(self) -> bool:
        """Once no match is lacking, plan the next round, and say whether there is one."""
        if not (rounds := self._rounds):
            return False
        event = find_tournament(self._database, self.id)
        # Before the field changed, some tables may have gone further. Those hands count too.
        begun = {key.table: key.first_deal + 1 for key in sorted(self._played)}
        while not self.lacks_matches:
            doubts = Tallies(self._database, event, rounds.deals_at).doubts()
            if not (rounds.extend_for(doubts) or rounds.extend_to(begun)):
                return False
        return True

    def play(self, workers: Workers | None, on_match: Callable[[int], object] = id) -> None:
        with self.resumable_by("tournament"), self.matches_as_played(workers) as matches:
            for _ in matches:
                on_match(self.matches_played)
        keep_styles(self._database, self.id)

    def resumable_by(self, command: str) -> AbstractContextManager[None]:
        specs = [player.spec for player in self.players.values()]
        return resumable(command, self._database.name, self.id, specs)

    def stored_totals(self) -> list[tuple[MatchKey, list[SeatTotals]]]:
        return list(read_totals(self._database, self.id))

    @contextmanager
    def matches_as_played(self, workers: Workers | None) -> Iterator[Iterator[MatchRecord]]:
        """Yield matches as they are played and stored. Leaving early finishes the event there."""
        with pool_of(self._usable(workers), threaded=bool(self._waiting)) as pool:
            yield self.play_missing(pool)
        finish_event(self._database, self.id)

    def play_missing(self, pool: Pool) -> Iterator[MatchRecord]:
        """Yield the missing matches as they are played and stored."""
        while True:
            flights = self.missing_flights()
            for first in flights:
                some = self._spending.up_to_metered(chain([first], flights))
                yield from self._play_until_stopped(pool, some)
            if not self.plan_more():
                return

    def expected_seconds(self, workers: Workers | None) -> float | None:
        """Estimate from the declared costs how long the rest takes. A cluster's size may change."""
        if isinstance(usable := self._usable(workers), str):
            return None
        return self._forecast.declared / (usable if self._waiting else min(usable, all_cores()))

    def leaderboard(self) -> Leaderboard:
        return keep_leaderboard(self._database, find_tournament(self._database, self.id))

    def missing_flights(self) -> Iterator[Flight]:
        return flights_of(self.missing_jobs(), self._waiting, self._in_flight)

    def missing_jobs(self) -> Iterator[Job]:
        """Run by run, so that a tournament that stops early has been fair to everyone."""
        settings, tables = self.settings, self.tables
        for run, deals in enumerate(self._runs):
            if rounds := self._rounds:
                tables = {key: x for key, x in tables.items() if deals.start < rounds.deals_at[key]}
            for table, members in tables.items():
                # A comparison's lineups are fair as they are, and must be the same in every run.
                order = members if settings.kind.compares_versions else seating(members, run)
                versions = [self.players[entry].spec.version for entry in members]
                for rotation in range(settings.rotations):
                    key = MatchKey(table, deals.start, rotation)
                    if key not in self._played:
                        players = [self.players[entry] for entry in rotated(order, rotation)]
                        yield settings.job(key, players, deals, self._isolation, versions)

    def store_flight(self, *flights: PlayedFlight) -> list[MatchRecord]:
        """Store the matches that are at tables which still count, and learn from their time."""
        timed: list[tuple[MatchRecord, float]] = []
        for played, seconds, answers, _ in flights:
            save_answers(self._database, answers, {match.key for match in played})
            timed += ((x, seconds / len(played)) for x in played if x.key.table in self.tables)
        if matches := [match for match, _ in timed]:
            self.store(*matches)
        for match, seconds in timed:
            self._forecast.add(match.key, seconds)
        self.countdown.update()
        return matches

    def store(self, *matches: MatchRecord) -> None:
        seats = [seat for match in matches for seat in match.seats]
        self._check_unedited([seat.entry for seat in seats])
        save_matches(self._database, self.id, *matches)
        self._played.update(match.key for match in matches)
        for seat in seats:
            if seat.forfeit == "timeout":
                self._count_hang(seat.entry)

    def _play_until_stopped(self, pool: Pool, flights: Iterator[Flight]) -> Iterator[MatchRecord]:
        """Play some flights. If a metered bot stops one, the others are still stored first."""
        stop = ""
        for finished in pool.in_groups(play_flight, flights):
            stop = stop or next((flight.stop for flight in finished if flight.stop), "")
            yield from self.store_flight(*finished)
        if stop:
            raise self._spending.stopped(stop)

    def _usable(self, workers: Workers | None) -> Workers:
        """Choose how many workers to start: no more than there are flights to play."""
        if workers is None:
            workers = 1 if self.settings.isolation == "none" else all_cores()
        if isinstance(workers, str):
            return workers
        if all(any(self.players[x].metered for x in table) for table in self.tables.values()):
            return 1  # only one such flight is out at a time
        if self._rounds:  # later ones have more flights than the first
            return max(1, min(workers, self.matches - self.matches_played))
        return max(1, sum(1 for _ in islice(self.missing_flights(), workers)))

    def _cost_of(self, player: Player, decision: float) -> Cost:
        """Estimate a seat's share of a worker's time."""
        overlap = min(self._in_flight, self.matches or 1) if player.entry in self._waiting else 1
        cost = seat_cost(player.spec, decision / overlap, self._isolation)
        return Cost(0) if player.benched else cost

    def _count_hang(self, entry: int) -> None:
        self._hangs[entry] += 1
        player = self.players.get(entry)
        if player and not player.benched and self._hangs[entry] >= HUNG_MATCHES:
            self._bench(player, "timeout", f"kept the table waiting in {HUNG_MATCHES} matches")

    def _check_unedited(self, entries: Sequence[int]) -> None:
        """Stop or bench a bot that was edited, since it would mix two versions under one name."""
        for entry in set(entries):
            player = self.players[entry]
            if not player.benched and _stamp_of(player) != self._stamps[entry]:
                if not player.spec.is_submission:
                    raise ArenaError(f"{player.spec.label} was edited during the tournament.")
                self._bench(player, "illegal", "had its code changed during the tournament")

    def _bench(self, player: Player, fault: str, reason: str) -> None:
        log.warning("%s %s, and forfeits the rest.", player.spec.label, reason)
        self.players[player.entry] = player._replace(benched=(fault, reason))


def _stamp_of(player: Player) -> list[str]:
    """Stamp a bot's code, and a metered bot's options too, of which one may be a prompt's file."""
    return code_stamp(player.spec) + ([version_of(player.spec, [])] if player.metered else [])


def check_workers(workers: object, scheduler: object = None) -> Workers | None:
    """Check who is to play. A cluster is tried now, so that a wrong address stores nothing."""
    if scheduler is None:
        most = range(1, MAX_WORKERS + 1)
        return None if workers is None else whole_number("workers", workers, most)
    if workers is not None:
        raise ArenaError("With --scheduler the cluster has the workers, so leave out --workers.")
    with closing(worker_pool(address := text("scheduler", scheduler))) as pool:
        pool.start()
    return address
