"""Reading faults."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import func, select

from storage.database import Database
from storage.schema import entries, faults, match_seats, seats

_SAME_SEAT = (seats.c.hand_id == faults.c.hand_id) & (seats.c.position == faults.c.position)


class FaultGroup(NamedTuple):
    """One bot's faults of one kind, with the first of them as an example."""

    bot: str
    kind: str
    times: int
    first_hand: int
    first_detail: str
    submission: int | None  # if the bot is an upload


def fault_groups(database: Database, event: int) -> list[FaultGroup]:
    """The commonest first. Entries that are superseded are left out."""
    groups = (
        select(entries.c.id, entries.c.label, entries.c.submission_id, faults.c.kind)
        .add_columns(func.count().label("times"), func.min(faults.c.hand_id).label("first_hand"))
        .select_from(faults.join(seats, _SAME_SEAT).join(entries))
        .where(entries.c.event_id == event, ~entries.c.superseded)
        .group_by(entries.c.id, faults.c.kind)
        .subquery()
    )
    detail = (
        select(faults.c.detail)
        .join(seats, _SAME_SEAT)
        .where(faults.c.hand_id == groups.c.first_hand, faults.c.kind == groups.c.kind)
        .where(seats.c.entry_id == groups.c.id)
        .order_by(faults.c.position)
        .limit(1)
        .scalar_subquery()
    )
    query = select(groups.c.label, groups.c.kind, groups.c.times, groups.c.first_hand, detail)
    query = query.add_columns(groups.c.submission_id)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(groups.c.times.desc(), "label", "kind"))
        return list(map(FaultGroup._make, rows))


def fault_counts_of(database: Database, entry: int) -> dict[str, int]:
    """Count one entry's faults by kind, the commonest first."""
    query = select(match_seats.c.fault_counts).filter_by(entry_id=entry)
    with database.reading() as connection:
        return dict(sum(map(Counter[str], connection.scalars(query)), Counter[str]()).most_common())


def latest_tracebacks(database: Database, entry: int, limit: int) -> list[str]:
    """Read the details of one entry's crashes that name a line, the latest first."""
    query = (
        select(faults.c.detail)
        .join(seats, _SAME_SEAT)
        .where(seats.c.entry_id == entry, faults.c.kind == "crash")
        .where(faults.c.detail.contains('", line '))
        .order_by(faults.c.hand_id.desc())
        .limit(limit)
    )
    with database.reading() as connection:
        return list(connection.scalars(query))
