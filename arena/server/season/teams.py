"""Teams, their tokens, and who is asking."""

import hashlib
import secrets
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from arena.errors import ArenaError
from arena.human.person import YOU
from arena.plugins.syntax import check_label
from arena.server.season.refusals import (
    HiddenError,
    NotFoundError,
    NotNowError,
    UnknownTokenError,
    WithdrawnError,
)
from storage import teams
from storage.database import Database
from storage.teams import TeamRecord

MAX_TEAMS = 200


class Viewer(NamedTuple):
    role: Literal["public", "team", "organiser"] = "public"
    team: int | None = None
    name: str | None = None  # the team's, which is also its bot's label

    @property
    def is_organiser(self) -> bool:
        return self.role == "organiser"

    def not_found(self, what: str) -> NotFoundError:
        """Refuse something that is missing or hidden, without telling a stranger which."""
        if self.is_organiser:
            return NotFoundError(f"There is no {what}.")
        return HiddenError(
            f"You can see no {what}. If it is there but not published, "
            "signing in as the organiser shows it."
        )


class Token(NamedTuple):
    id: int
    token: str


def viewer_of(database: Database, token: str) -> Viewer:
    if not (found := teams.find_token(database, digest_of(token.strip()))):
        raise UnknownTokenError("This token is wrong, or has been revoked.")
    if found.withdrawn:
        raise WithdrawnError(
            f"{found.name} has been withdrawn from the season. Only the organiser can let it back."
        )
    return Viewer("team", found.team, found.name) if found.team else Viewer("organiser")


def issue_token(database: Database, team: int | None) -> Token:
    """Make a team's token, or the organiser's. Only its hash is kept, so it is shown this once."""
    token = new_token("team" if team else "organiser")
    return Token(teams.add_token(database, team, digest_of(token)), token)


def new_token(role: Literal["team", "organiser"]) -> str:
    return f"{role}-{secrets.token_hex(20)}"


def organiser_token(database: Database, renew: bool) -> str | None:
    """Make the organiser a token, if there is none yet or the old one is to be revoked."""
    old = [token.id for token in teams.read_tokens(database) if token.team is None]
    if old and not renew:
        return None
    for number in old:
        teams.revoke_token(database, number)
    return issue_token(database, None).token


def revoke_token(database: Database, team: int, token: int) -> None:
    if (team, token) not in {(each.team, each.id) for each in teams.read_tokens(database)}:
        raise NotFoundError(f"Team {team} has no token {token}.")
    teams.revoke_token(database, token)


def create_team(database: Database, typed: str, house_bots: Iterable[str]) -> TeamRecord:
    name = check_name(typed, house_bots)
    check_room(teams.read_teams(database), 1)
    if not (team := teams.create_team(database, name)):
        raise NotNowError(f"There is a team called {name!r} already.")
    return team


def check_name(typed: str, house_bots: Iterable[str]) -> str:
    """Tidy a new team's name, or refuse it."""
    name = check_label(unicodedata.normalize("NFC", " ".join(typed.split())), "a team's name")
    if not name.strip("."):  # in an address, a browser takes it for a step up
        raise ArenaError("A team's name needs a printable character besides dots.")
    if name.casefold() in map(str.casefold, (YOU.label, *house_bots)):
        raise NotNowError(f"The name {name!r} is a bot's. Choose another.")
    return name


def check_room(known: Iterable[TeamRecord], more: int) -> None:
    if more and sum(not team.withdrawn_at for team in known) + more > MAX_TEAMS:
        raise NotNowError(f"A season takes at most {MAX_TEAMS} teams.")


def find_team(database: Database, number: int) -> TeamRecord:
    for team in teams.read_teams(database):
        if team.id == number:
            return team
    raise NotFoundError(f"There is no team {number}.")


def digest_of(token: str) -> bytes:
    """Hash a token. It is 160 random bits, so neither a salt nor a slow hash would add anything."""
    return hashlib.sha256(token.encode(errors="replace")).digest()
