"""What a server's pages list: events, a bot's entries, and the matches that a team sat in."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Text, func, select, type_coerce

from storage.database import Database
from storage.records import unpack_totals
from storage.schema import (
    bots,
    entries,
    events,
    hands,
    match_seats,
    matches,
    outputs,
    seats,
    submissions,
)

# A launch starts with its kind. Were that to change, every bot would be taken for a stranger.
_IS_BUNDLED = func.coalesce(type_coerce(entries.c.launch, Text), "").like('{"kind": "bundled"%')
_STRANGERS = select(entries).where(entries.c.event_id == events.c.id, ~_IS_BUNDLED)
_EVENTS = (
    select(events.c.id, events.c.kind, events.c.started_at)
    .add_columns(events.c.published_at.is_not(None), ~_STRANGERS.exists())
    .order_by(events.c.id.desc())
)
_LISTED_EVENTS = _EVENTS.where(events.c.kind.not_in(["play", "grading", "challenge"]))


class EventRow(NamedTuple):
    id: int
    kind: str
    started_at: datetime
    published: bool
    only_bundled: bool  # whether everyone in it is one of the arena's own bots


class Appearance(NamedTuple):
    """One version of a bot in one event."""

    event: int
    version: str | None
    superseded: bool
    hands: int
    won: float  # chips


class SeatedMatch(NamedTuple):
    id: int
    lineup: int
    first_deal: int


def list_events(database: Database, number: int | None = None) -> list[EventRow]:
    """List events, the newest first. Sessions, gradings and challenges come only by number."""
    query = _LISTED_EVENTS if number is None else _EVENTS.where(events.c.id == number)
    with database.reading() as connection:
        return list(map(EventRow._make, connection.execute(query)))


def progress_by_table(database: Database, event: int) -> dict[int | None, tuple[int, int]]:
    """Count each table's stored matches and hands. An import's are at no table."""
    query = (
        select(matches.c.lineup_id, func.count(), func.sum(matches.c.hand_count))
        .where(matches.c.event_id == event)
        .group_by(matches.c.lineup_id)
    )
    with database.reading() as connection:
        return {table: (played, dealt) for table, played, dealt in connection.execute(query)}


def appearances_of(database: Database, label: str) -> list[Appearance]:
    """List every entry under this label, the newest first. An import's have no totals."""
    has_place = match_seats.c.place.is_not(None)
    totals = (
        select(entries.c.id, entries.c.event_id, bots.c.version, entries.c.superseded)
        .add_columns(func.coalesce(func.sum(matches.c.hand_count).filter(~has_place), 0))
        .add_columns(func.coalesce(func.sum(match_seats.c.won), 0), func.count(match_seats.c.place))
        .select_from(entries.outerjoin(bots).outerjoin(match_seats).outerjoin(matches))
        .where(entries.c.label == label)
        .group_by(entries.c.id, bots.c.version)
        .order_by(entries.c.id.desc())
    )
    # A freezeout goes on without those who are out, so there only a seat's own results count.
    freezeouts = (
        select(entries.c.id, match_seats.c.deal_totals)
        .join_from(entries, match_seats)
        .where(entries.c.label == label, has_place)
    )
    in_freezeouts: Counter[int] = Counter()
    with database.reading() as connection:
        rows = connection.execute(totals).all()
        if any(places for *_, places in rows):
            for entry, results in connection.execute(freezeouts):
                in_freezeouts[entry] += len(unpack_totals(results))
    return [
        Appearance(event, version, superseded, dealt + in_freezeouts[entry], won)
        for entry, event, version, superseded, dealt, won, _ in rows
    ]


def table_sizes(database: Database, event: int) -> list[int]:
    """List each number of players that a hand of this event had. It reads all of the hands."""
    players = select(func.max(seats.c.position) + 1).where(seats.c.hand_id == hands.c.id)
    query = (
        select(players.scalar_subquery())
        .select_from(matches.join(hands))
        .where(matches.c.event_id == event)
        .distinct()
    )
    with database.reading() as connection:
        return list(connection.scalars(query))


def matches_of_team(database: Database, event: int, team: int) -> list[SeatedMatch]:
    """List a team's matches in the order in which they were stored."""
    query = (
        select(matches.c.id, matches.c.lineup_id, matches.c.first_deal)
        .select_from(matches.join(match_seats).join(entries).join(submissions))
        .where(matches.c.event_id == event, submissions.c.team_id == team)
        .distinct()
        .order_by(matches.c.id)
    )
    with database.reading() as connection:
        return list(map(SeatedMatch._make, connection.execute(query)))


def match_of_hand(database: Database, hand: int) -> int | None:
    with database.reading() as connection:
        match: int | None = connection.scalar(select(hands.c.match_id).where(hands.c.id == hand))
    return match


def hands_with_output(
    database: Database, label: str, among: Collection[int], limit: int
) -> list[int]:
    """The latest, of these matches, in which a bot printed something."""
    same_seat = (seats.c.hand_id == outputs.c.hand_id) & (seats.c.position == outputs.c.position)
    query = (
        select(hands.c.id)
        .select_from(hands.join(outputs).join(seats, same_seat).join(entries))
        .where(hands.c.match_id.in_(among), entries.c.label == label)
        .distinct()
        .order_by(hands.c.id.desc())
        .limit(limit)
    )
    with database.reading() as connection:
        return list(connection.scalars(query))
