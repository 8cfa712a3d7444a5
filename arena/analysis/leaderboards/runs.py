"""A tournament's stored totals, one run of deals at a time, with their luck."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena._support.kinds import kind_of
from arena.analysis.leaderboards.estimates import Floats
from arena.engine.luck.fitting import Fit
from arena.engine.luck.terms import unpack_terms
from arena.games import GAMES
from arena.options.stored import rules_of
from storage.database import Database
from storage.events import read_field
from storage.matches import played_matches, read_totals
from storage.records import EventRecord, SeatTotals


class TableRun(NamedTuple):
    """One table's run of deals, summed over its rotations. Copies of a bot share alike."""

    table: tuple[int, ...]  # the entry of each member
    seats: Sequence[SeatTotals]  # of every rotation

    def won(self) -> Floats:
        """Return winnings in chips, as [members, deals]. A freezeout is one deal here."""
        return self.by_member(
            [seat.won if seat.place is None else [sum(seat.won)] for seat in self.seats]
        )

    def terms(self) -> Floats:
        """Return luck terms [members, 2, terms, deals]: each member's, and its rivals' mean.

        Heads-up it has only the first member, whose luck is the other's loss.
        """
        own = self.by_member(
            [unpack_terms(seat.luck_terms or b"", len(seat.won)) for seat in self.seats]
        )
        if len(own) == 2:
            return own[None]
        return np.stack([own, (own.sum(axis=0) - own) / (len(own) - 1)], axis=1)

    def by_member(self, by_seat: Sequence[Sequence[float] | np.ndarray]) -> Floats:
        """Sum the seats' rows by member. Rows that only some seats have are zero for the others."""
        totals = np.zeros((len(self.table), *max(map(np.shape, by_seat))))
        for seat, values in zip(self.seats, by_seat, strict=True):
            totals[self.table.index(seat.entry), : len(values)] += values
        for entry in {entry for entry in self.table if self.table.count(entry) > 1}:
            copies = np.equal(self.table, entry)
            totals[copies] = totals[copies].mean(axis=0)
        return totals


class Runs:
    """A tournament's runs of deals. Only what a table has played in every rotation counts.

    With `up_to`, only that many of each table's first deals count.
    """

    def __init__(
        self, database: Database, event: EventRecord, up_to: Mapping[int, int] | None = None
    ) -> None:
        self._database, self._event = database, event
        self.are_freezeouts = kind_of(event).stacks_carry_over
        self.have_luck = GAMES[event.game].has_luck_terms and not self.are_freezeouts
        entries, lineups = read_field(database, event.id)
        played = played_matches(database, event.id)
        wanted = (key for key in played if not up_to or key.first_deal < up_to.get(key.table, 0))
        rotations = Counter(key[:2] for key in wanted if key.table in lineups)
        self._complete = {run for run, count in rotations.items() if count == len(lineups[run[0]])}
        counted = {key: hands for key, hands in played.items() if key[:2] in self._complete}
        self.hands = sum(counted.values())
        self.deals_at = Counter[int]()  # by table
        for key, hands in counted.items():
            self.deals_at[key.table] += hands * (key.rotation == 0)
        lengths = {key.first_deal: hands for key, hands in counted.items()}
        self.deals = len(lengths) if self.are_freezeouts else sum(lengths.values())
        self.tables = {table: lineups[table] for table, _ in sorted(self._complete)}
        playing = sorted({entry for table in self.tables.values() for entry in table})
        self.entries = {entry: entries[entry] for entry in playing}
        starts = sorted({key.first_deal for key in played})
        self._run_of = {start: run for run, start in enumerate(starts)}
        is_bare = bool(event.settings.get("free_aivat"))  # others keep the figures that they had
        self._fits: dict[int, Fit] = defaultdict(lambda: Fit(from_aivat=is_bare))

    def __iter__(self) -> Iterator[dict[int, TableRun]]:
        """Yield each run, by table."""
        return (run for _, run in self.numbered())

    def numbered(self) -> Iterator[tuple[int, dict[int, TableRun]]]:
        """Yield each run with its place in the schedule, which decides its seat order."""
        totals = read_totals(self._database, self._event.id)
        complete = (match for match in totals if match[0][:2] in self._complete)
        for first_deal, matches in groupby(complete, lambda match: match[0].first_deal):
            seats: dict[int, list[SeatTotals]] = defaultdict(list)
            for key, of_match in matches:
                seats[key.table] += of_match
            run = {key: TableRun(self.tables[key], seats[key]) for key in seats}
            yield self._run_of[first_deal], run

    def luck(self, key: int, run: TableRun) -> Floats:
        """Return luck in chips [members, deals], which sums to 0 by deal. Ask once, in order."""
        stack = rules_of(self._event).stack
        terms = run.terms()
        luck = stack * self._fits[key].luck(run.won()[: len(terms)] / stack, terms)
        return np.vstack([luck, -luck]) if len(luck) == 1 else luck - luck.mean(axis=0)
