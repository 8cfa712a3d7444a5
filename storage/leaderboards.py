"""Leaderboards that were worked out once, with a stamp that tells whether they still hold."""

from typing import Any

from sqlalchemy import func, select

from storage.database import Database
from storage.schema import entries, leaderboards, matches


def progress_of(database: Database, event: int) -> tuple[int, dict[int, str]]:
    """The number of matches, which are only ever added, and the current entries' labels."""
    played = select(func.count()).where(matches.c.event_id == event)
    field = select(entries).filter_by(event_id=event, superseded=False).order_by("id")
    with database.reading() as connection:
        labels = {row.id: row.label for row in connection.execute(field)}
        return connection.execute(played).scalar_one(), labels


def save_leaderboards(database: Database, event: int, stamp: str, boards: dict[str, Any]) -> None:
    with database.writing() as connection:
        connection.execute(leaderboards.delete().filter_by(event_id=event))
        connection.execute(leaderboards.insert().values(event_id=event, stamp=stamp, boards=boards))


def read_leaderboards(database: Database, event: int, stamp: str) -> dict[str, Any]:
    """Read the boards that were saved with this stamp, by what each is ranked by."""
    query = select(leaderboards.c.boards).filter_by(event_id=event, stamp=stamp)
    with database.reading() as connection:
        return connection.scalar(query) or {}
