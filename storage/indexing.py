"""What the server's index of hands reads, besides their batches."""

from typing import NamedTuple

from storage.backend import Browser
from storage.batches import joined
from storage.conditions import Conditions, all_of
from storage.database import Database
from storage.filters import HandFilter
from storage.spans import Span


class StoredMatch(NamedTuple):
    id: int
    event: int
    game: str
    hands: int


def read_matches(database: Database, where: HandFilter) -> list[StoredMatch]:
    """List the matches that may hold such hands, in order of id."""
    sql = Conditions(where, database.dialect)
    columns = "id, event_id, game, hand_count"
    query = f"SELECT {columns} FROM matches WHERE {sql.on_matches()} ORDER BY id"
    with database.browsing() as browser:
        return list(map(StoredMatch._make, browser.fetch(query, **sql.values)))


def entries_called(
    database: Database, event: int | None, label: str | None, version: str | None = None
) -> list[int]:
    """List an event's entries that the filters `bot` and `version` mean."""
    sql = Conditions(HandFilter(bot=label, version=version), database.dialect)
    entries = f"SELECT id AS entry_id FROM entries WHERE event_id = {sql.value(event)}"
    query = f"SELECT entry_id FROM ({entries}) AS seats WHERE {all_of(sql.seat_terms())}"
    with database.browsing() as browser:
        return [entry for (entry,) in browser.fetch(query, **sql.values)]


def read_endings(browser: Browser, span: Span, streets: tuple[str, ...]) -> dict[str, str]:
    """Read each hand's `match_id`, `all_in` and index in `streets`, as columns like a `Batch`'s."""
    names = {f"street_{index}": name for index, name in enumerate(streets)}
    cases = " ".join(f"WHEN ${name} THEN {index}" for index, name in enumerate(names))
    columns = {
        "match_id": "match_id",
        "all_in": "CAST(all_in AS INTEGER)",
        "street": f"CASE street {cases} END",
    }
    rows = f"hands WHERE id BETWEEN {span.first:d} AND {span.last:d}"
    return joined(browser, columns, rows, "id", **names)
