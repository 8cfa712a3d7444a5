"""The people in each team, as a roster names them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from storage.database import Database
from storage.events import now
from storage.schema import members, teams, tokens


class MemberRecord(NamedTuple):
    id: str  # the school's own, such as a student number
    team: int
    name: str
    email: str


def read_members(database: Database, team: int | None = None) -> list[MemberRecord]:
    """Read one team's members, or everyone, by team and then by name."""
    query = select(members).order_by(members.c.team_id, members.c.name, members.c.id)
    with database.reading() as connection:
        rows = connection.execute(query if team is None else query.filter_by(team_id=team))
        return list(map(MemberRecord._make, rows))


# These share their caller's transaction, so that a roster is stored whole or not at all.


def add_teams(connection: Connection, names: Sequence[str]) -> dict[str, int]:
    """Add teams whose names are free, and return the number of each."""
    row = teams.insert().values(created_at=now()).returning(teams.c.id)
    return {name: connection.execute(row.values(name=name)).scalar_one() for name in names}


def add_tokens(connection: Connection, digests: Mapping[int, bytes]) -> None:
    """Give each of these teams a token."""
    for team, digest in digests.items():
        connection.execute(tokens.insert().values(team_id=team, digest=digest, created_at=now()))


def replace_members(
    connection: Connection, leaving: Collection[str], staying: Sequence[MemberRecord]
) -> None:
    """Remove the members with the ids in `leaving`, and store the others as they are given."""
    ids = [*leaving, *(member.id for member in staying)]
    connection.execute(members.delete().where(members.c.id.in_(ids)))
    if staying:
        rows = [dict(zip(members.c.keys(), member, strict=True)) for member in staying]
        connection.execute(members.insert(), rows)
