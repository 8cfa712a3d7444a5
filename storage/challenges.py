"""The challenges that teams have made, which are jobs, and the limit on them."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ScalarSelect, func, select

from storage.database import Database
from storage.schema import entries, events, jobs, season


class ChallengeLimit(NamedTuple):
    a_day: int = 5  # for a team, in any 24 hours
    hands: int = 1000  # in one challenge


class ChallengeRecord(NamedTuple):
    event: int
    assignment: int
    challenger: str
    opponent: str
    started_at: datetime
    is_running: bool


def _label(place: int) -> ScalarSelect[str]:
    """Select the label of a job's first or second entry. The challenger's is stored first."""
    labels = select(entries.c.label).where(entries.c.event_id == jobs.c.event_id)
    return labels.order_by(entries.c.id).limit(1).offset(place).scalar_subquery()


_LIMIT = "challenge_limit"
_IS_RUNNING = func.coalesce(events.c.finished_at, jobs.c.cancelled_at).is_(None)
_CHALLENGES = (
    select(jobs.c.event_id, jobs.c.assignment_id, _label(0), _label(1), events.c.started_at)
    .add_columns(_IS_RUNNING & jobs.c.error.is_(None))
    .join_from(jobs, events)
    .where(jobs.c.purpose == "challenge")
    .order_by(jobs.c.event_id.desc())
)


def read_challenges(
    database: Database,
    challenger: str | None,
    limit: int,
    skip: int = 0,
    assignment: int | None = None,
) -> list[ChallengeRecord]:
    """Read one team's challenges, or everyone's, in one assignment or in all, the newest first."""
    query = _CHALLENGES.where(_label(0) == challenger) if challenger else _CHALLENGES
    if assignment:
        query = query.where(jobs.c.assignment_id == assignment)
    with database.reading() as connection:
        return list(map(ChallengeRecord._make, connection.execute(query.limit(limit).offset(skip))))


def read_challenge_limit(database: Database) -> ChallengeLimit:
    with database.reading() as connection:
        stored = connection.scalar(select(season.c.value).filter_by(setting=_LIMIT))
    return ChallengeLimit(**stored or {})


def save_challenge_limit(database: Database, limit: ChallengeLimit) -> None:
    with database.writing() as connection:
        connection.execute(season.delete().filter_by(setting=_LIMIT))
        connection.execute(season.insert().values(setting=_LIMIT, value=limit._asdict()))
