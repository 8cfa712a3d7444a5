"""Imported hands: storing those that are new, and reading an import's results."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, NamedTuple
from unicodedata import normalize

from sqlalchemy import Connection, select

from storage.bulk import execute_many
from storage.catalog import read_events
from storage.database import Database
from storage.hands import hands_by_id
from storage.matches import save_hands
from storage.records import HandRecord, MatchKey, MatchRecord, SeatTotals, StoredHand
from storage.schema import entries, events, imports, matches


class ImportedHand(NamedTuple):
    game: str
    labels: Sequence[str]  # by position
    hand: HandRecord
    details: dict[str, Any] | None
    fingerprint: bytes
    place: str


def unfinished_import(database: Database, settings: dict[str, Any]) -> int | None:
    """An import of the same files that was interrupted."""
    for event in read_events(database, "import"):
        if not event.finished and event.settings == settings:
            return event.id
    return None


def save_imported(
    database: Database, event: int | None, settings: dict[str, Any], batch: Sequence[ImportedHand]
) -> tuple[int | None, list[ImportedHand]]:
    """Returns the event and the hands that were new. With no event, the first of them makes one."""
    distinct: dict[bytes, ImportedHand] = {}  # a batch may span files that overlap
    for hand in batch:
        distinct.setdefault(hand.fingerprint, hand)
    stored = select(imports.c.fingerprint).where(imports.c.fingerprint.in_(distinct))
    with database.writing() as connection:
        known = set(connection.scalars(stored))
        new = [hand for hand in distinct.values() if hand.fingerprint not in known]
        for game, of_game in groupby(new, lambda hand: hand.game):
            event = event or _create_event(connection, game, settings)
            _save_match(connection, event, game, list(of_game))
    return event, new


def _create_event(connection: Connection, game: str, settings: dict[str, Any]) -> int:
    now = datetime.now(UTC).replace(tzinfo=None)
    row = events.insert().values(kind="import", game=game, settings=settings, started_at=now)
    event: int = connection.execute(row.returning(events.c.id)).scalar_one()
    return event


def _save_match(
    connection: Connection, event: int, game: str, batch: Sequence[ImportedHand]
) -> None:
    row = matches.insert().values(event_id=event, game=game, hand_count=len(batch))
    match = connection.execute(row.returning(matches.c.id)).scalar_one()
    entry_of = _entries(connection, event, [label for each in batch for label in each.labels])

    # `save_hands` finds a player by its seat in the match. Here players come and go, so each is
    # lent a seat of its own, and the real ones are put back afterwards.
    lent = {label: seat for seat, label in enumerate(entry_of)}
    players = [SeatTotals(entry, (), {}) for entry in entry_of.values()]
    records = [each.hand._replace(seats=[lent[name] for name in each.labels]) for each in batch]
    first = save_hands(
        connection, match, MatchRecord(MatchKey(0, 0, 0), game, players, records, (), ())
    )
    numbered = list(enumerate(batch, first))
    execute_many(
        connection,
        "UPDATE seats SET seat = ? WHERE hand_id = ? AND position = ?",
        [
            (seat, hand_id, position)
            for hand_id, each in numbered
            for position, seat in enumerate(each.hand.seats)
        ],
    )
    connection.execute(
        imports.insert(),
        [
            {
                "hand_id": hand_id,
                "fingerprint": each.fingerprint,
                "place": each.place,
                "details": each.details,
            }
            for hand_id, each in numbered
        ],
    )


def _entries(connection: Connection, event: int, labels: Sequence[str]) -> dict[str, int]:
    """Each label's entry, which is made if need be."""
    wanted = dict.fromkeys(labels)
    query = select(entries.c.label, entries.c.id).where(
        entries.c.event_id == event, entries.c.label.in_(wanted)
    )
    present = set(connection.scalars(query))
    if absent := [{"label": label} for label in wanted if label not in present]:
        connection.execute(entries.insert().values(event_id=event, superseded=False), absent)
    return {row.label: row.id for row in connection.execute(query)}


_LOOKALIKES = """
SELECT id FROM hands
WHERE match_id IN (
    SELECT id FROM matches
    WHERE first_deal <= :last AND first_deal + hand_count > :first AND EXISTS (
        SELECT 1 FROM match_seats JOIN entries ON entries.id = entry_id
        WHERE match_id = matches.id AND label IN (SELECT value FROM json_each(:labels))
    )
) AND deal || board || moves IN (SELECT value FROM json_each(:keys))
"""


def played_lookalikes(database: Database, batch: Sequence[ImportedHand]) -> Iterator[StoredHand]:
    """Hands that were played here with the same deal, board and moves as one in the batch."""
    deals = [each.hand.deal for each in batch if each.hand.deal is not None]
    labels = {label for each in batch for label in each.labels}
    values = {
        "first": min(deals, default=0),
        "last": max(deals, default=-1),
        # An import composes accents, which a label from a file's name may have apart.
        "labels": list(labels | {normalize("NFD", label) for label in labels}),
        "keys": [f"{each.hand.deal}{each.hand.board}{each.hand.moves}" for each in batch],
    }
    with database.browsing() as browser:
        ids = [hand for (hand,) in browser.fetch(_LOOKALIKES, **values)]
    return hands_by_id(database, ids)


_RESULTS = """
SELECT hands.id, entry_id, won * 1.0 / big_blind
FROM matches CROSS JOIN hands ON match_id = matches.id CROSS JOIN seats ON hand_id = hands.id
WHERE event_id = :event /* ORDER BY hands.id, position */
"""


def read_results(database: Database, event: int) -> Iterator[tuple[int, int, float]]:
    """A hand's id, an entry's id and the big blinds that it won, for every seat."""
    with database.browsing() as browser:
        yield from browser.stream(_RESULTS, event=event)
