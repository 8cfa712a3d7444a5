"""Who played: the bots of each event, and the version and team in each seat of a hand."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select

from storage.database import Database
from storage.schema import bots, entries, events, seats, submissions


class Occupant(NamedTuple):
    hand: int
    position: int
    label: str
    version: str | None  # an imported player has none
    superseded: bool
    submission: int | None
    team: int | None


_OCCUPANTS = (
    select(seats.c.hand_id, seats.c.position, entries.c.label, bots.c.version)
    .add_columns(entries.c.superseded, submissions.c.id, submissions.c.team_id)
    .select_from(seats.join(entries).outerjoin(bots).outerjoin(submissions))
    .where(seats.c.hand_id.in_(bindparam("hands", expanding=True)))
    .order_by(seats.c.hand_id, seats.c.position)
)


def read_occupants(database: Database, hands: Collection[int]) -> list[Occupant]:
    with database.reading() as connection:
        return list(map(Occupant._make, connection.execute(_OCCUPANTS, {"hands": [*hands]}).all()))


def bots_by_event(database: Database) -> list[tuple[int, str]]:
    """List each event's number with each bot's label. Imports and sessions hold people."""
    query = select(events.c.id, entries.c.label).join_from(entries, events).distinct()
    with database.reading() as connection:
        return list(
            connection.execute(query.where(events.c.kind.not_in(["import", "play"]))).tuples()
        )
