"""The ladder: a tournament with no end, whose field is the house bots and each team's latest."""

from collections.abc import Sequence

from arena._support.database import find_event
from arena.plugins.spec import BotSpec
from arena.tournaments.field import entry_of
from arena.tournaments.settings import Settings
from arena.tournaments.tables import late_lineups, round_robin
from storage.assignments import read_assignments
from storage.database import Database
from storage.events import join_event, read_departed, read_field
from storage.jobs import JobRecord, read_jobs
from storage.records import FIRST_ASSIGNMENT

MATCH_DEALS = 200  # short, so that a newcomer does not wait long for a worker


def latest_ladder(database: Database, assignment: int = FIRST_ASSIGNMENT) -> JobRecord | None:
    jobs = read_jobs(database).values()
    ladders = [job for job in jobs if job.is_ladder and job.assignment == assignment]
    return ladders[-1] if ladders else None


def assignment_settings(database: Database, assignment: int = FIRST_ASSIGNMENT) -> Settings:
    """Read an assignment's game, table and limits. Until it is set up, they are its ladder's."""
    if (options := read_assignments(database)[assignment].options) is not None:
        return Settings.new(options)
    if ladder := latest_ladder(database, assignment):
        return Settings.stored(find_event(database, ladder.event).settings)
    return Settings.new({})


def update_field(database: Database, event: int, seats: int, wanted: Sequence[BotSpec]) -> None:
    """Bring an event's stored field into line. A bot that comes back unchanged keeps its results.

    Doing so twice changes nothing, so a crash cannot hurt.
    """
    versions = {spec.label: spec.version for spec in wanted}
    departed = read_departed(database, event)
    returning = {x.id: x.label for x in departed if versions.get(x.label) == x.version}
    entries, tables = read_field(database, event, returning)
    staying = {key: x.label for key, x in entries.items() if versions.get(x.label) == x.version}
    kept = [[staying[key] for key in x] for x in tables.values() if staying.keys() >= set(x)]
    seated = {label for lineup in kept for label in lineup}
    arrivals = [entry_of(spec) for spec in wanted if spec.label not in staying.values()]
    leaving = [entry.label for key, entry in entries.items() if key not in staying]
    if arrivals or leaving or returning:
        lineups = lineups_for(list(versions), seated, seats)
        for label in sorted(seated.intersection(returning.values())):
            lineups += _lineups_missed_by(label, sorted(seated), [*kept, *lineups], seats)
        join_event(database, event, arrivals, lineups, leaving, returning)


def lineups_for(labels: Sequence[str], seated: set[str], seats: int) -> list[list[str]]:
    """Make up tables for the bots that have none."""
    if seated:
        return late_lineups(labels, seated, seats)
    if len(labels) < min(seats, 2):
        return []
    return [[labels[bot] for bot in table] for table in round_robin(len(labels), seats)]


def _lineups_missed_by(
    label: str, labels: Sequence[str], lineups: Sequence[Sequence[str]], seats: int
) -> list[list[str]]:
    """Choose tables at which a bot that was away meets those who came meanwhile."""
    met = {other for lineup in lineups if label in lineup for other in lineup}
    as_a_newcomer = late_lineups(labels, set(labels) - {label}, seats)
    return [lineup for lineup in as_a_newcomer if not met.issuperset(lineup)]
