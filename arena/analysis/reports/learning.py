"""Learning curves: what the report of some training runs says, as data for its template."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil, nan
from typing import Any, NamedTuple

from arena.analysis.reports.charts import Figure, Line, LineCharts, Stroke, line_chart, strokes
from arena.analysis.reports.heat_maps import heat_map_chart
from arena.analysis.reports.predictions import predictions_chart
from arena.analysis.reports.privacy import public_text
from arena.analysis.reports.runs import RunSummary, by_setting, numbers_of, read_run
from arena.analysis.reports.winnings import winnings_title
from arena.games import GAMES
from arena.games.game import Game
from storage.database import Database
from storage.records import EventRecord
from storage.training import FROZEN, WINNINGS, HeatMap, Point

MAX_POINTS = 250  # on a line
MAX_SHOWN = 12  # of one chart's own lines, until the reader ticks more


class Log(NamedTuple):
    """What one run logged that cannot be laid over another's."""

    name: str
    charts: list[LineCharts]
    heat_maps: list[tuple[str, Figure]]
    predictions: list[tuple[str, Figure]]


class Learning(NamedTuple):
    """The runs of one game."""

    game: Game
    runs: list[RunSummary]
    curves: LineCharts
    logs: list[Log]


def learning_of(database: Database, events: Sequence[EventRecord]) -> dict[str, Any]:
    by_game: dict[str, list[RunSummary]] = defaultdict(list)
    for event in events:
        by_game[event.game].append(read_run(database, event))
    return {
        "numbers": numbers_of([run for runs in by_game.values() for run in runs]),
        "games": [_learning(GAMES[game], runs) for game, runs in by_game.items()],
    }


def _learning(game: Game, runs: list[RunSummary]) -> Learning:
    legend, logs = [], []
    overlaid: dict[tuple[str, str], list[Line]] = defaultdict(list)
    settings = zip(by_setting(runs), strokes(), strict=False)
    for box, ((setting, alike), stroke) in enumerate(settings):
        legend.append(Line(f"{setting} ({numbers_of(alike)})", stroke, (), ()))
        for run in alike:
            name = f"{setting} ({numbers_of([run])})"
            for key, points in _comparable(run):
                overlaid[key].append(_line(name, stroke, box, points))
            logs.append(_log(name, run))
    in_order = sorted(overlaid, key=lambda key: (key[0] != WINNINGS, key[0] != FROZEN))
    charts = [_chart(*key, overlaid[key], game, _across(runs)) for key in in_order]
    logs = [log for log in logs if log.charts or log.heat_maps or log.predictions]
    return Learning(game, runs, LineCharts(legend, charts), logs)


def _comparable(run: RunSummary) -> Iterator[tuple[tuple[str, str], list[Point]]]:
    """Yield the lines that get a chart each, by chart and line."""
    for chart, lines in run.charts.items():
        if chart == FROZEN or len(lines) == 1:
            for line, points in lines.items():
                origin = [Point(0, chart, line, 0)] if chart == WINNINGS else []
                yield (chart, line), origin + points


def _across(runs: Sequence[RunSummary]) -> str:
    return f"{' or '.join(sorted({run.unit for run in runs})).capitalize()} of training"


def _chart(chart: str, line: str, lines: list[Line], game: Game, across: str) -> tuple[str, Figure]:
    if chart == WINNINGS:
        return "Winnings in training", line_chart(lines, across, winnings_title(game.unit))
    if chart == FROZEN:
        title = "Frozen, alone" if line == "alone" else f"Frozen, against {public_text(line)}"
        return title, line_chart(lines, across, game.rate_unit)
    # A trainer's log is stored in bb/100 whatever the game, as the JSON's figures are.
    title = (f"{chart}: {line}" if line else chart).replace("bb/100", game.rate_unit)
    return public_text(title), line_chart(lines, across, "")


def _log(name: str, run: RunSummary) -> Log:
    charts = []
    for chart, named in run.charts.items():
        if chart != FROZEN and len(named) > 1:
            lines = [
                _line(public_text(line), stroke, box, named[line])
                for box, (line, stroke) in enumerate(zip(named, strokes(), strict=False))
            ]
            lines = [line._replace(shown=line.box < MAX_SHOWN) for line in lines]
            figure = line_chart(lines, _across([run]), "")
            charts.append(LineCharts(lines, [(public_text(chart), figure)]))
    log = Log(name, charts, [], [])
    for title, drawing in run.drawings.items():
        if isinstance(drawing, HeatMap):
            log.heat_maps.append((public_text(title), heat_map_chart(drawing)))
        else:
            log.predictions.append((public_text(title), predictions_chart(drawing)))
    return log


def _line(name: str, stroke: Stroke, box: int, points: list[Point]) -> Line:
    kept = [*points[: -1 : ceil(len(points) / MAX_POINTS)], points[-1]]
    values = [nan if point.value is None else point.value for point in kept]
    margins = [point.margin or 0 for point in kept]
    return Line(name, stroke, [x.hands for x in kept], values, margins * any(margins), box)
