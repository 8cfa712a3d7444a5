"""The organiser's page for the roster."""

from collections import defaultdict

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.server.season.roster_file import MAX_BYTES
from arena.server.web.access import Organiser, Site
from arena.server.web.rendering import page
from storage.members import read_members
from storage.teams import read_teams

router = APIRouter(include_in_schema=False)


@router.get("/organiser/roster")
def roster_page(request: Request, site: Site, _: Organiser) -> HTMLResponse:
    members = defaultdict(list)
    for member in read_members(site.database):
        members[member.team].append(member)
    teams = read_teams(site.database)
    return page(request, "roster.html", teams=teams, members=members, most_bytes=MAX_BYTES)
