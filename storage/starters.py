"""The code that an organiser handed out for an assignment, which nobody is blamed for sharing."""

from typing import NamedTuple

from sqlalchemy import select

from storage.database import Database
from storage.schema import starters


class StarterRecord(NamedTuple):
    filename: str
    archive: bytes


def read_starter(database: Database, assignment: int) -> StarterRecord | None:
    query = select(starters.c.filename, starters.c.archive).filter_by(assignment_id=assignment)
    with database.reading() as connection:
        row = connection.execute(query).first()
    return StarterRecord(row.filename, bytes(row.archive)) if row else None


def save_starter(database: Database, assignment: int, starter: StarterRecord | None) -> None:
    """Store an assignment's starter in place of any other, or with None remove it."""
    with database.writing() as connection:
        connection.execute(starters.delete().filter_by(assignment_id=assignment))
        if starter:
            connection.execute(
                starters.insert(), {"assignment_id": assignment, **starter._asdict()}
            )
