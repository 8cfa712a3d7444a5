"""Playing statistics that were counted once, with a stamp that says what they were counted from."""

import json
from typing import Any

from storage.database import Database

SINCE = "0008"  # the revision that added the table
LOCK_WAIT = 1  # seconds, since a reader is waiting and the styles can be counted again


def read_kept_stats(database: Database, event: int, stamp: str) -> list[Any] | None:
    """Read the styles that were saved with this stamp, if any were."""
    if not database.has_reached(SINCE):
        return None
    query = "SELECT styles FROM kept_stats WHERE event_id = $event AND stamp = $stamp"
    with database.browsing() as browser:
        rows = browser.fetch(query, event=event, stamp=stamp)
    return json.loads(rows[0][0]) if rows else None


def save_stats(database: Database, event: int, stamp: str, styles: list[Any]) -> None:
    """Replace an event's styles. An older database is left as it is: a reader migrates none."""
    from storage.schema import kept_stats  # with SQLAlchemy, which reading does without

    if database.has_reached(SINCE):
        row = {"event_id": event, "stamp": stamp, "styles": styles}
        with database.writing(LOCK_WAIT) as connection:
            connection.execute(kept_stats.delete().filter_by(event_id=event))
            connection.execute(kept_stats.insert().values(row))
