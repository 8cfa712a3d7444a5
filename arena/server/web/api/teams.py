"""Teams and their tokens. All of this is for the organiser."""

from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import BaseModel, Field

from arena.server.season import teams
from arena.server.web.access import Id, Organiser, Site
from arena.server.web.models import Asked, Page, Paging, Time
from storage.teams import TeamRecord, TokenRecord, read_teams, read_tokens, withdraw_team

router = APIRouter(prefix="/teams", tags=["Teams"])


class Token(BaseModel):
    id: int
    created_at: Time


class Team(BaseModel):
    id: int
    name: str
    withdrawn: bool
    tokens: list[Token] = Field(description="Those that are not revoked.")

    @classmethod
    def of(cls, team: TeamRecord, tokens: Sequence[TokenRecord]) -> "Team":
        own = [Token(id=x.id, created_at=x.created_at) for x in tokens if x.team == team.id]
        return cls(id=team.id, name=team.name, withdrawn=bool(team.withdrawn_at), tokens=own)


class CreatedTeam(Team):
    token: str = Field(description="It is shown this once.")


class IssuedToken(BaseModel):
    id: int
    token: str = Field(description="It is shown this once.")


class NewTeam(Asked):
    name: str


class TeamChange(Asked):
    withdrawn: bool


@router.get("")
def list_teams(site: Site, _: Organiser, paging: Paging) -> Page[Team]:
    """The oldest first."""
    some, next_page = paging.part_of(read_teams(site.database))
    tokens = read_tokens(site.database)
    return Page(items=[Team.of(team, tokens) for team in some], next_page=next_page)


@router.post("", status_code=201)
def create_team(site: Site, _: Organiser, new: NewTeam) -> CreatedTeam:
    """Create a team, with its first token. Its name is its bot's label, and cannot change."""
    team = teams.create_team(site.database, new.name, site.season.bots.house)
    token = teams.issue_token(site.database, team.id).token
    return CreatedTeam(**dict(Team.of(team, read_tokens(site.database))), token=token)


@router.patch("/{team}")
def change_team(site: Site, _: Organiser, team: Id, change: TeamChange) -> Team:
    """Withdraw a team, or let it back. While it is withdrawn, its tokens do not work.

    Its bot leaves the ladder and whatever is still running, and comes back with its results.
    """
    withdraw_team(site.database, team, change.withdrawn)
    return Team.of(teams.find_team(site.database, team), read_tokens(site.database))


@router.post("/{team}/tokens", status_code=201)
def issue_token(site: Site, _: Organiser, team: Id) -> IssuedToken:
    """Give a team another token."""
    issued = teams.issue_token(site.database, teams.find_team(site.database, team).id)
    return IssuedToken(**issued._asdict())


@router.delete("/{team}/tokens/{token}", status_code=204)
def revoke_token(site: Site, _: Organiser, team: Id, token: Id) -> None:
    """It stops working at once, in browsers too."""
    teams.revoke_token(site.database, team, token)
