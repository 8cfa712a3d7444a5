"""The leaderboard's figures as columns, and its intervals as bars on one axis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.analysis.leaderboards.standings import Interval, Leaderboard
from arena.analysis.reports.wording import terms_of

MAX_LISTED_BOTS = 200  # an import may have thousands of names, and a report should stay under 10 MB


class Column(NamedTuple):
    title: str
    unit: str
    pattern: str  # for `format`
    figures: dict[str, tuple[float, Interval]]  # by bot


class Axis(NamedTuple):
    """The axis of the intervals. The best figure is at the right, even if it is the lowest."""

    left: float
    right: float
    neutral: float

    @classmethod
    def spanning(cls, columns: Sequence[Column], neutral: float, rising: bool) -> "Axis":
        figures = (figure for column in columns for figure in column.figures.values())
        values = [neutral, *(end for mean, ci95 in figures for end in ci95 or (mean,))]
        room = (max(values) - min(values)) / 25 or 1
        left, right = sorted((min(values) - room, max(values) + room), reverse=not rising)
        return cls(left, right, neutral)

    def at(self, value: float) -> str:
        return f"{(value - self.left) / (self.right - self.left):.1%}"


class Figures(NamedTuple):
    columns: list[Column]  # the leaderboard's own measure comes first
    drawn: list[Column]
    axis: Axis


def cut_short(board: Leaderboard) -> Leaderboard:
    """Cut a leaderboard down to those with the most hands, or of equals the best."""
    busiest = sorted(board.standings, key=lambda row: -row.hands)[:MAX_LISTED_BOTS]
    kept = {row.bot for row in busiest}
    return replace(board, standings=[row for row in board.standings if row.bot in kept])


def figures_of(board: Leaderboard) -> Figures:
    """The columns that the leaderboard has, and the one or two of them that are drawn."""
    rows, unit = board.standings, terms_of(board.game).rate_unit
    finishes = {row.bot: row.finishes for row in rows if row.finishes}
    places = {bot: (each.mean_place, each.ci95) for bot, each in finishes.items()}
    real = {row.bot: (row.bb_per_100, row.ci95) for row in rows}
    adjusted = _given({row.bot: (row.adjusted_bb_per_100, row.adjusted_ci95) for row in rows})
    is_alone = not (adjusted or places or board.corrected)
    by_key = {
        "place": Column("Place", "mean", ".2f", places),
        "adjusted": Column("Adjusted", unit, "+z,.1f", adjusted),
        "winnings": Column("Winnings" if is_alone else "Real", unit, "+z,.1f", real),
    }
    columns = [by_key.pop(board.measure), *(each for each in by_key.values() if each.figures)]
    drawn = columns[:1] if places or board.corrected else columns
    if board.corrected:
        evened = _given(
            {bot: (each.corrected_place, each.corrected_ci95) for bot, each in finishes.items()}
            or {row.bot: (row.corrected_bb_per_100, row.corrected_ci95) for row in rows}
        )
        ranking = columns[0]._replace(title="Corrected", figures=evened)
        columns, drawn = [ranking, *columns], [ranking, *drawn]
    neutral = (board.seats + 1) / 2 if places else 0
    return Figures(columns, drawn, Axis.spanning(drawn, neutral, rising=not places))


def _given(figures: dict[str, tuple[float | None, Interval]]) -> dict[str, tuple[float, Interval]]:
    return {bot: (mean, ci95) for bot, (mean, ci95) in figures.items() if mean is not None}
