"""Teams, and the digests of the tokens that they and the organiser hold."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select

from storage.database import Database
from storage.events import now
from storage.schema import teams, tokens

# Every request looks a token up, and building the query takes longer than running it.
_TOKENS = (
    select(tokens.c.id, tokens.c.team_id, teams.c.name, tokens.c.created_at)
    .add_columns(teams.c.withdrawn_at.is_not(None))
    .outerjoin_from(tokens, teams)
    .where(tokens.c.revoked_at.is_(None))
    .order_by(tokens.c.id)
)
_BY_DIGEST = _TOKENS.where(tokens.c.digest == bindparam("digest"))


class TeamRecord(NamedTuple):
    id: int
    name: str
    created_at: datetime
    withdrawn_at: datetime | None


class TokenRecord(NamedTuple):
    id: int
    team: int | None  # None for the organiser's
    name: str | None  # the team's
    created_at: datetime
    withdrawn: bool  # whether the team is


def create_team(database: Database, name: str) -> TeamRecord | None:
    """Add a team, or return None if its name is taken, in upper or lower case."""
    with database.writing() as connection:
        if name.casefold() in map(str.casefold, connection.scalars(select(teams.c.name))):
            return None
        row = teams.insert().values(name=name, created_at=now()).returning(teams)
        return TeamRecord._make(connection.execute(row).one())


def read_teams(database: Database) -> list[TeamRecord]:
    with database.reading() as connection:
        return list(map(TeamRecord._make, connection.execute(select(teams).order_by("id"))))


def withdraw_team(database: Database, team: int, withdrawn: bool) -> None:
    with database.writing() as connection:
        row = teams.update().where(teams.c.id == team)
        connection.execute(row.values(withdrawn_at=now() if withdrawn else None))


def add_token(database: Database, team: int | None, digest: bytes) -> int:
    with database.writing() as connection:
        row = tokens.insert().values(team_id=team, digest=digest, created_at=now())
        number: int = connection.execute(row.returning(tokens.c.id)).scalar_one()
    return number


def revoke_token(database: Database, token: int) -> None:
    with database.writing() as connection:
        connection.execute(tokens.update().where(tokens.c.id == token).values(revoked_at=now()))


def read_tokens(database: Database) -> list[TokenRecord]:
    """Read the tokens that are not revoked."""
    with database.reading() as connection:
        return list(map(TokenRecord._make, connection.execute(_TOKENS)))


def find_token(database: Database, digest: bytes) -> TokenRecord | None:
    """Look up a token that is not revoked, whether or not its team is withdrawn."""
    with database.reading() as connection:
        found = connection.execute(_BY_DIGEST, {"digest": digest}).first()
    return TokenRecord._make(found) if found else None
