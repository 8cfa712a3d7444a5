"""What judges made of stored hands. Each version of a judge reviews a seat in a hand once."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from storage.conditions import Conditions
from storage.database import Database
from storage.filters import HandFilter
from storage.outages import retried
from storage.records import MatchKey
from storage.sifting import sifted

SINCE = "0003"  # the revision that added the table

_REVIEWED = """
FROM reviews {join} hands ON hands.id = reviews.hand_id
{join} seats ON seats.hand_id = reviews.hand_id AND seats.position = reviews.position
"""


class ReviewRecord(NamedTuple):
    hand_id: int
    position: int
    judge_version: str
    judge: str
    cost_bb: float
    moves: list[Any]
    charts: bytes


class ReviewedSeat(NamedTuple):
    """A review without its charts, and a little of its hand."""

    hand_id: int
    position: int
    event: int
    deal: int | None
    cards: str
    board: str
    has_fault: bool
    moves: list[Any]


class ReviewedPlayer(NamedTuple):
    event: int
    label: str
    game: str
    reviews: int


@retried
def save_reviews(database: Database, records: Sequence[ReviewRecord]) -> None:
    """Store reviews, except any that are stored already, as when two commands run at once."""
    from sqlalchemy import select

    from storage.schema import reviews

    if not records:
        return
    database.migrate()
    ids = [record.hand_id for record in records]
    keys = select(*reviews.primary_key).where(reviews.c.hand_id.between(min(ids), max(ids)))
    with database.writing() as connection:
        stored = set(map(tuple, connection.execute(keys)))
        if rows := [record._asdict() for record in records if record[:3] not in stored]:
            connection.execute(reviews.insert(), rows)


def reviews_of_hand(database: Database, hand_id: int) -> list[ReviewRecord]:
    """Read a hand's reviews, by every judge and of every seat."""
    if not database.has_reached(SINCE):
        return []
    query = f"SELECT {', '.join(ReviewRecord._fields)} FROM reviews WHERE hand_id = $hand"
    with database.browsing() as browser:
        rows = browser.fetch(f"{query} ORDER BY position, judge, judge_version", hand=hand_id)
    return [ReviewRecord._make((*row[:-2], json.loads(row[-2]), bytes(row[-1]))) for row in rows]


def judges_of(database: Database, where: HandFilter) -> dict[str, str]:
    """Name the judges of these seats by their versions. The one that judged most is first."""
    if not database.has_reached(SINCE):
        return {}
    sql = _conditions(database, where)
    query = (
        f"SELECT judge_version, min(judge) {_REVIEWED.format(join=database.dialect.join)}"
        f" WHERE {sql.on_seats()} GROUP BY judge_version ORDER BY count(*) DESC, judge_version"
    )
    with database.browsing() as browser:
        return dict(browser.fetch(query, **sql.values))


def count_reviewed(database: Database, where: HandFilter) -> list[ReviewedPlayer]:
    """List the players that have reviews: the latest event first, and then those with most."""
    if not database.has_reached(SINCE):
        return []
    sql, join = _conditions(database, where), database.dialect.join
    query = f"""
        SELECT matches.event_id, entries.label, matches.game, count(*)
        {_REVIEWED.format(join=join)} {join} matches ON matches.id = hands.match_id
        {join} entries ON entries.id = seats.entry_id
        WHERE {sql.on_seats()} GROUP BY 1, 2, 3 ORDER BY 1 DESC, 4 DESC, 2, 3
    """
    with database.browsing() as browser:
        return [*map(ReviewedPlayer._make, browser.fetch(query, **sql.values))]


def reviewed_seats(database: Database, where: HandFilter, version: str) -> Iterator[ReviewedSeat]:
    """Stream one judge's reviews of these seats, in order of id. The filter names its game."""
    if not database.has_reached(SINCE):
        return
    sql, join = _conditions(database, where), database.dialect.join
    query = f"""
        SELECT hands.id, seats.position, matches.event_id, hands.deal, seats.cards, hands.board,
            EXISTS (SELECT 1 FROM faults WHERE hand_id = hands.id AND position = seats.position),
            reviews.moves
        {_REVIEWED.format(join=join)} {join} matches ON matches.id = hands.match_id
        WHERE judge_version = {sql.value(version)} AND {sql.on_seats()}
        ORDER BY reviews.hand_id, reviews.position
    """
    with database.browsing() as browser:
        for *fields, moves in browser.stream(query, **sql.values):
            yield ReviewedSeat._make((*fields, json.loads(moves)))


def count_seats(database: Database, where: HandFilter) -> dict[str, int]:
    """Count the seats that a filter means, by their labels. The filter names its game."""
    sql, join = _conditions(database, where), database.dialect.join
    query = (
        f"SELECT entries.label, count(*) FROM hands {join} seats ON seats.hand_id = hands.id"
        f" {join} entries ON entries.id = seats.entry_id WHERE {sql.on_seats()} GROUP BY 1"
    )
    with database.browsing() as browser:
        return dict(browser.fetch(query, **sql.values))


def seats_to_review(
    database: Database, where: HandFilter, version: str, limit: int
) -> dict[tuple[int, int], bool]:
    """Say of the first few seats, by hand and position, whether this judge has reviewed each."""
    sql, is_done = _conditions(database, where), "FALSE"
    if database.has_reached(SINCE):
        is_done = (
            "EXISTS (SELECT 1 FROM reviews WHERE reviews.hand_id = seats.hand_id"
            f" AND reviews.position = seats.position AND judge_version = {sql.value(version)})"
        )
    query = (
        f"SELECT seats.hand_id, seats.position, {is_done}"
        f" FROM hands {database.dialect.join} seats ON seats.hand_id = hands.id"
        f" WHERE {sql.on_seats()} ORDER BY 1, 2 LIMIT {sql.value(limit)}"
    )
    with database.browsing() as browser:
        return {row[:2]: bool(row[2]) for row in browser.stream(query, **sql.values)}


@retried
def first_hand_of(database: Database, key: MatchKey) -> int:
    """Find the id of a stored match's first hand. The others follow it."""
    query = (
        "SELECT min(id) FROM hands WHERE match_id = (SELECT id FROM matches"
        " WHERE lineup_id = $table AND first_deal = $first_deal AND rotation = $rotation)"
    )
    with database.browsing() as browser:
        return int(browser.fetch(query, **key._asdict())[0][0])


def _conditions(database: Database, where: HandFilter) -> Conditions:
    with database.browsing() as browser:
        return Conditions(sifted(browser, where, "TRUE"), database.dialect)
