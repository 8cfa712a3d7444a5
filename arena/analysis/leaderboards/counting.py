"""Reading a tournament's stored totals into a tally."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena._support.kinds import kind_of
from arena.analysis.leaderboards.doubts import Question, Tables
from arena.analysis.leaderboards.estimates import Estimate, Floats, Ratio
from arena.analysis.leaderboards.runs import Runs, TableRun
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.analysis.leaderboards.standings import Finishes, Standing
from arena.analysis.leaderboards.tally import Tally, Uneven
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
    """A tournament's tallies: in bb/100 a deal, or in places above the middle a freezeout.

    With `up_to`, only that many of each table's first deals count.
    """

    def __init__(
        self, database: Database, event: EventRecord, up_to: Mapping[int, int] | None = None
    ) -> None:
        runs, to_bb_per_100 = Runs(database, event, up_to), 100 / rules_of(event).big_blind
        bot_of = {entry: bot for bot, entry in enumerate(runs.entries)}
        tables = {key: tuple(map(bot_of.__getitem__, table)) for key, table in runs.tables.items()}
        self.hands = runs.hands
        self.records = [Record(entry) for entry in runs.entries.values()]
        self.question = question = _question_of(event)
        self.match_deals = question and question.match_deals  # in a sample, if not just one
        uneven = Uneven(runs.deals_at, question.stopping(len(bot_of))) if question else None
        how = (tables, len(bot_of), not kind_of(event).has_challenger, uneven)
        self.real = Tally(*how)
        self.adjusted = Tally(*how) if runs.have_luck else None
        for number, run in runs.numbered():
            order = number % len(seat_orders(rules_of(event).seats))
            if runs.are_freezeouts:
                won = {key: _places_above_the_middle(table) for key, table in run.items()}
            else:
                won = {key: table.won() * to_bb_per_100 for key, table in run.items()}
            self.real.add_run(self._samples(won), order)
            if self.adjusted:
                luck = {key: runs.luck(key, run[key]) * to_bb_per_100 for key in run}
                adjusted = {key: won[key] - luck[key] for key in run}
                self.adjusted.add_run(self._samples(adjusted), order)
            by_entry = defaultdict(list)
            for seat in (seat for table in run.values() for seat in table.seats):
                by_entry[seat.entry].append(seat)
            for entry, seats in by_entry.items():
                self.records[bot_of[entry]].add(seats)

    def doubts(self) -> list[Tables]:
        """List the tables that bear on each doubt, if the tournament plays until it is sure."""
        if not (self.question and self.records):
            return []
        is_real = self.question.rank_by == "winnings"
        tally = self.real if is_real else self.adjusted or self.real
        return self.question.doubts(tally, [record.entry.version for record in self.records])

    def _samples(self, won: dict[int, Floats]) -> dict[int, Floats]:
        if not self.match_deals:
            return won
        return {key: by_deal.mean(axis=1, keepdims=True) for key, by_deal in won.items()}


def _question_of(event: EventRecord) -> Question | None:
    if not (settings := event.settings).get("until_sure"):
        return None
    rank_by, places = settings.get("rank_by", "winnings"), settings.get("sure_places", 1)
    is_gauntlet = kind_of(event).has_challenger
    return Question(rules_of(event), rank_by, places, settings.get("match_deals"), is_gauntlet)


def _places_above_the_middle(run: TableRun) -> Floats:
    middle = (len(run.table) + 1) / 2
    return run.by_member([[middle - (seat.place or 0)] for seat in run.seats])
