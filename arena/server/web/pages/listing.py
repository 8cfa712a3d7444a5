"""The lists that pages show a part of at a time."""

from typing import Annotated, NamedTuple

from fastapi import Query

from arena.server.season.assignments import course_of
from arena.server.season.marks import Standing, standings
from arena.server.season.overview import Overview
from arena.server.season.teams import Viewer
from arena.server.web.access import Server, Site, Who, find_overview
from storage.assignments import AssignmentRecord

PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]

EVENTS_A_PAGE = 10


class Events(NamedTuple):
    overviews: list[Overview]
    page: int
    has_more: bool


class Listed(NamedTuple):
    assignment: AssignmentRecord
    game: str
    standings: list[Standing]  # those that the viewer may see


def course_for(site: Server, viewer: Viewer) -> list[Listed]:
    """List the assignments, of which a plain season has none."""
    return [
        Listed(
            each,
            site.season.settings(each.id).game,
            [] if viewer.role == "public" else standings(site.database, each, viewer.team),
        )
        for each in course_of(site.database)
    ]


async def events_on(site: Site, viewer: Who, page: PageNumber = 1) -> Events:
    rest = site.reader.events(viewer)[EVENTS_A_PAGE * (page - 1) :]
    overviews = [await find_overview(site, viewer, number) for number in rest[:EVENTS_A_PAGE]]
    return Events(overviews, page, len(rest) > EVENTS_A_PAGE)
