"""Imported hands: storing those that are new, and reading an import's results."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, NamedTuple
from unicodedata import normalize

from sqlalchemy import Connection, select

from storage.catalog import read_events
from storage.conditions import in_big_blinds
from storage.database import Database
from storage.describing import ensure_game
from storage.hands import hands_by_id
from storage.matches import MatchHands, save_hands
from storage.records import GameRecord, HandRecord, StoredHand
from storage.schema import entries, events, imports, matches


class ImportedHand(NamedTuple):
    game: GameRecord
    labels: Sequence[str]  # by position
    hand: HandRecord
    details: dict[str, Any] | None
    fingerprint: bytes
    place: str


def unfinished_import(database: Database, settings: dict[str, Any]) -> int | None:
    """Find an import of the same files that was interrupted."""
    for event in read_events(database, "import"):
        if not event.finished and event.settings == settings:
            return event.id
    return None


def save_imported(
    database: Database, event: int | None, settings: dict[str, Any], batch: Sequence[ImportedHand]
) -> tuple[int | None, list[ImportedHand]]:
    """Store a batch, making an event if need be, and return the event and the new hands."""
    distinct: dict[bytes, ImportedHand] = {}  # a batch may span files that overlap
    for hand in batch:
        distinct.setdefault(hand.fingerprint, hand)
    stored = select(imports.c.fingerprint).where(imports.c.fingerprint.in_(distinct))
    with database.writing() as connection:
        known = set(connection.scalars(stored))
        new = [hand for hand in distinct.values() if hand.fingerprint not in known]
        for game, of_game in groupby(new, lambda hand: hand.game):
            ensure_game(connection, game)
            event = event or _create_event(connection, game.name, settings)
            _save_match(connection, event, game.name, list(of_game))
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
    labels = [label for each in batch for label in each.labels]
    entry_of = _entries(connection, event, labels)
    records = [each.hand for each in batch]
    played = MatchHands(match, records, [entry_of[label] for label in labels])
    (first,) = save_hands(connection, [played])
    connection.execute(
        imports.insert(),
        [
            {
                "hand_id": hand_id,
                "fingerprint": each.fingerprint,
                "place": each.place,
                "details": each.details,
            }
            for hand_id, each in enumerate(batch, first)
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
    WHERE first_deal <= $last AND first_deal + hand_count > $first AND EXISTS (
        SELECT 1 FROM match_seats JOIN entries ON entries.id = entry_id
        WHERE match_id = matches.id AND label {labels}
    )
) AND deal || board || moves {keys}
"""


def played_lookalikes(database: Database, batch: Sequence[ImportedHand]) -> Iterator[StoredHand]:
    """Yield hands played here with the same deal, board and moves as one in the batch."""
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
        among = browser.dialect.among.format
        query = _LOOKALIKES.format(labels=among("$labels"), keys=among("$keys"))
        ids = [hand for (hand,) in browser.fetch(query, **values)]
    return hands_by_id(database, ids)


def read_results(database: Database, event: int) -> Iterator[tuple[int, int, float]]:
    """Yield a hand's id, an entry's id and the big blinds that it won, for every seat."""
    sql = database.dialect
    query = f"""
        SELECT hands.id, entry_id, {in_big_blinds("won")}
        FROM matches {sql.join} hands ON match_id = matches.id
        {sql.join} seats ON hand_id = hands.id
        WHERE event_id = $event {sql.in_key_order.format("hands.id, position")}
    """
    with database.browsing() as browser:
        yield from browser.stream(query, event=event)
