"""Matches: each is written whole or not at all, with the totals that leaderboards read."""

from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from storage.bulk import insert_rows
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
_NEW = {x: bindparam(x, type_=matches.c[x].type) for x in ("event_id", "game", "hand_count", *_KEY)}
_IS_STORED = select(matches.c.id).filter_by(**{name: _NEW[name] for name in _KEY}).exists()
_ADD_MATCH = (
    matches.insert()
    .from_select([*_NEW], select(*_NEW.values()).where(~_IS_STORED))
    .returning(matches.c.id)
)
_ADD_TOTALS = match_seats.insert()
_LAST_HAND = select(func.max(hands.c.id))

_STAKES = ("stack", "blind", "ante")  # the same in every hand, outside freezeouts and imports


@retried
def save_match(database: Database, event: int, match: MatchRecord) -> None:
    """Store a match, unless it is stored already, as when two runs resume at once."""
    row = dict(zip(_NEW, (event, match.game.name, len(match.hands), *match.key), strict=True))
    database.migrate()
    with database.writing() as connection:
        if match.game != database.game_last_stored:
            ensure_game(connection, match.game)
        if not (match_id := connection.scalar(_ADD_MATCH, row)):
            return
        _save_totals(connection, match_id, match)
        entry_at = [totals.entry for totals in match.seats]
        entries = [entry_at[seat] for hand in match.hands for seat in hand.seats]
        _save_notes(connection, save_hands(connection, match_id, match.hands, entries), match)
    database.game_last_stored = match.game


def save_hands(
    connection: Connection, match_id: int, records: Sequence[HandRecord], entries: Sequence[int]
) -> int:
    """Store hands under consecutive ids, and return the first.

    `entries` has the entry of each player, in order of hand and then position. No database checks
    what these rows refer to, so pass only ids that this transaction has stored or read.
    """
    first: int = (connection.scalar(_LAST_HAND) or 0) + 1
    if not records:
        return first
    ids = range(first, first + len(records))
    fields = dict(zip(HandRecord._fields, zip(*records, strict=True), strict=True))
    of_hands = {"id": ids, "match_id": [match_id] * len(ids)}
    insert_rows(connection, hands, of_hands | {name: fields[name] for name in HAND_COLUMNS})
    players = [*map(len, fields["seats"])]
    by_hand = {column: fields[field] for column, field in SEAT_COLUMNS.items()}
    by_hand["position"] = tuple(map(range, players))
    repeating = {}
    if all(by_hand[name].count(by_hand[name][0]) == len(ids) for name in _STAKES):
        repeating = {name: by_hand.pop(name)[0] for name in ("position", *_STAKES)}
    of_seats = {
        "hand_id": concatenated(map(repeat, ids, players)),
        "entry_id": entries,
        **{column: concatenated(values) for column, values in by_hand.items()},
    }
    insert_rows(connection, seats, of_seats, repeating)
    return first


def _save_totals(connection: Connection, match_id: int, match: MatchRecord) -> None:
    rows = [
        {
            "match_id": match_id,
            "seat": seat,
            "entry_id": totals.entry,
            "won": sum(totals.won),
            "place": totals.place,
            "forfeit": totals.forfeit,
            "fault_counts": totals.faults,
            "deal_totals": pack_totals(totals.won),
            "luck_terms": totals.luck_terms,
        }
        for seat, totals in enumerate(match.seats)
    ]
    connection.execute(_ADD_TOTALS, rows)
    for seat in match.batched:
        connection.execute(batched_seats.insert().values(match_id=match_id, seat=seat))


def _save_notes(connection: Connection, first: int, match: MatchRecord) -> None:
    """Store the bots' faults, output and notes. `first` is the id of the match's first hand."""
    of_faults: dict[str, list[Any]] = {
        "hand_id": [first + note.hand for note in match.faults],
        "position": [note.position for note in match.faults],
        "kind": [note.kind for note in match.faults],
        "detail": [note.text for note in match.faults],
    }
    insert_rows(connection, faults, of_faults)
    of_outputs: dict[str, list[Any]] = {
        "hand_id": [first + note.hand for note in match.outputs],
        "position": [note.position for note in match.outputs],
        "text": [note.text for note in match.outputs],
    }
    insert_rows(connection, outputs, of_outputs)
    if match.notes:
        rows = [
            {"hand_id": first + hand, "position": position, "move": move, **note._asdict()}
            for hand, (position, move, note) in match.notes
        ]
        connection.execute(notes.insert(), rows)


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
