"""The bots that can be seated, and each one's record."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from arena.server.web.access import Event, Site, Who
from arena.server.web.models import Page, Paging
from storage.training import read_points

router = APIRouter(tags=["Bots"])


class Bot(BaseModel):
    name: str
    games: list[str]
    summary: str
    is_team: bool


class Version(BaseModel):
    tournament: int
    version: str | None
    counts: bool = Field(description="False once it has been replaced or withdrawn.")
    hands: int
    raw_bb_per_100: float | None


class CurvePoint(BaseModel):
    hands: int
    chart: str
    line: str
    value: float | None
    margin: float | None


@router.get("/bots")
def list_bots(site: Site, viewer: Who, paging: Paging) -> Page[Bot]:
    """The house bots, and then the teams that have an accepted version."""
    bots, next_page = paging.part_of(site.season.bots.opponents())
    return Page(items=[Bot(**bot._asdict()) for bot in bots], next_page=next_page)


@router.get("/bots/{name:path}/versions")
def list_versions(site: Site, viewer: Who, name: str, paging: Paging) -> Page[Version]:
    """A row for each event that each of its versions was in, the newest first."""
    if not (everything := site.reader.versions(viewer, name)):
        raise viewer.not_found(f"record of a bot called {name[:100]!r}")
    versions, next_page = paging.part_of(everything)
    items = [Version(tournament=each.overview.id, **each._asdict()) for each in versions]
    return Page(items=items, next_page=next_page)


@router.get("/tournaments/{tournament}/curves")
def list_curve_points(site: Site, overview: Event, paging: Paging) -> Page[CurvePoint]:
    """The learning curves of a training run."""
    points, next_page = paging.part_of(read_points(site.database, overview.id))
    return Page(items=[CurvePoint(**point._asdict()) for point in points], next_page=next_page)
