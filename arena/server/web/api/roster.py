"""The roster, and the members that it names. Only their team and the organiser see those."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from arena.server.season import roster, roster_file
from arena.server.web.access import Organiser, SignedIn, Site
from arena.server.web.bodies import FILE_AS_BODY, body_of
from arena.server.web.models import Page, Paging
from storage.members import read_members

router = APIRouter(tags=["Teams"])


class Member(BaseModel):
    id: str = Field(description="As in the roster, such as a student number.")
    team: int
    name: str
    email: str


class ImportedRoster(BaseModel):
    teams: int = Field(description="In the file.")
    members: int = Field(description="In the file.")
    new_teams: list[str]
    changes: list[str] = Field(description="What else has changed, in sentences.")
    tokens: str | None = Field(description="CSV with a row for each member. It is given this once.")


@router.post("/roster", openapi_extra=FILE_AS_BODY)
async def import_roster(
    request: Request,
    site: Site,
    _: Organiser,
    new_tokens: Annotated[bool, Query(description="Give the old teams in it one too.")] = False,
) -> ImportedRoster:
    """Import CSV with the columns team, id, name and email, all or nothing. For the organiser.

    Each team in the file gets exactly the members in it. Other teams stay as they are.
    """
    content = await body_of(request, roster_file.check_size)
    imported = await run_in_threadpool(roster.import_roster, site.season, content, new_tokens)
    return ImportedRoster(**imported._asdict())


@router.get("/members")
def list_members(site: Site, viewer: SignedIn, paging: Paging) -> Page[Member]:
    """Your team's, or for the organiser everyone."""
    some, next_page = paging.part_of(read_members(site.database, viewer.team))
    return Page(items=[Member(**member._asdict()) for member in some], next_page=next_page)
