"""Teams' uploads, with their files. One that is waiting is a job for the server to check."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import Select, func, null, select

from storage.database import Database
from storage.events import now
from storage.outages import retried
from storage.records import FIRST_ASSIGNMENT
from storage.schema import assignments, extensions, season, submissions, teams

State = Literal["waiting", "accepted", "refused"]

# What a report keeps beside its check's findings.
PLAYS = "plays"  # the games that the bot declares
BATCHES = "batches"  # whether it has `act_many`
INTERLEAVES = "interleaves"  # whether it may have many hands in play
ADAPTS = "adapts"  # whether one hand may affect its play in later ones


class SubmissionRecord(NamedTuple):
    id: int
    team: int
    name: str  # the team's
    filename: str
    main: str  # file.py[:Class] inside the archive; it may be empty until the check has found it
    state: State
    version: str | None
    report: dict[str, Any] | None  # its check's
    created_at: datetime  # when it arrived
    assignment: int = FIRST_ASSIGNMENT
    is_late: bool = False  # by the deadline that its team has now

    @property
    def games(self) -> list[str]:
        """The games that it is known to play. A report with no PLAYS tells only the one checked."""
        report = self.report or {}
        games: list[str] = report.get(PLAYS, report.get("games", []))
        return games


_ARRIVED = submissions.c.created_at
_IS_LATE = (
    select(assignments)
    .where(assignments.c.id == submissions.c.assignment_id, assignments.c.deadline < _ARRIVED)
    .exists()
) & ~(
    select(extensions)
    .where(extensions.c.assignment_id == submissions.c.assignment_id)
    .where(extensions.c.team_id == submissions.c.team_id, extensions.c.deadline >= _ARRIVED)
    .exists()
)
_RECORDS = (
    select(submissions.c.id, submissions.c.team_id, teams.c.name)
    .add_columns(*submissions.c["filename", "main", "state", "version", "report", "created_at"])
    .add_columns(submissions.c.assignment_id, _IS_LATE.label("is_late"))
    .join_from(submissions, teams)
)
_NEWEST_FIRST = _RECORDS.order_by(submissions.c.id.desc())
_OPEN = "submissions_open"


def add_submission(
    database: Database,
    team: int,
    filename: str,
    main: str,
    archive: bytes,
    veto: Callable[[], object],
    assignment: int = FIRST_ASSIGNMENT,
    arrived: datetime | None = None,
) -> int:
    """Store an upload, unless `veto` raises. That runs under the write lock."""
    row = submissions.insert().values(team_id=team, filename=filename, main=main, state="waiting")
    row = row.values(assignment_id=assignment, created_at=arrived or now())
    with database.writing() as connection:
        veto()
        added = connection.execute(row.values(archive=archive).returning(submissions.c.id))
        number: int = added.scalar_one()
    return number


@retried
def record_check(
    database: Database,
    submission: int,
    state: State,
    main: str,
    version: str | None,
    report: dict[str, Any],
) -> None:
    with database.writing() as connection:
        row = submissions.update().where(submissions.c.id == submission)
        connection.execute(row.values(state=state, main=main, version=version, report=report))


def record_report(database: Database, submission: int, report: dict[str, Any]) -> None:
    with database.writing() as connection:
        connection.execute(submissions.update().filter_by(id=submission).values(report=report))


def read_submission(database: Database, submission: int) -> SubmissionRecord | None:
    return next(iter(_records(database, _RECORDS.where(submissions.c.id == submission))), None)


def read_submissions(
    database: Database, team: int | None, limit: int, skip: int = 0, assignment: int | None = None
) -> list[SubmissionRecord]:
    """Read one team's uploads, or everyone's, to one assignment or to all, the newest first."""
    query = _NEWEST_FIRST if team is None else _NEWEST_FIRST.where(submissions.c.team_id == team)
    if assignment:
        query = query.where(submissions.c.assignment_id == assignment)
    return _records(database, query.limit(limit).offset(skip))


def waiting_submissions(database: Database) -> list[SubmissionRecord]:
    query = _RECORDS.where(submissions.c.state == "waiting").order_by(submissions.c.id)
    return _records(database, query)


def current_submissions(
    database: Database, assignment: int | None = FIRST_ASSIGNMENT
) -> list[SubmissionRecord]:
    """Read the uploads that count for an assignment, or with None for each assignment.

    Each is the latest that came in time and was accepted, of a team that has not withdrawn.
    """
    keys = submissions.c.assignment_id, submissions.c.team_id
    counting = select(func.max(submissions.c.id)).filter_by(state="accepted").where(~_IS_LATE)
    if assignment:
        counting = counting.where(submissions.c.assignment_id == assignment)
    latest = submissions.c.id.in_(counting.group_by(*keys).correlate(None))
    query = _RECORDS.where(latest, teams.c.withdrawn_at.is_(None)).order_by(*keys)
    return _records(database, query)


def list_submissions(
    database: Database, assignment: int, team: int | None = None
) -> list[SubmissionRecord]:
    """List an assignment's uploads, or one team's, the oldest first and without their reports."""
    columns = [null() if x is submissions.c.report else x for x in _RECORDS.selected_columns]
    query = _RECORDS.with_only_columns(*columns).where(submissions.c.assignment_id == assignment)
    if team:
        query = query.where(submissions.c.team_id == team)
    return _records(database, query.order_by(submissions.c.id))


def read_archive(database: Database, submission: int) -> bytes:
    with database.reading() as connection:
        query = select(submissions.c.archive).where(submissions.c.id == submission)
        return bytes(connection.execute(query).scalar_one())


def submissions_are_open(database: Database) -> bool:
    with database.reading() as connection:
        return connection.scalar(select(season.c.value).filter_by(setting=_OPEN)) is not False


def open_submissions(database: Database, are_open: bool) -> None:
    with database.writing() as connection:
        connection.execute(season.delete().filter_by(setting=_OPEN))
        connection.execute(season.insert().values(setting=_OPEN, value=are_open))


def _records(database: Database, query: Select[Any]) -> list[SubmissionRecord]:
    with database.reading() as connection:
        return list(map(SubmissionRecord._make, connection.execute(query)))
