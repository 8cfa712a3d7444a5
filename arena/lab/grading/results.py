"""A class's marks, as programs, spreadsheets and people read them."""

from collections import Counter
from dataclasses import asdict, dataclass

from arena._support.printing import Figure
from arena._support.results import Tabular, flat
from arena._support.spreadsheet import csv_bytes
from arena._support.tables import Table
from arena.analysis.leaderboards.marks import Mark
from arena.games import GAMES

DECIMALS = 2  # in the spreadsheet


@dataclass(frozen=True)
class Grade(Mark):
    """A mark, with where its hands and its feedback are."""

    tournament: int | None = None  # unless the entry could not play
    feedback: str = ""  # the page's path


@dataclass(frozen=True)
class Grades(Tabular):
    """A mark for each entry and baseline. `--json` prints these fields."""

    game: str
    seed: str
    sandboxed: bool  # whether the entries were
    marks: list[Grade]

    def as_spreadsheet(self) -> bytes:
        data = self._data()
        return csv_bytes(data.header, (map(_rounded, row) for row in data.cells()))

    def _data(self) -> Table:
        return Table([flat(asdict(mark)) for mark in self.marks])

    def _table(self) -> Table:
        unit = GAMES[self.game].rate_unit
        rows = [
            {
                "bot": mark.bot,
                "against": mark.against,
                "verdict": mark.verdict,
                unit: Figure(f"{mark.bb_per_100:+z,.1f}" if mark.hands else ""),
                "95%": Figure(" to ".join(f"{end:+z,.1f}" for end in mark.ci95 or ())),
                "pass mark": mark.pass_mark,
                "hands": Figure(f"{mark.hands:,}"),
                "faults": mark.faults,
                "reason": mark.reason,
            }
            for mark in self.marks
        ]
        return Table(rows, notes=self.in_words())

    def in_words(self) -> list[str]:
        """Count the verdicts against each baseline."""
        counts = Counter((mark.against, mark.verdict) for mark in self.marks)
        return [
            f"Against {baseline}: {counts[baseline, 'pass']:,} pass, "
            f"{counts[baseline, 'fail']:,} fail, {counts[baseline, 'unsure']:,} unsure."
            for baseline in dict.fromkeys(mark.against for mark in self.marks)
        ]


def _rounded(cell: object) -> object:
    return round(cell, DECIMALS) + 0.0 if isinstance(cell, float) else cell  # never -0.0
