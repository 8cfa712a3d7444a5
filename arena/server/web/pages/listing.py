"""The lists that pages show a part of at a time."""

from typing import Annotated, NamedTuple

from fastapi import Query

from arena.server.season.overview import Overview
from arena.server.web.access import Site, Who, find_overview

PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]

EVENTS_A_PAGE = 10


class Events(NamedTuple):
    overviews: list[Overview]
    page: int
    has_more: bool


async def events_on(site: Site, viewer: Who, page: PageNumber = 1) -> Events:
    rest = site.reader.events(viewer)[EVENTS_A_PAGE * (page - 1) :]
    overviews = [await find_overview(site, viewer, number) for number in rest[:EVENTS_A_PAGE]]
    return Events(overviews, page, len(rest) > EVENTS_A_PAGE)
