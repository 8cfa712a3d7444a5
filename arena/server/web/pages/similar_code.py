"""The organiser's pages of similar code."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from arena.analysis.similarity import MAX_CODE
from arena.server.season import archives, similar_code
from arena.server.web.access import Id, OfAssignment, Organiser, Site, ready
from arena.server.web.rendering import page
from storage.starters import read_starter

router = APIRouter(include_in_schema=False)

_PAGE = "/assignments/{assignment}/similar-code"


@router.get(_PAGE)
def similar_code_page(
    request: Request, site: Site, _: Organiser, assignment: OfAssignment
) -> HTMLResponse:
    starter = read_starter(site.database, assignment.id)
    told = {"starter": starter and starter.filename, "most_bytes": archives.MAX_UPLOAD}
    return page(request, "similar-code.html", 200, assignment=assignment, **told)


@router.get(f"/sections{_PAGE}")
async def findings_section(
    request: Request, site: Site, _: Organiser, assignment: OfAssignment
) -> HTMLResponse:
    asking = (site.database, site.reader, assignment.id)
    found = await ready(await run_in_threadpool(similar_code.findings_for, *asking))
    return page(request, "similar-pairs.html", assignment=assignment, found=found, most=MAX_CODE)


@router.get(_PAGE + "/{first}/{second}")
async def side_by_side_page(
    request: Request, site: Site, _: Organiser, assignment: OfAssignment, first: Id, second: Id
) -> HTMLResponse:
    asking = (site.database, site.reader, assignment.id, first, second)
    sides = await ready(await run_in_threadpool(similar_code.side_by_side, *asking))
    shown = {"assignment": assignment, "sides": sides}
    return await run_in_threadpool(lambda: page(request, "side-by-side.html", 200, **shown))
