"""Signing in, and a team's own page."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.server.season.own_hands import own_hands
from arena.server.season.refusals import NotFoundError
from arena.server.season.warnings import upload_warnings
from arena.server.web.access import Event, OwnTeam, Site, Who
from arena.server.web.api.season import season_for
from arena.server.web.pages.listing import PageNumber
from arena.server.web.rendering import page
from storage.jobs import read_jobs
from storage.submissions import current_submissions, read_submissions

router = APIRouter(include_in_schema=False)

UPLOADS_A_PAGE = 10


@router.get("/sign-in")
async def sign_in_page(request: Request, viewer: Who) -> HTMLResponse:
    return page(request, "sign-in.html")


@router.get("/team")
def team_page(request: Request, site: Site, viewer: Who, at: PageNumber = 1) -> HTMLResponse:
    """Anyone but a team is told how to compete."""
    season, settings = season_for(site, viewer), site.season.settings()
    if viewer.team is None:
        return page(request, "compete.html", season=season, settings=settings)
    skipped = UPLOADS_A_PAGE * (at - 1)
    uploads = read_submissions(site.database, viewer.team, UPLOADS_A_PAGE + 1, skipped)
    current = next((x for x in current_submissions(site.database) if x.team == viewer.team), None)
    jobs = read_jobs(site.database).values()
    finals = [job.event for job in jobs if job.is_final and not job.cancelled]
    ladder = site.reader.overview(viewer, season.ladder) if season.ladder else None
    final = site.reader.overview(viewer, finals[-1]) if finals else None
    return page(
        request,
        "team.html",
        season=season,
        settings=settings,
        uploads=uploads[:UPLOADS_A_PAGE],
        at=at,
        has_more=len(uploads) > UPLOADS_A_PAGE,
        current=current,
        warnings=upload_warnings(site.database, current) if current else [],
        ladder=ladder,
        entered=[x for x in (final, ladder) if x and viewer.name in x.entries.values()],
    )


@router.get("/sections/tournaments/{tournament}/own-hands")
def own_hands_section(
    request: Request, site: Site, viewer: Who, _: OwnTeam, overview: Event
) -> HTMLResponse:
    if viewer.name not in overview.entries.values():
        raise NotFoundError(f"Your bot is not in {overview.title}.")
    own = own_hands(site.database, site.reader, viewer, overview)
    return page(request, "own-hands.html", own=own, event=overview)
