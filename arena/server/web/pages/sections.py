"""The slow sections of an event, which pages fetch once they are on the screen."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from arena.analysis.reports.learning import learning_of
from arena.analysis.reports.tuning import tuning_of
from arena.analysis.reports.wording import terms_of
from arena.server.season import figures
from arena.server.season.refusals import NotFoundError
from arena.server.season.visibility import sees_everything
from arena.server.web.access import Event, Site, Who, ready
from arena.server.web.pages import drawing
from arena.server.web.pages.drawing import drawn
from arena.server.web.rendering import section

router = APIRouter(
    prefix="/sections/tournaments/{tournament}",
    include_in_schema=False,
    default_response_class=HTMLResponse,
)


@router.get("/crosstable")
async def crosstable_section(site: Site, overview: Event) -> str:
    return await drawn(drawing.crosstable, site.reader.leaderboard(overview))


@router.get("/winnings")
async def winnings_section(site: Site, viewer: Who, overview: Event) -> str:
    board = site.reader.leaderboard(overview)
    return await drawn(drawing.winnings, board, figures.curves_for(site.reader, viewer, overview))


@router.get("/styles")
async def styles_section(site: Site, viewer: Who, overview: Event) -> str:
    return await drawn(drawing.styles, site.reader.styles(viewer, overview), overview.id)


@router.get("/profile")
async def profile_section(site: Site, viewer: Who, overview: Event, bot: str) -> str:
    """A team gets its own from the hands that it may see, once there are any."""
    if bot == viewer.name and not sees_everything(viewer, overview):
        asking = (site.database, site.reader, viewer, overview)
        own = await run_in_threadpool(figures.own_styles_for, *asking)
        if await ready(own):
            return await drawn(drawing.own_profile, own)
    styles = site.reader.styles(viewer, overview)
    return await drawn(drawing.profile, styles, bot, sees_everything(viewer, overview))


@router.get("/leaks")
async def leaks_section(site: Site, viewer: Who, overview: Event, bot: str) -> str:
    asking = (site.database, site.reader, viewer, overview)
    reviews = await ready(await run_in_threadpool(figures.reviews_for, *asking, bot))
    return section("leaks", reviews=[review for review in reviews if review.bot == bot])


@router.get("/faults")
async def faults_section(site: Site, viewer: Who, overview: Event) -> str:
    if not sees_everything(viewer, overview):
        return await drawn(drawing.fault_counts, site.reader.leaderboard(overview))
    groups = await ready(figures.faults_for(site.reader, viewer, overview))
    return section("faults", groups=groups, banked=terms_of(overview.event.game).banked)


@router.get("/biggest-hands")
async def biggest_hands_section(site: Site, viewer: Who, overview: Event) -> str:
    hands = await ready(figures.biggest_hands_for(site.reader, viewer, overview))
    return section("biggest_hands", hands=hands) if hands else section("nothing_yet")


@router.get("/learning")
def learning_section(site: Site, overview: Event) -> str:
    if not overview.kind.has_learner:
        raise NotFoundError(f"{overview.title} is not a training run.")
    return section("learning", games=learning_of(site.database, [overview.event])["games"])


@router.get("/tuning")
async def tuning_section(site: Site, overview: Event) -> str:
    if not overview.kind.has_candidates:
        raise NotFoundError(f"{overview.title} is not a tuning run.")
    return section("tuning", run=await ready(site.reader.totals.of(tuning_of, overview)))
