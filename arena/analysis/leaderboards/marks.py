"""An entry's marks: whether what it wins against each baseline is surely above the pass mark."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.analysis.leaderboards.lead import Trial
from arena.analysis.leaderboards.runs import TableRun
from arena.options.stored import rules_of
from storage.database import Database
from storage.events import read_field
from storage.matches import read_totals
from storage.records import EventRecord, MatchKey, SeatTotals

MarkVerdict = Literal["pass", "fail", "unsure"]

_VERDICTS: dict[str, MarkVerdict] = {"better": "pass", "worse": "fail"}


@dataclass(frozen=True)
class Mark:
    """How one entry did against one baseline. Rates are in the game's own unit."""

    bot: str
    against: str
    pass_mark: float
    verdict: MarkVerdict
    bb_per_100: float | None = None  # with measured luck taken out, as the verdict judges it
    ci95: tuple[float, float] | None = None  # around that; it allows for stopping early
    real_bb_per_100: float | None = None  # what it really won in those hands
    hands: int = 0  # that count
    faults: int = 0
    reason: str = ""  # why its hands could not decide, if something went wrong


class MarkSheet:
    """A grading so far. Playing one and reading a stored one both feed it their matches.

    Matches may come in any order: each table is judged in the order of its deals.
    """

    def __init__(self, database: Database, event: EventRecord) -> None:
        """Begin with the matches that are stored."""
        rules, match_deals = rules_of(event), event.settings.get("match_deals")
        entries, self._tables = read_field(database, event.id)
        self._labels = {key: entry.label for key, entry in entries.items()}
        self._pass_marks = dict(zip(self._tables, event.settings["pass_marks"], strict=True))
        self._trials = {
            table: Trial(rules, self._labels, [members], 0, match_deals, self._pass_marks[table])
            for table, members in self._tables.items()
        }
        self._judged = dict.fromkeys(self._tables, 0)  # deals
        self._forfeits: dict[int, dict[str, str]] = defaultdict(dict)  # each one's kind, by label
        self._waiting: dict[tuple[int, int], dict[int, Sequence[SeatTotals]]] = defaultdict(dict)
        for key, seats in read_totals(database, event.id):
            self.add(key, seats)

    def add(self, key: MatchKey, seats: Sequence[SeatTotals]) -> None:
        """Take a match, and judge every run of its table that is then complete."""
        table, members, trial = key.table, self._tables[key.table], self._trials[key.table]
        self._waiting[table, key.first_deal][key.rotation] = seats
        while not trial.is_over and len(self._waiting[table, self._judged[table]]) == len(members):
            rotations = self._waiting.pop((table, self._judged[table]))
            run = [seat for rotation in sorted(rotations) for seat in rotations[rotation]]
            trial.add([TableRun(members, run)])
            self._judged[table] += len(run[0].won)
            self._forfeits[table] = {self._labels[x.entry]: x.forfeit for x in run if x.forfeit}

    def undecided(self) -> dict[int, int]:
        """Say how many deals have been judged at each table that has no verdict yet."""
        return {key: deals for key, deals in self._judged.items() if not self._trials[key].is_over}

    def marks(self) -> list[Mark]:
        """Give the mark against each baseline, in the order in which they were named."""
        return list(map(self._mark, self._tables))

    def _mark(self, table: int) -> Mark:
        (finding,) = self._trials[table].findings()
        entry, baseline, forfeits = finding.a, finding.b, self._forfeits[table]
        verdict, reason = _VERDICTS.get(finding.verdict, "unsure"), ""
        if entry in forfeits:
            verdict, reason = "fail", f"It forfeited a match ({forfeits[entry]})."
        elif forfeits:
            reason = f"The baseline forfeited a match ({forfeits[baseline]})."
        elif finding.match_deals and finding.hands and not finding.adjusted_ci95:
            reason = "Too few hands: a program, or a bot that adapts, is judged on whole matches."
        return Mark(
            bot=entry,
            against=baseline,
            pass_mark=self._pass_marks[table],
            verdict=verdict,
            bb_per_100=finding.adjusted_bb_per_100 if finding.hands else None,
            ci95=finding.adjusted_ci95,
            real_bb_per_100=finding.bb_per_100 if finding.hands else None,
            hands=finding.hands,
            faults=finding.faults.get(entry, 0),
            reason=reason,
        )
