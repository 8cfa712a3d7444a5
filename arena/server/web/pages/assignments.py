"""An assignment's page, which differs for the organiser, a team and the public, and its form."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.games import GAMES
from arena.options.grading import HANDS
from arena.server.season import marks
from arena.server.season.assignments import options_of
from arena.server.season.deadlines import zone_names
from arena.server.season.ladder import latest_ladder
from arena.server.season.seatable import Opponent
from arena.server.web.access import OfAssignment, Organiser, Server, Site, Who
from arena.server.web.pages.listing import PageNumber
from arena.server.web.pages.team import entrants_page
from arena.server.web.rendering import page
from storage.assignments import AssignmentRecord, read_assignments

router = APIRouter(prefix="/assignments", include_in_schema=False)


@router.get("/new")
def new_assignment_page(request: Request, site: Site, _: Organiser) -> HTMLResponse:
    latest = [*read_assignments(site.database).values()][-1]
    zone = latest.time_zone if latest.is_set_up else ""  # which the browser then fills in
    return _form(request, site, AssignmentRecord(0, "", {}, has_ladder=False, time_zone=zone))


@router.get("/{assignment}/settings")
def settings_page(request: Request, site: Site, _: Organiser, record: OfAssignment) -> HTMLResponse:
    return _form(request, site, record)


@router.get("/{assignment}")
def assignment_page(
    request: Request, site: Site, viewer: Who, record: OfAssignment, at: PageNumber = 1
) -> HTMLResponse:
    if not viewer.is_organiser:
        return entrants_page(request, site, viewer, record, at)
    standings = marks.standings(site.database, record)
    ladder = latest_ladder(site.database, record.id)
    return page(
        request,
        "assignment.html",
        assignment=record,
        settings=site.season.settings(record.id),
        standings=standings,
        members=marks.by_member(site.database, standings),
        ladder=site.reader.overview(viewer, ladder.event) if ladder else None,
    )


def _form(request: Request, site: Server, assignment: AssignmentRecord) -> HTMLResponse:
    house = {bot.name: bot for bot in site.season.bots.opponents() if not bot.is_team}
    for bot, _ in assignment.baselines:  # to leave one out would have every team marked again
        missing = "This baseline is missing. Name its file when you start the server."
        house.setdefault(
            bot, Opponent(bot, [site.season.settings(assignment.id).game], missing, False)
        )
    return page(
        request,
        "assignment-form.html",
        assignment=assignment,
        options=options_of(site.season, assignment) if assignment.id else {},
        games=GAMES.playable(),
        bots=house.values(),
        zones=zone_names(),
        hands=HANDS,
    )
