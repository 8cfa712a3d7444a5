"""A season's assignments, and the extensions that teams have been given.

Every season has a first assignment, which has no row until the organiser sets it up.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import func, select

from storage.database import Database
from storage.records import FIRST_ASSIGNMENT
from storage.schema import assignments, extensions, jobs, starters, submissions

_IN_ORDER = select(assignments).order_by("id")  # built once, since the home page reads it


class Baseline(NamedTuple):
    bot: str  # a house bot's name
    pass_mark: float  # in big blinds per 100 hands


class AssignmentRecord(NamedTuple):
    id: int = FIRST_ASSIGNMENT
    title: str = "Competition"
    options: Mapping[str, Any] | None = None  # its game, table and limits; None until it is set up
    baselines: Sequence[Baseline] = ()
    has_ladder: bool = True
    deadline: datetime | None = None  # in UTC
    time_zone: str = "UTC"  # the IANA name of the zone in which its deadlines are shown
    seed: str = ""  # of its marks' deals, which is secret

    @property
    def is_set_up(self) -> bool:
        return self.options is not None

    def deadline_with(self, extension: datetime | None) -> datetime | None:
        """Find a team's deadline. An extension never takes time away."""
        return max(self.deadline, extension) if self.deadline and extension else self.deadline


def read_assignments(database: Database) -> dict[int, AssignmentRecord]:
    """Read the assignments by id, oldest first. The first is always there."""
    with database.reading() as connection:
        stored = map(AssignmentRecord._make, connection.execute(_IN_ORDER))
        return {FIRST_ASSIGNMENT: AssignmentRecord()} | {
            each.id: each._replace(baselines=list(map(Baseline._make, each.baselines)))
            for each in stored
        }


def add_assignment(database: Database, assignment: AssignmentRecord) -> AssignmentRecord:
    """Store a new assignment, and number it. It is the first, if that has never been used."""
    uses = [select(assignments), select(submissions), select(jobs).filter_by(purpose="ladder")]
    with database.writing() as connection:
        number = FIRST_ASSIGNMENT
        if any(connection.scalar(select(rows.exists())) for rows in uses):
            number = (connection.scalar(select(func.max(assignments.c.id))) or number) + 1
        assignment = assignment._replace(id=number)
        connection.execute(assignments.insert().values(assignment._asdict()))
    return assignment


def save_assignment(database: Database, assignment: AssignmentRecord) -> None:
    with database.writing() as connection:
        row = assignment._asdict()
        if not connection.execute(assignments.update().filter_by(id=assignment.id), row).rowcount:
            connection.execute(assignments.insert().values(row))


def remove_assignment(database: Database, assignment: int) -> bool:
    """Delete an assignment, unless it has an upload or a tournament. Say whether it is gone."""
    uses = [select(table).filter_by(assignment_id=assignment) for table in (submissions, jobs)]
    with database.writing() as connection:
        if any(connection.scalar(select(rows.exists())) for rows in uses):
            return False
        for table in (extensions, starters):
            connection.execute(table.delete().filter_by(assignment_id=assignment))
        connection.execute(assignments.delete().filter_by(id=assignment))
    return True


def read_extensions(database: Database, assignment: int) -> dict[int, datetime]:
    """Read the deadlines that teams have been given for themselves, by team."""
    query = select(extensions.c.team_id, extensions.c.deadline).filter_by(assignment_id=assignment)
    with database.reading() as connection:
        return {row.team_id: row.deadline for row in connection.execute(query)}


def save_extension(
    database: Database, assignment: int, team: int, deadline: datetime | None
) -> None:
    """Give a team a deadline of its own, or with None take that away."""
    key = {"assignment_id": assignment, "team_id": team}
    with database.writing() as connection:
        connection.execute(extensions.delete().filter_by(**key))
        if deadline:
            connection.execute(extensions.insert().values(**key, deadline=deadline))
