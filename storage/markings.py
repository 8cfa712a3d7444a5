"""The marking of uploads: which event plays each, and the marks once it has finished."""

from typing import Any, NamedTuple

from sqlalchemy import select

from storage.database import Database
from storage.outages import retried
from storage.schema import markings


class MarkingKey(NamedTuple):
    submission: int
    is_final: bool  # or else it is for practice
    terms: str  # a hash of the assignment's table and baselines, which may change


class MarkingRecord(NamedTuple):
    event: int | None = None
    marks: list[dict[str, Any]] | None = None
    error: str | None = None  # the server's own trouble, after which it tries again


def read_markings(database: Database, keys: list[MarkingKey]) -> dict[MarkingKey, MarkingRecord]:
    """Read these markings. One that has not begun is blank."""
    query = select(markings).where(markings.c.submission_id.in_({key.submission for key in keys}))
    with database.reading() as connection:
        found = {MarkingKey(*x[:3]): MarkingRecord(*x[3:]) for x in connection.execute(query)}
    return {key: found.get(key, MarkingRecord()) for key in keys}


@retried
def save_marking(database: Database, key: MarkingKey, marking: MarkingRecord) -> None:
    same = {"submission_id": key.submission, "is_final": key.is_final, "terms": key.terms}
    with database.writing() as connection:
        connection.execute(markings.delete().filter_by(**same))
        connection.execute(markings.insert().values((*key, *marking)))
