"""The organiser's page."""

from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from arena._support.kinds import SESSION
from arena.games import GAMES
from arena.server.season.contests import FREEZEOUTS, HANDS
from arena.server.web.access import Organiser, Site
from arena.server.web.api.season import season_for
from arena.server.web.pages.listing import Events, course_for, events_on
from arena.server.web.rendering import page
from storage.events import latest_events
from storage.records import FIRST_ASSIGNMENT
from storage.submissions import current_submissions, read_submissions
from storage.teams import read_teams, read_tokens

router = APIRouter(include_in_schema=False)

LATEST_UPLOADS = LATEST_SESSIONS = 10


@router.get("/organiser")
def organiser_page(
    request: Request, site: Site, viewer: Organiser, events: Annotated[Events, Depends(events_on)]
) -> HTMLResponse:
    tokens = defaultdict(list)
    for token in read_tokens(site.database):
        tokens[token.team].append(token)
    current, course = current_submissions(site.database, None), course_for(site, viewer)
    assignments = [each.assignment.id for each in course] or [FIRST_ASSIGNMENT]
    return page(
        request,
        "organiser.html",
        season=season_for(site, viewer),
        teams=read_teams(site.database),
        tokens=tokens,
        course=course,
        current={upload.team: upload for upload in current},
        counting={upload.id for upload in current},
        uploads=read_submissions(site.database, None, LATEST_UPLOADS),
        events=events,
        sessions=latest_events(site.database, SESSION.family, LATEST_SESSIONS),
        bots={number: site.season.bots.opponents(number) for number in assignments},
        games=GAMES.playable(),
        usual=site.season.settings(),
        hands=HANDS,
        freezeouts=FREEZEOUTS,
    )
