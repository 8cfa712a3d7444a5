"""Tournaments, and their leaderboards."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from arena._support.kinds import GRADING
from arena.analysis.leaderboards.standings import Leaderboard
from arena.options.events import ServerSettings
from arena.server.season import contests
from arena.server.season.assignments import find_assignment
from arena.server.season.overview import Overview, State
from arena.server.season.refusals import NotNowError
from arena.server.season.teams import Viewer
from arena.server.web.access import Event, Organiser, Site, Who, ready
from arena.server.web.models import Asked, Page, Paging, Time, with_options
from storage.events import publish_event
from storage.jobs import Purpose
from storage.records import FIRST_ASSIGNMENT

router = APIRouter(prefix="/tournaments", tags=["Tournaments"])


class Tournament(BaseModel):
    id: int
    kind: str = Field(
        description="ladder, final, tournament, challenge, comparison, tuning, import, training "
        "or play"
    )
    title: str
    game: str | None
    state: State = Field(description="A ladder is finished whenever it has no match left to play.")
    error: str | None = Field(description="Why it has failed. For the organiser.")
    warnings: list[str] = Field(description="What may not be meant. For the organiser.")
    published: bool
    started_at: Time
    settings: dict[str, Any]
    bots: list[str]
    matches: int | None
    matches_played: int
    hands: int
    seconds_left: float | None = Field(description="While it runs, once its pace is known.")

    @classmethod
    def of(cls, overview: Overview, viewer: Viewer) -> "Tournament":
        same = ("id", "state", "started_at", "settings", "matches", "seconds_left")
        job, family = overview.job, overview.kind.family
        return cls(
            **{name: getattr(overview, name) for name in (*same, "matches_played", "hands")},
            kind=job.purpose if job else family,
            title=job.title if job else f"{family.capitalize()} {overview.id}",
            warnings=overview.warnings if viewer.is_organiser else [],
            game=overview.event.game,
            error=overview.error if viewer.is_organiser else None,
            published=overview.event.published,
            bots=list(overview.entries.values()),
        )


@with_options(ServerSettings)
class Settings(Asked):
    """As the options of `arena tournament`. There is no seed: deals are always fresh and secret."""

    format: Literal["round-robin", "freezeout"] | None = None
    game: str | None = Field(default=None, description="A game's name.")
    hands: int | None = Field(default=None, le=10**7)
    games: int | None = Field(default=None, le=10**4)


class NewTournament(Asked):
    kind: Purpose = "tournament"
    title: str = ""
    bots: list[str] | None = Field(
        None,
        description="Names from /api/bots. A tournament has these, or else every team. "
        "A ladder or a final has every team and these.",
    )
    settings: Settings = Settings()
    assignment: int = Field(FIRST_ASSIGNMENT, description="Whose uploads play for the teams.")


class TournamentChange(Asked):
    published: bool


@router.get("")
def list_tournaments(site: Site, viewer: Who, paging: Paging) -> Page[Tournament]:
    """The newest first, with whatever other events you may see."""
    numbers, next_page = paging.part_of(site.reader.events(viewer))
    items = [Tournament.of(site.reader.overview(viewer, number), viewer) for number in numbers]
    return Page(items=items, next_page=next_page)


@router.post("", status_code=201)
def start_tournament(site: Site, viewer: Organiser, new: NewTournament) -> Tournament:
    """Start a tournament, a final, or a ladder in place of the old one. For the organiser."""
    options = new.settings.model_dump(exclude_none=True)
    assignment = find_assignment(site.database, new.assignment).id
    number = contests.start(site.season, new.kind, new.title, new.bots, options, assignment)
    return _afresh(site, viewer, number)


@router.get("/{tournament}")
async def read_tournament(viewer: Who, overview: Event) -> Tournament:
    """Its settings and its progress."""
    return Tournament.of(overview, viewer)


@router.patch("/{tournament}")
def publish_tournament(
    site: Site, viewer: Organiser, overview: Event, change: TournamentChange
) -> Tournament:
    """Open its hands, cards and output to everyone, or close them again. For the organiser."""
    if overview.kind is GRADING:
        raise NotNowError("A grading cannot be published: it holds a team's marks and their deals.")
    publish_event(site.database, overview.id, change.published)
    return _afresh(site, viewer, overview.id)


@router.post("/{tournament}/cancel")
def cancel_tournament(site: Site, viewer: Organiser, overview: Event) -> Tournament:
    """Play no more of it. Its finished matches stay. For the organiser."""
    contests.cancel(site.season, overview.id)
    return _afresh(site, viewer, overview.id)


@router.get("/{tournament}/leaderboard")
async def read_leaderboard(site: Site, overview: Event) -> Leaderboard:
    """As `arena leaderboard --json`. While matches are played, it may be some seconds behind."""
    return await ready(site.reader.leaderboard(overview))


@router.get("/{tournament}/stats")
async def read_stats(
    site: Site, viewer: Who, overview: Event, paging: Paging
) -> Page[dict[str, Any]]:
    """As `arena stats --json`. Spots need hidden cards, so they wait until it is published."""
    styles, next_page = paging.part_of(await ready(site.reader.styles(viewer, overview)))
    return Page(items=[style.as_row() for style in styles], next_page=next_page)


def _afresh(site: Site, viewer: Viewer, number: int) -> Tournament:
    site.reader.forget()
    return Tournament.of(site.reader.overview(viewer, number), viewer)
