"""Matches: each is written whole or not at all, with the totals that leaderboards read."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, groupby, repeat
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from storage.bulk import Columns, Rows, insert_rows
from storage.database import Database
from storage.describing import ensure_game
from storage.outages import retried
from storage.records import (
    HAND_COLUMNS,
    SEAT_COLUMNS,
    HandRecord,
    MatchKey,
    MatchRecord,
    SeatTotals,
    concatenated,
    pack_totals,
    unpack_totals,
)
from storage.schema import batched_seats, faults, hands, match_seats, matches, notes, outputs, seats

# Building a statement takes longer than running it, so those of every match are built once.
_KEY = ("lineup_id", "first_deal", "rotation")
_ALREADY_STORED = select(*matches.c[_KEY]).where(
    matches.c.lineup_id.in_(bindparam("tables")), matches.c.first_deal.in_(bindparam("deals"))
)
_ADD_MATCHES = matches.insert().returning(matches.c.id, *matches.c[_KEY])
_LAST_HAND = select(func.max(hands.c.id))

_STAKES = ("stack", "blind", "ante")  # the same in every hand, outside freezeouts and imports


class MatchHands(NamedTuple):
    """A match's hands. No database checks the ids here, so the transaction must have seen them."""

    match_id: int
    records: Sequence[HandRecord]
    entries: Sequence[int]  # of each player, in order of hand and then position


@retried
def save_matches(database: Database, event: int, *played: MatchRecord) -> None:
    """Store matches of one game in one transaction, which costs far less than one for each.

    Any that is stored already, as when two runs resume at once, is passed over.
    """
    game = played[0].game
    database.migrate()
    with database.writing() as connection:
        if game != database.game_last_stored:
            ensure_game(connection, game)
        new = _add_matches(connection, event, played)
        insert_rows(connection, match_seats, (_totals_of(*each) for each in new.items()))
        firsts = save_hands(connection, [_hands_of(*each) for each in new.items()])
        for (match_id, match), first in zip(new.items(), firsts, strict=True):
            _save_notes(connection, match_id, first, match)
    database.game_last_stored = game


def save_hands(connection: Connection, of_matches: Sequence[MatchHands]) -> list[int]:
    """Store hands under consecutive ids, and return the first id of each match."""
    start = (connection.scalar(_LAST_HAND) or 0) + 1
    firsts = [*accumulate((len(match.records) for match in of_matches), initial=start)][:-1]
    numbered = [
        (first, match, dict(zip(HandRecord._fields, zip(*match.records, strict=True), strict=True)))
        for first, match in zip(firsts, of_matches, strict=True)
        if match.records
    ]
    insert_rows(connection, hands, (_hand_rows(*each) for each in numbered))
    insert_rows(connection, seats, (_seat_rows(*each) for each in numbered))
    return firsts


def _add_matches(
    connection: Connection, event: int, played: Sequence[MatchRecord]
) -> dict[int, MatchRecord]:
    """Give a row to each match that has none yet, and return those matches in order of id."""
    new = {match.key: match for match in played}
    near = {"tables": [*{x.table for x in new}], "deals": [*{x.first_deal for x in new}]}
    for key in connection.execute(_ALREADY_STORED, near):
        new.pop(MatchKey(*key), None)
    rows = [
        {"event_id": event, "game": match.game.name, "hand_count": len(match.hands)}
        | dict(zip(_KEY, key, strict=True))
        for key, match in new.items()
    ]
    added = sorted(connection.execute(_ADD_MATCHES, rows)) if rows else []
    return {match_id: new[MatchKey(*key)] for match_id, *key in added}


def _totals_of(match_id: int, match: MatchRecord) -> Rows:
    totals = match.seats
    columns: dict[str, Sequence[Any]] = {
        "match_id": [match_id] * len(totals),
        "seat": range(len(totals)),
        "entry_id": [seat.entry for seat in totals],
        "won": [sum(seat.won) for seat in totals],
        "place": [seat.place for seat in totals],
        "forfeit": [seat.forfeit for seat in totals],
        "fault_counts": [json.dumps(seat.faults) for seat in totals],
        "deal_totals": [pack_totals(seat.won) for seat in totals],
        "luck_terms": [seat.luck_terms for seat in totals],
    }
    return Rows(columns)


