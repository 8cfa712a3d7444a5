"""The match that a hand was played in, with all that is needed to play it again."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import select

from storage.database import Database
from storage.records import EntryRecord, MatchKey
from storage.schema import (
    batched_seats,
    bots,
    entries,
    faults,
    hands,
    lineups,
    match_seats,
    matches,
    seats,
)

Faults = dict[tuple[int, int], list[tuple[str, str]]]  # kinds and details, by hand and seat


class StoredMatch(NamedTuple):
    key: MatchKey
    entries: list[EntryRecord]  # by seat
    batched: list[int]  # the seats that were asked in batches
    lineup: list[int]  # the table's entries, in the order in which they were first seated
    hands: list[int]
    faults: Faults


def read_match(database: Database, hand: int, whole_event: bool = False) -> StoredMatch:
    """Read the match of a hand that was played here, or all its event's as if they were one."""
    found = select(matches, lineups.c.entry_ids).select_from(hands.join(matches).join(lineups))
    seated = (
        select(entries.c.label, bots.c.version, bots.c.source, bots.c.options, entries.c.launch)
        .add_columns(entries.c.submission_id, entries.c.id)
        .select_from(match_seats.join(entries).join(bots))
        .order_by(match_seats.c.seat)
    )
    has_batches = database.has_reached("0004")
    with database.reading() as connection:
        match = connection.execute(found.where(hands.c.id == hand)).one()
        players = connection.execute(seated.where(match_seats.c.match_id == match.id)).all()
        within = matches.c.event_id == match.event_id if whole_event else matches.c.id == match.id
        ids = select(hands.c.id).join(matches).where(within)
        charged: Faults = defaultdict(list)
        its_seat = (seats.c.hand_id == faults.c.hand_id) & (seats.c.position == faults.c.position)
        of_match = select(faults, seats.c.seat).where(faults.c.hand_id.in_(ids), its_seat)
        for row in connection.execute(of_match):
            charged[row.hand_id, row.seat].append((row.kind, row.detail))
        batched = select(batched_seats.c.seat).filter_by(match_id=match.id)
        return StoredMatch(
            MatchKey(match.lineup_id, 0 if whole_event else match.first_deal, match.rotation),
            list(map(EntryRecord._make, players)),
            list(connection.scalars(batched)) if has_batches else [],
            match.entry_ids,
            sorted(connection.scalars(ids)),
            dict(charged),
        )
