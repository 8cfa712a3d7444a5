"""Signing in, and a team's own page."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.server.season.assignments import course_of
from arena.server.season.marks import faults_behind, practice_marks, standings
from arena.server.season.own_hands import own_hands
from arena.server.season.refusals import NotFoundError
from arena.server.season.teams import Viewer
from arena.server.season.warnings import upload_warnings
from arena.server.web.access import Event, OwnTeam, Server, Site, Who
from arena.server.web.api.season import season_for
from arena.server.web.pages.listing import PageNumber, course_for
from arena.server.web.rendering import page
from storage.assignments import AssignmentRecord
from storage.jobs import read_jobs
from storage.members import read_members
from storage.submissions import read_submission, read_submissions

router = APIRouter(include_in_schema=False)

UPLOADS_A_PAGE = 10


@router.get("/sign-in")
async def sign_in_page(request: Request, viewer: Who) -> HTMLResponse:
    return page(request, "sign-in.html")


@router.get("/team")
def team_page(request: Request, site: Site, viewer: Who, at: PageNumber = 1) -> HTMLResponse:
    """A course lists its assignments here, and a plain season shows its only one."""
    if not (course := course_for(site, viewer)):
        return entrants_page(request, site, viewer, AssignmentRecord(), at)
    template = "assignments.html" if viewer.team else "compete.html"
    members = read_members(site.database, viewer.team) if viewer.team else []
    told = {"season": season_for(site, viewer), "course": course, "members": members}
    return page(request, template, 200, assignment=None, **told)


def entrants_page(
    request: Request, site: Server, viewer: Viewer, assignment: AssignmentRecord, at: int
) -> HTMLResponse:
    """Show a team its uploads, marks and hands in an assignment, and anyone else how to compete."""
    database, number = site.database, assignment.id
    common = {"season": season_for(site, viewer), "settings": site.season.settings(number)}
    common |= {"assignment": assignment, "is_course": bool(course_of(database))}
    if viewer.team is None:
        return page(request, "compete.html", 200, course=[], **common)
    skipped = UPLOADS_A_PAGE * (at - 1)
    uploads = read_submissions(database, viewer.team, UPLOADS_A_PAGE + 1, skipped, number)
    (standing,) = standings(database, assignment, viewer.team)
    current = read_submission(database, standing.upload.id) if standing.upload else None
    jobs = [job for job in read_jobs(database).values() if job.assignment == number]
    finals = [job.event for job in jobs if job.is_final and not job.cancelled]
    ladders = [job.event for job in jobs if job.is_ladder]
    ladder = site.reader.overview(viewer, ladders[-1]) if ladders else None
    final = site.reader.overview(viewer, finals[-1]) if finals else None
    return page(
        request,
        "team.html",
        200,
        **common,
        members=read_members(database, viewer.team),
        standing=standing,
        faults=faults_behind(database, standing),
        practice=practice_marks(database, uploads),
        uploads=uploads[:UPLOADS_A_PAGE],
        at=at,
        has_more=len(uploads) > UPLOADS_A_PAGE,
        current=current,
        warnings=upload_warnings(database, current) if current else [],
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
