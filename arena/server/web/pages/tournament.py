"""An event's page. It comes at once, with whatever is slow left to `sections`."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from arena.server.season.challenges import result_of
from arena.server.season.visibility import is_challenger
from arena.server.web.access import Event, Site, Who
from arena.server.web.pages.drawing import standings_if_ready
from arena.server.web.rendering import page

router = APIRouter(include_in_schema=False)


@router.get("/tournaments/{tournament}")
async def tournament_page(
    request: Request, site: Site, viewer: Who, overview: Event
) -> HTMLResponse:
    if is_challenger(viewer, overview):
        result = await run_in_threadpool(result_of, site.database, overview)
        return page(request, "challenge.html", event=overview, result=result)
    ranked = overview.kind.is_ranked
    standings = await standings_if_ready(site.reader.leaderboard(overview)) if ranked else None
    return page(request, "tournament.html", event=overview, ranked=ranked, standings=standings)
