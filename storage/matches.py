"""Matches: each is written whole or not at all, with the totals that leaderboards read."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter

from sqlalchemy import Connection, func, select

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
    pack_totals,
    unpack_totals,
)
from storage.schema import batched_seats, faults, hands, match_seats, matches, notes, outputs, seats


@retried
def save_match(database: Database, event: int, match: MatchRecord) -> None:
    """Store a match, unless it is stored already, as when two runs resume at once."""
    lineup, first_deal, rotation = match.key
    identity = {"lineup_id": lineup, "first_deal": first_deal, "rotation": rotation}
    database.migrate()
    with database.writing() as connection:
        if connection.scalar(select(matches.c.id).filter_by(**identity)):
            return
        ensure_game(connection, match.game)
        row = matches.insert().values(
            event_id=event, game=match.game.name, hand_count=len(match.hands), **identity
        )
        match_id = connection.execute(row.returning(matches.c.id)).scalar_one()
        connection.execute(
            match_seats.insert(),
            [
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
            ],
        )
        for seat in match.batched:
            connection.execute(batched_seats.insert().values(match_id=match_id, seat=seat))
        entry_at = [totals.entry for totals in match.seats]
        entries = [entry_at[seat] for hand in match.hands for seat in hand.seats]
        first = save_hands(connection, match_id, match.hands, entries)
        insert_rows(
            connection,
            faults,
            {
                "hand_id": [first + note.hand for note in match.faults],
                "position": [note.position for note in match.faults],
                "kind": [note.kind for note in match.faults],
                "detail": [note.text for note in match.faults],
            },
        )
        insert_rows(
            connection,
            outputs,
            {
                "hand_id": [first + note.hand for note in match.outputs],
                "position": [note.position for note in match.outputs],
                "text": [note.text for note in match.outputs],
            },
        )
        if match.notes:
            rows = [
                {"hand_id": first + hand, "position": position, "move": move, **note._asdict()}
                for hand, (position, move, note) in match.notes
            ]
            connection.execute(notes.insert(), rows)


def save_hands(
    connection: Connection, match_id: int, records: Sequence[HandRecord], entries: Iterable[int]
) -> int:
    """Store hands under consecutive ids, and return the first.

    `entries` has the entry of each player, in order of hand and then position.
    """
    first = (connection.scalar(select(func.max(hands.c.id))) or 0) + 1
    ids = range(first, first + len(records))
    of_hands: dict[str, Iterable[object]] = {"id": ids, "match_id": [match_id] * len(ids)}
    of_hands |= {name: map(attrgetter(name), records) for name in HAND_COLUMNS}
    insert_rows(connection, hands, of_hands)
    of_seats: dict[str, Iterable[object]] = {
        "hand_id": [number for number, hand in enumerate(records, first) for _ in hand.seats],
        "position": chain.from_iterable(map(range, map(len, map(attrgetter("seats"), records)))),
        "entry_id": entries,
    }
    for column, field in SEAT_COLUMNS.items():
        of_seats[column] = chain.from_iterable(map(attrgetter(field), records))
    insert_rows(connection, seats, of_seats)
    return first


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
