"""The season at a glance."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from arena.analysis.reports.wording import terms_of
from arena.server.season.assignments import course_of
from arena.server.season.overview import Overview
from arena.server.season.teams import Viewer
from arena.server.web.access import Server, Site, Who, find_overview
from arena.server.web.pages.drawing import standings_if_ready
from arena.server.web.pages.listing import PageNumber, course_for, events_on
from arena.server.web.rendering import page
from storage.jobs import read_jobs

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home_page(request: Request, site: Site, viewer: Who, at: PageNumber = 1) -> HTMLResponse:
    events = await events_on(site, viewer, at)
    featured = await _featured(site, viewer) if at == 1 else []
    boards = [(each, await standings_if_ready(site.reader.leaderboard(each))) for each in featured]
    terms = [terms_of(each.event.game) for each in featured]
    units = {each.rate_unit: each.unit for each in terms}
    is_a_course = bool(course_of(site.database))  # quicker than a turn in a thread
    course = await run_in_threadpool(course_for, site, viewer) if is_a_course else []
    return page(request, "home.html", events=events, boards=boards, units=units, course=course)


async def _featured(site: Server, viewer: Viewer) -> list[Overview]:
    """Choose the latest ladder and any final since, or else the newest event that is ranked.

    One that is cancelled or has failed has no result, and is passed over.
    """
    jobs = read_jobs(site.database)
    stopped = {number for number, job in jobs.items() if job.cancelled or job.error}
    ladder = max((number for number, job in jobs.items() if job.is_ladder), default=0)
    finals = [x for x in jobs.keys() - stopped if jobs[x].is_final and x > ladder]
    if numbers := [x for x in (max(finals, default=0), ladder) if x and x not in stopped]:
        return [await find_overview(site, viewer, number) for number in numbers]
    for number in site.reader.events(viewer):
        if (
            number not in stopped
            and (event := await find_overview(site, viewer, number)).kind.is_ranked
        ):
            return [event]
    return []
