"""The tournaments that the server is to play. What is left of each is its missing matches."""

from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, select

from storage.database import Database
from storage.events import now
from storage.records import FIRST_ASSIGNMENT
from storage.schema import events, jobs

Purpose = Literal["ladder", "tournament", "final"]

_JOBS = (
    select(jobs.c.event_id, jobs.c.purpose, jobs.c.title, jobs.c.error)
    .add_columns(jobs.c.cancelled_at.is_not(None), events.c.finished_at.is_not(None))
    .join_from(jobs, events)
    .order_by(jobs.c.event_id)
)
_WITH_ASSIGNMENTS = _JOBS.add_columns(jobs.c.assignment_id)
_LISTED = (jobs.c.purpose != "challenge") | events.c.finished_at.is_(None)


class JobRecord(NamedTuple):
    event: int
    purpose: Purpose | Literal["challenge"]
    title: str
    error: str | None  # why it has stopped until the server is next started
    cancelled: bool
    finished: bool
    assignment: int = FIRST_ASSIGNMENT

    @property
    def is_ladder(self) -> bool:
        return self.purpose == "ladder"

    @property
    def can_wait(self) -> bool:
        """Whether it stands back while marks are due."""
        return self.purpose in ("ladder", "challenge")

    @property
    def is_final(self) -> bool:
        return self.purpose == "final"


def read_jobs(database: Database) -> dict[int, JobRecord]:
    """Read the jobs by event, oldest first, without the many challenges that have finished."""
    return _read(database, _LISTED)


def read_job(database: Database, event: int) -> JobRecord | None:
    return _read(database, jobs.c.event_id == event).get(event)


def _read(database: Database, wanted: ColumnElement[bool]) -> dict[int, JobRecord]:
    query = (_WITH_ASSIGNMENTS if database.has_reached("0006") else _JOBS).where(wanted)
    with database.reading() as connection:
        return {row.event_id: JobRecord(*row) for row in connection.execute(query)}


def cancel_job(database: Database, event: int) -> None:
    with database.writing() as connection:
        connection.execute(jobs.update().filter_by(event_id=event).values(cancelled_at=now()))


def fail_job(database: Database, event: int, error: str) -> None:
    with database.writing() as connection:
        connection.execute(jobs.update().filter_by(event_id=event).values(error=error))


def retry_failed_jobs(database: Database) -> None:
    with database.writing() as connection:
        connection.execute(jobs.update().where(jobs.c.error.is_not(None)).values(error=None))
