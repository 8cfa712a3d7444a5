"""What a database holds, for checking what a user asked for. This needs no SQLAlchemy."""

import json

from storage.database import Database
from storage.filters import NO_VERSION
from storage.outages import retried
from storage.records import EventRecord


def read_events(database: Database, kind: str | None = None) -> list[EventRecord]:
    """Read the events, or those of one kind, oldest first."""
    return _events(database, "$wanted IS NULL OR kind = $wanted", kind)


def read_event(database: Database, number: int) -> EventRecord | None:
    return (
        next(iter(_events(database, "id = $wanted", number)), None) if 0 < number < 2**31 else None
    )


@retried
def _events(database: Database, condition: str, wanted: object) -> list[EventRecord]:
    query = (
        "SELECT id, kind, game, settings, finished_at, published_at FROM events"
        f" WHERE {condition} ORDER BY id"
    )
    with database.browsing() as browser:
        rows = browser.fetch(query, wanted=wanted)
        return [
            EventRecord(event, kind, game, json.loads(settings), bool(finished), bool(published))
            for event, kind, game, settings, finished, published in rows
        ]


def read_labels(database: Database, event: int | None) -> set[str]:
    """The names of those who were entered in one event, or in any."""
    query = "SELECT label FROM entries WHERE $event IS NULL OR event_id = $event"
    with database.browsing() as browser:
        return {label for (label,) in browser.fetch(query, event=event)}


def read_versions(database: Database, event: int | None, label: str | None) -> set[str]:
    """The versions that were entered in one event or any, under one label or any."""
    query = (
        f"SELECT coalesce(version, '{NO_VERSION}') FROM entries LEFT JOIN bots ON bots.id = bot_id"
        " WHERE ($event IS NULL OR event_id = $event) AND ($label IS NULL OR label = $label)"
    )
    with database.browsing() as browser:
        return {version for (version,) in browser.fetch(query, event=event, label=label)}
