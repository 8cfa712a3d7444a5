"""An assignment's challenges: a team makes its own here, and the organiser sets the limit."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.server.season import challenges
from arena.server.web.access import OfAssignment, SignedIn, Site
from arena.server.web.api.challenges import Challenge
from arena.server.web.pages.listing import EVENTS_A_PAGE, PageNumber
from arena.server.web.rendering import page
from storage.challenges import read_challenge_limit, read_challenges

router = APIRouter(include_in_schema=False)


@router.get("/assignments/{assignment}/challenges")
def challenges_page(
    request: Request, site: Site, viewer: SignedIn, assignment: OfAssignment, at: PageNumber = 1
) -> HTMLResponse:
    database, team, game = site.database, viewer.name, site.season.settings(assignment.id).game
    part = (EVENTS_A_PAGE + 1, EVENTS_A_PAGE * (at - 1), assignment.id)
    records, limit = read_challenges(database, team, *part), read_challenge_limit(database)
    bots = site.season.bots.opponents(assignment.id) if team else []
    return page(
        request,
        "challenges.html",
        assignment=assignment,
        game=game,
        limit=limit,
        refusal=team and challenges.why_not(site.season, assignment.id, team),
        left=team and challenges.left_today(database, team, limit),
        opponents=[bot for bot in bots if game in bot.games and bot.name != team],
        challenges=[Challenge.of(site, viewer, each) for each in records[:EVENTS_A_PAGE]],
        at=at,
        has_more=len(records) > EVENTS_A_PAGE,
    )
