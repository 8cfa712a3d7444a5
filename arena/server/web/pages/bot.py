"""The list of bots, and each one's page."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena._support.kinds import LADDER, kind_of
from arena.analysis.reports.learning import learning_of
from arena.analysis.reports.report import LATEST_RUNS
from arena.server.season.figures import reviewed_among
from arena.server.season.reading import BotInEvent
from arena.server.season.refusals import NotFoundError
from arena.server.web.access import Site, Who
from arena.server.web.rendering import page, section
from storage.records import EventRecord

router = APIRouter(include_in_schema=False)


@router.get("/bots")
def bots_page(request: Request, site: Site, viewer: Who) -> HTMLResponse:
    bots = site.season.bots.opponents()
    seatable = {bot.name for bot in bots}
    others = [name for name in site.reader.other_bots(viewer) if name not in seatable]
    return page(request, "bots.html", bots=bots, others=others)


@router.get("/bots/{name:path}")
def bot_page(
    request: Request,
    site: Site,
    viewer: Who,
    name: str,
    tournament: int = 0,  # the one whose statistics are shown
) -> HTMLResponse:
    try:  # a person's game is in no list, so it shows only when it is asked for
        versions = site.reader.versions(viewer, name, also=tournament)
    except NotFoundError:
        versions = site.reader.versions(viewer, name)
    seatable = {bot.name: bot for bot in site.season.bots.opponents()}
    if not versions and name not in seatable:
        raise viewer.not_found(f"bot called {name[:100]!r}")
    played = {
        each.overview.id: each.overview
        for each in versions
        if each.counts and not each.overview.kind.has_learner
    }
    ladders = (overview for overview in played.values() if overview.kind is LADDER)
    chosen = played.get(tournament) or next(ladders, None) or next(iter(played.values()), None)
    candidates = [chosen, *played.values()] if chosen else []
    return page(
        request,
        "bot.html",
        label=name,
        bot=seatable.get(name),
        versions=versions,
        played=played,
        chosen=chosen,
        reviewed=reviewed_among(site.database, viewer, candidates, name),
        has_trained=bool(_runs_of(name, versions)),
    )


@router.get("/sections/learning", response_class=HTMLResponse)
def bot_learning_section(site: Site, viewer: Who, bot: str) -> str:
    if not (runs := _runs_of(bot, site.reader.versions(viewer, bot))):
        raise NotFoundError(f"No bot called {bot[:100]!r} has trained here.")
    return section("learning", games=learning_of(site.database, runs)["games"])


def _runs_of(name: str, versions: list[BotInEvent]) -> list[EventRecord]:
    """List the latest runs in which a bot was the learner, oldest first."""
    events = {each.overview.id: each.overview.event for each in reversed(versions)}
    runs = [event for event in events.values() if kind_of(event).has_learner]
    return [run for run in runs if run.settings["plan"]["bot"] == name][-LATEST_RUNS:]
