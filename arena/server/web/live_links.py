"""The link by which a person, signed in or not, opens the hands that they played at a table.

It holds a random key whose digest is stored with the session, so it outlasts the table and the
server. It shows what the person saw at the table, and no more.
"""

import hashlib
import secrets

from arena.human.person import YOU
from arena.server.season import visibility
from arena.server.season.refusals import NotFoundError
from storage.catalog import read_event
from storage.database import Database
from storage.filters import HandFilter
from storage.hands import HandNotes, hands_by_id, read_hands, read_notes
from storage.records import EventRecord, StoredHand


def new_key() -> str:
    return secrets.token_urlsafe(16)


def lock_for(key: str) -> dict[str, str]:
    """What to store with a session's settings, so that this key opens its hands."""
    return {"key_digest": hashlib.sha256(key.encode(errors="replace")).hexdigest()}


def hands_url(session: int, key: str) -> str:
    return f"/play/{session}?key={key}"


def session_hands(
    database: Database, session: int, key: str
) -> tuple[EventRecord, list[StoredHand]]:
    """The session that the key opens, and its hands in the order of play."""
    event = _unlocked(database, session, key)
    no_notes = HandNotes(event.kind, None, [], [])
    hands = read_hands(database, HandFilter(event=session))
    return event, [visibility.from_own_seat(stored, no_notes, YOU.label)[0] for stored in hands]


def session_hand(database: Database, number: int, key: str) -> tuple[StoredHand, HandNotes]:
    """One hand of the session that the key opens."""
    for stored in hands_by_id(database, [number]):
        _unlocked(database, stored.event, key)
        return visibility.from_own_seat(stored, read_notes(database, number), YOU.label)
    raise _wrong_link()


def _unlocked(database: Database, session: int, key: str) -> EventRecord:
    event = read_event(database, session)
    if not event or not lock_for(key).items() <= event.settings.items():
        raise _wrong_link()
    return event


def _wrong_link() -> NotFoundError:
    return NotFoundError("This link opens no hands here. Check that you have the whole of it.")