def _hands_of(match_id: int, match: MatchRecord) -> MatchHands:
    entry_at = [totals.entry for totals in match.seats]
    entries = [entry_at[seat] for hand in match.hands for seat in hand.seats]
    return MatchHands(match_id, match.hands, entries)


def _hand_rows(first: int, match: MatchHands, fields: Columns) -> Rows:
    ids = range(first, first + len(match.records))
    columns = {name: fields[name] for name in HAND_COLUMNS}
    return Rows({"id": ids, "match_id": [match.match_id] * len(ids), **columns})


def _seat_rows(first: int, match: MatchHands, fields: Columns) -> Rows:
    by_hand = {column: fields[field] for column, field in SEAT_COLUMNS.items()}
    players = [*map(len, by_hand["seat"])]
    repeating = {}
    if all(by_hand[name].count(by_hand[name][0]) == len(players) for name in _STAKES):
        repeating = {"position": range(players[0])} | {x: by_hand.pop(x)[0] for x in _STAKES}
    else:
        by_hand["position"] = [*map(range, players)]
    columns = {
        "hand_id": concatenated(map(repeat, count(first), players)),
        "entry_id": match.entries,
        **{column: concatenated(values) for column, values in by_hand.items()},
    }
    return Rows(columns, repeating)


def _save_notes(connection: Connection, match_id: int, first: int, match: MatchRecord) -> None:
    """Store what few matches have, such as faults. `first` is the id of the match's first hand."""
    of_faults: dict[str, list[Any]] = {
        "hand_id": [first + note.hand for note in match.faults],
        "position": [note.position for note in match.faults],
        "kind": [note.kind for note in match.faults],
        "detail": [note.text for note in match.faults],
    }
    insert_rows(connection, faults, [Rows(of_faults)])
    of_outputs: dict[str, list[Any]] = {
        "hand_id": [first + note.hand for note in match.outputs],
        "position": [note.position for note in match.outputs],
        "text": [note.text for note in match.outputs],
    }
    insert_rows(connection, outputs, [Rows(of_outputs)])
    if match.notes:
        rows = [
            {"hand_id": first + hand, "position": position, "move": move, **note._asdict()}
            for hand, (position, move, note) in match.notes
        ]
        connection.execute(notes.insert(), rows)
    for seat in match.batched:
        connection.execute(batched_seats.insert().values(match_id=match_id, seat=seat))


@retried
def played_matches(database: Database, event: int) -> dict[MatchKey, int]:
    """Each stored match, with its number of hands."""
    query = select(matches).where(matches.c.event_id == event)
    with database.reading() as connection:
        return {
            MatchKey(row.lineup_id, row.first_deal, row.rotation): row.hand_count
            for row in connection.execute(query)
        }


@retried
def forfeits(database: Database, event: int, kind: str) -> list[int]:
    """List an entry's id once for each match that it forfeited through this kind of fault."""
    query = select(match_seats.c.entry_id).join(matches).where(matches.c.event_id == event)
    with database.reading() as connection:
        return list(connection.scalars(query.where(match_seats.c.forfeit == kind)))


def read_totals(database: Database, event: int) -> Iterator[tuple[MatchKey, list[SeatTotals]]]:
    """Stream totals by first deal, then table, whatever order they were played in."""
    key = (matches.c.lineup_id, matches.c.first_deal, matches.c.rotation)
    query = (
        select(*key, match_seats)
        .join_from(matches, match_seats)
        .where(matches.c.event_id == event)
        .order_by(key[1], key[0], key[2], matches.c.id, match_seats.c.seat)
        .execution_options(yield_per=100)
    )
    with database.reading() as connection:
        for match, rows in groupby(connection.execute(query), lambda row: MatchKey(*row[:3])):
            yield (
                match,
                [
                    SeatTotals(
                        row.entry_id,
                        unpack_totals(row.deal_totals),
                        row.fault_counts,
                        row.forfeit,
                        row.place,
                        row.luck_terms,
                    )
                    for row in rows
                ],
            )
