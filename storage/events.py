"""Events, with their entries and the tables at which those sit."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, func, select

from storage.database import Database
from storage.describing import save_game
from storage.outages import retried
from storage.records import EntryRecord, GameRecord, NewJob
from storage.schema import bots, entries, events, jobs, lineups

Lineup = Sequence[str]  # the labels at one table

_ENTRIES = (
    select(entries.c.label, bots.c.version, bots.c.source, bots.c.options)
    .add_columns(entries.c.launch, entries.c.submission_id, entries.c.id)
    .join_from(entries, bots, isouter=True)
    .order_by(entries.c.id)
)


def create_event(
    database: Database,
    kind: str,
    game: GameRecord,
    settings: dict[str, Any],
    entrants: Sequence[EntryRecord],
    tables: Iterable[Lineup],
    job: NewJob | None = None,
) -> int:
    """Store an event. A `job` is for the server, and a ladder ends its assignment's last."""
    database.migrate()
    with database.writing() as connection:
        save_game(connection, game)
        if job and job.purpose == "ladder":
            ladders = jobs.update().filter_by(purpose="ladder", assignment_id=job.assignment)
            running = ladders.filter_by(cancelled_at=None)
            connection.execute(running.values(cancelled_at=now()))
        row = events.insert().values(kind=kind, game=game.name, settings=settings, started_at=now())
        event: int = connection.execute(row.returning(events.c.id)).scalar_one()
        _enter(connection, event, entrants, tables)
        if job:
            added = jobs.insert().values(event_id=event, assignment_id=job.assignment)
            connection.execute(added.values(purpose=job.purpose, title=job.title))
    return event


def join_event(
    database: Database,
    event: int,
    entrants: Sequence[EntryRecord],
    tables: Iterable[Lineup],
    leaving: Iterable[str] = (),
    returning: Collection[int] = (),
) -> None:
    """Add entries, which supersede any with the same label, and reopen the event.

    `leaving` has the labels of entries that stop counting, and `returning` the ids of superseded
    ones that count again.
    """
    with database.writing() as connection:
        same_label = entries.c.label.in_([*leaving, *(entrant.label for entrant in entrants)])
        connection.execute(
            entries.update().where(entries.c.event_id == event, same_label).values(superseded=True)
        )
        come_back = entries.update().where(entries.c.id.in_(list(returning)))
        connection.execute(come_back.values(superseded=False))
        _enter(connection, event, entrants, tables)
        connection.execute(events.update().where(events.c.id == event).values(finished_at=None))


@retried
def finish_event(database: Database, event: int) -> None:
    with database.writing() as connection:
        unfinished = events.update().where(events.c.id == event, events.c.finished_at.is_(None))
        connection.execute(unfinished.values(finished_at=now()))


def publish_event(database: Database, event: int, published: bool) -> None:
    with database.writing() as connection:
        row = events.update().where(events.c.id == event)
        connection.execute(row.values(published_at=now() if published else None))


@retried
def read_field(
    database: Database, event: int, returning: Collection[int] = ()
) -> tuple[dict[int, EntryRecord], dict[int, tuple[int, ...]]]:
    """Read the entries that count, and the tables made up of them, each by its id.

    Those count that are not superseded, or whose ids are in `returning`.
    """
    counts = ~entries.c.superseded | entries.c.id.in_(list(returning))
    query = _ENTRIES.where(entries.c.event_id == event, counts)
    with database.reading() as connection:
        field = {row.id: EntryRecord(*row) for row in connection.execute(query)}
        rows = connection.execute(select(lineups).where(lineups.c.event_id == event).order_by("id"))
        tables = {row.id: tuple(row.entry_ids) for row in rows}
    return field, {key: table for key, table in tables.items() if field.keys() >= set(table)}


def read_departed(database: Database, event: int) -> list[EntryRecord]:
    """Read the last entry under each label that has left an event."""
    last = select(func.max(entries.c.id)).filter_by(event_id=event).group_by(entries.c.label)
    query = _ENTRIES.where(entries.c.id.in_(last.correlate(None)), entries.c.superseded)
    with database.reading() as connection:
        return list(map(EntryRecord._make, connection.execute(query)))


def replaced_house_bots(database: Database, event: int) -> list[str]:
    """List the labels of the bots, other than uploads, that have had several versions in it."""
    query = select(entries.c.label).filter_by(event_id=event, submission_id=None)
    query = query.group_by(entries.c.label).having(func.count() > 1).order_by(entries.c.label)
    with database.reading() as connection:
        return list(connection.scalars(query))


def latest_events(database: Database, kind: str, limit: int) -> list[int]:
    """List the numbers of the newest events of one kind."""
    query = select(events.c.id).filter_by(kind=kind).order_by(events.c.id.desc()).limit(limit)
    with database.reading() as connection:
        return list(connection.scalars(query))


def _enter(
    connection: Connection, event: int, entrants: Sequence[EntryRecord], tables: Iterable[Lineup]
) -> None:
    for entrant in entrants:
        connection.execute(
            entries.insert().values(
                event_id=event,
                label=entrant.label,
                bot_id=_bot_id(connection, entrant),
                launch=entrant.launch,
                superseded=False,
                submission_id=entrant.submission,
            )
        )
    current = select(entries).where(entries.c.event_id == event, ~entries.c.superseded)
    ids = {row.label: row.id for row in connection.execute(current)}
    rows = [{"event_id": event, "entry_ids": [ids[label] for label in table]} for table in tables]
    if rows:
        connection.execute(lineups.insert(), rows)


def _bot_id(connection: Connection, entrant: EntryRecord) -> int:
    known: int | None = connection.scalar(
        select(bots.c.id).where(bots.c.version == entrant.version)
    )
    row = bots.insert().values(
        version=entrant.version, source=entrant.source, options=entrant.options
    )
    return known or connection.execute(row.returning(bots.c.id)).scalar_one()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
