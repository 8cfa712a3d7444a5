"""Reading stored hands whole."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from storage.backend import Browser
from storage.conditions import Conditions
from storage.database import Database
from storage.filters import HandFilter
from storage.games import games_in
from storage.records import (
    HAND_COLUMNS,
    SEAT_COLUMNS,
    GameRecord,
    HandRecord,
    MoveNote,
    Note,
    StoredHand,
)
from storage.sifting import sifted

UNKNOWN_STACK = 10**17  # what is stored when an imported hand does not say

_OF_HAND = ("hands.id", "matches.event_id", "game", "rotation", "details", *HAND_COLUMNS)
_FIELDS = (*HAND_COLUMNS, *SEAT_COLUMNS.values())
_HANDS = f"""
SELECT {", ".join(_OF_HAND)}, label, {", ".join(SEAT_COLUMNS)}
FROM hands
{{join}} matches ON matches.id = hands.match_id
LEFT JOIN imports ON imports.hand_id = hands.id
{{join}} seats ON seats.hand_id = hands.id
{{join}} entries ON entries.id = seats.entry_id
WHERE {{condition}} ORDER BY hands.id, position
"""


class HandNotes(NamedTuple):
    """What is stored about a hand besides its play."""

    event_kind: str
    place: str | None  # in the file that it was imported from
    faults: list[tuple[int, str, str]]  # position, kind, detail
    outputs: list[tuple[int, str]]  # position, text
    dealer: str | None = None  # in blackjack
    on_moves: Sequence[MoveNote] = ()


def read_hands(database: Database, where: HandFilter) -> Iterator[StoredHand]:
    """Stream hands in the order of the schedule, however many workers played them."""
    sql = Conditions(where, database.dialect)
    listing = (
        f"SELECT id, game FROM matches WHERE {sql.on_matches()}"
        " ORDER BY event_id, first_deal NULLS FIRST, lineup_id NULLS FIRST, rotation, id"
    )
    with database.browsing() as browser:
        games = games_in(browser)
        for match, game in browser.fetch(listing, **sql.values):
            own, within = frozenset([match]), f"hands.match_id = {match:d}"
            narrowed = sifted(browser, where._replace(game=game, matches=own), within)
            sql = Conditions(narrowed, browser.dialect)
            yield from _read(browser, games, f"{within} AND {sql.on_hands()}", sql.values)


def hands_by_id(database: Database, ids: Iterable[int]) -> Iterator[StoredHand]:
    """Read the hands that have these ids, in order of id."""
    condition = f"hands.id {database.dialect.among.format('$ids')}"
    with database.browsing() as browser:
        yield from _read(browser, games_in(browser), condition, {"ids": list(ids)})


def read_notes(database: Database, hand_id: int) -> HandNotes:
    origin = (
        "SELECT kind, place, settings FROM hands JOIN matches ON matches.id = match_id"
        " JOIN events ON events.id = event_id LEFT JOIN imports ON hand_id = hands.id"
        " WHERE hands.id = $hand"
    )
    faults = (
        "SELECT position, kind, detail FROM faults WHERE hand_id = $hand"
        f" ORDER BY {database.dialect.row_id}"
    )
    outputs = "SELECT position, text FROM outputs WHERE hand_id = $hand ORDER BY position"
    on_moves = (
        "SELECT position, move, text, input_tokens, output_tokens FROM notes"
        " WHERE hand_id = $hand ORDER BY move"
    )
    has_notes = database.has_reached("0005")
    with database.browsing() as browser:
        noted = browser.fetch(on_moves, hand=hand_id) if has_notes else []
        ((kind, place, settings),) = browser.fetch(origin, hand=hand_id)
        return HandNotes(
            kind,
            place,
            browser.fetch(faults, hand=hand_id),
            browser.fetch(outputs, hand=hand_id),
            json.loads(settings).get("dealer"),
            [MoveNote(position, move, Note(*note)) for position, move, *note in noted],
        )


def _read(
    browser: Browser, games: Mapping[str, GameRecord], condition: str, values: dict[str, Any]
) -> Iterator[StoredHand]:
    """Gather the hands that meet a condition from their rows, of which each seat has one."""
    rows = browser.stream(_HANDS.format(join=browser.dialect.join, condition=condition), **values)
    split = len(_OF_HAND)
    for of_hand, seats in groupby(rows, lambda row: row[:split]):
        hand_id, event, game, rotation, details, *summary = of_hand
        labels, *by_position = zip(*(row[split:] for row in seats), strict=True)
        fields = dict(zip(_FIELDS, summary + by_position, strict=True))
        fields["showdown"], fields["all_in"] = bool(fields["showdown"]), bool(fields["all_in"])
        hand, details = HandRecord(**fields), details and json.loads(details)
        yield StoredHand(hand_id, event, games[game], rotation, labels, hand, details)
