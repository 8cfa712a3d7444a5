"""Finding hands, and reading one."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from arena.hands.search.showing import as_data
from arena.options.hands import HandFilters, OrderOptions, SearchOptions
from arena.options.option import Given
from arena.server.web.access import IN_TURN, Event, HandId, Site, Who
from arena.server.web.models import LARGEST_PAGE, PAGE_SIZE, Asked, Page, with_options
from storage.search import Order

router = APIRouter(tags=["Hands"])


@with_options(HandFilters, OrderOptions)
class Search(Asked):
    """As the options of `arena hands`."""

    page: int = Field(1, ge=1)
    limit: int = Field(PAGE_SIZE, ge=1, le=LARGEST_PAGE)


@router.get("/tournaments/{tournament}/hands", dependencies=[IN_TURN])
def find_hands(
    site: Site, viewer: Who, overview: Event, search: Annotated[Search, Query()]
) -> Page[dict[str, Any]]:
    """As `arena hands --json`, with the bot's `version` and whether it is `superseded`.

    Until it is published, a team finds only some of its own.
    """
    given = Given(SearchOptions, search.model_dump())
    filters, order = given.among(HandFilters), Order(given["sort"], given["reverse"])
    rows, more = site.reader.find_hands(viewer, overview, filters, order, search.limit, search.page)
    return Page(items=rows, next_page=search.page + 1 if more else None)


@router.get("/hands/{hand}")
def read_hand(site: Site, viewer: Who, hand: HandId) -> dict[str, Any]:
    """As `arena show --json`, with ?? for each card that you may not see."""
    return as_data(*site.reader.hand_for(viewer, hand))
