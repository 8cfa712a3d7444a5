"""Reading a tournament's stored totals into a tally."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena._support.kinds import kind_of
from arena.analysis.leaderboards.estimates import Estimate, Floats, Ratio
from arena.analysis.leaderboards.runs import Runs, TableRun
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.analysis.leaderboards.standings import Finishes, Standing
from arena.analysis.leaderboards.tally import Tally
from arena.options.stored import rules_of
from storage.database import Database
from storage.records import EntryRecord, EventRecord, SeatTotals


@dataclass
class Record:
    """One bot's plain counts."""

    entry: EntryRecord
    hands: int = 0
    matches: int = 0
    wins: int = 0
    forfeits: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    chips_a_hand: Ratio = field(default_factory=Ratio)  # over freezeouts, whose lengths vary

    def add(self, seats: Sequence[SeatTotals]) -> None:
        """Count all that the bot did in one run of deals."""
        hands, chips = sum(len(seat.won) for seat in seats), sum(sum(seat.won) for seat in seats)
        self.hands += hands
        self.chips_a_hand.add(np.array([chips]), np.array([hands]))
        for seat in seats:
            self.matches += 1
            self.wins += seat.place == 1
            self.forfeits += seat.forfeit is not None
            self.faults.update(seat.faults)

    def standing(
        self,
        real: Estimate,
        adjusted: Estimate | None,
        corrected: Estimate | None = None,
        *,
        run_off_rank: int,
        too_close_to_call: list[str],
        finishes: Finishes | None = None,
    ) -> Standing:
        """Build the bot's row of a leaderboard from its rates."""
        real = real.rounded()
        adjusted, corrected = adjusted and adjusted.rounded(), corrected and corrected.rounded()
        return Standing(
            bot=self.entry.label,
            version=self.entry.version,
            hands=self.hands,
            bb_per_100=real.mean,
            ci95=real.ci95,
            adjusted_bb_per_100=adjusted.mean if adjusted else None,
            adjusted_ci95=adjusted.ci95 if adjusted else None,
            raw_bb_per_100=real.mean,
            run_off_rank=run_off_rank,
            too_close_to_call=too_close_to_call,
            faults=self.faults.total(),
            fault_counts=dict(sorted(self.faults.items())),
            matches=self.matches,
            forfeits=self.forfeits,
            finishes=finishes,
            corrected_bb_per_100=corrected.mean if corrected else None,
            corrected_ci95=corrected.ci95 if corrected else None,
        )


class Tallies:
    """A tournament's tallies: in bb/100 a deal, or in places above the middle a freezeout."""

    def __init__(self, database: Database, event: EventRecord) -> None:
        runs, to_bb_per_100 = Runs(database, event), 100 / rules_of(event).big_blind
        bot_of = {entry: bot for bot, entry in enumerate(runs.entries)}
        tables = {key: tuple(map(bot_of.__getitem__, table)) for key, table in runs.tables.items()}
        self.hands = runs.hands
        self.records = [Record(entry) for entry in runs.entries.values()]
        any_seating = not kind_of(event).has_challenger
        self.real = Tally(tables, len(bot_of), any_seating)
        self.adjusted = Tally(tables, len(bot_of), any_seating) if runs.have_luck else None
        for number, run in runs.numbered():
            order = number % len(seat_orders(rules_of(event).seats))
            if runs.are_freezeouts:
                won = {key: _places_above_the_middle(table) for key, table in run.items()}
            else:
                won = {key: table.won() * to_bb_per_100 for key, table in run.items()}
            self.real.add_run(won, order)
            if self.adjusted:
                luck = {key: runs.luck(key, run[key]) * to_bb_per_100 for key in run}
                self.adjusted.add_run({key: won[key] - luck[key] for key in run}, order)
            by_entry = defaultdict(list)
            for seat in (seat for table in run.values() for seat in table.seats):
                by_entry[seat.entry].append(seat)
            for entry, seats in by_entry.items():
                self.records[bot_of[entry]].add(seats)


def _places_above_the_middle(run: TableRun) -> Floats:
    middle = (len(run.table) + 1) / 2
    return run.by_member([[middle - (seat.place or 0)] for seat in run.seats])
