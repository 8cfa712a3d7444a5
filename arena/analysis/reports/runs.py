"""Training runs as a page may show them, and what tells them apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.analysis.reports.privacy import public_text
from arena.games import GAMES
from arena.options.stored import rules_of
from storage.database import Database
from storage.events import read_field
from storage.records import EventRecord
from storage.training import FROZEN, Drawing, Point, read_drawings, read_points


class RunSummary(NamedTuple):
    """A training run as a page may show it, with no seed, command, source or folder."""

    id: int
    finished: bool
    bot: str
    version: str
    unit: str  # of training, such as hands
    options: dict[str, str]  # in words, by name
    table: dict[str, str]  # likewise
    charts: dict[str, dict[str, list[Point]]]  # by chart, then by line
    drawings: dict[str, Drawing]

    @property
    def hands(self) -> int:
        lines = (points for chart in self.charts.values() for points in chart.values())
        return max((points[-1].hands for points in lines), default=0)

    @property
    def tests(self) -> list[Point]:
        """List the latest test against each opponent."""
        return [points[-1] for points in self.charts.get(FROZEN, {}).values()]


def read_run(database: Database, event: EventRecord) -> RunSummary:
    plan, entries = event.settings["plan"], read_field(database, event.id)[0].values()
    learner = next(entry for entry in entries if entry.label == plan["bot"])
    charts: dict[str, dict[str, list[Point]]] = defaultdict(lambda: defaultdict(list))
    for point in read_points(database, event.id):
        charts[point.chart][point.line].append(point)
    return RunSummary(
        event.id,
        event.finished,
        learner.label,
        learner.version,
        public_text(plan["unit"]),
        {name: f"{name}={public_text(str(value))}" for name, value in learner.options.items()},
        _table(event),
        {chart: dict(lines) for chart, lines in charts.items()},
        read_drawings(database, event.id),
    )


def _table(event: EventRecord) -> dict[str, str]:
    rules, plan = rules_of(event), event.settings["plan"]
    seats, small, big = rules.seats, rules.small_blind, rules.big_blind
    words = {"seats": f"{seats} seats" if seats > 1 else "alone"}
    if seats > 1 and plan["opponents"]:
        words["against"] = f"against {' + '.join(map(public_text, plan['opponents']))}"
    if GAMES[event.game].dealers:
        words["dealer"] = f"{rules.dealer} dealer"
    elif not GAMES[event.game].fixed_stakes:
        words |= {"blinds": f"blinds {small:,}/{big:,}", "stack": f"stacks {rules.stack:,}"}
        words |= {"ante": f"ante {rules.ante:,}"} if rules.ante else {}
    if plan["training_hands"]:  # the length of somebody else's loop is not known
        words["hands"] = f"{plan['training_hands']:,} {public_text(plan['unit'])}"
    return words


def by_setting(runs: Sequence[RunSummary]) -> list[tuple[str, list[RunSummary]]]:
    """Group runs that differ only in their seeds, under a name that says what is their own.

    If that leaves nothing to compare, each run stands by itself.
    """
    groups: dict[tuple[str, str], list[RunSummary]] = defaultdict(list)
    for run in runs:
        groups[_peculiarities(run, runs), run.version].append(run)
    if len(groups) == 1:
        return [(run.bot, [run]) for run in runs]
    uses = Counter(name for name, _ in groups)
    return [
        (name if uses[name] == 1 else f"{name}, version {version[:6]}", alike)
        for (name, version), alike in groups.items()
    ]


def _peculiarities(run: RunSummary, runs: Sequence[RunSummary]) -> str:
    """Set against the other runs of its bot, since a bot's name tells it from the rest."""
    own, *others = (x.options | x.table for x in (run, *runs) if x.bot == run.bot)
    differing = [words for key, words in own.items() if any(x.get(key) != words for x in others)]
    return ", ".join([run.bot, *differing])


def numbers_of(runs: Sequence[RunSummary]) -> str:
    first, *others = numbers = sorted(run.id for run in runs)
    if len(others) > 1 and others[-1] - first == len(others):
        return f"runs {first}–{others[-1]}"
    return f"run{'s' * bool(others)} {', '.join(map(str, numbers))}"
