"""Finding hands, and reading one."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from arena.hands.search.showing import as_data
from arena.server.web.access import IN_TURN, Event, HandId, Site, Who
from arena.server.web.models import LARGEST_PAGE, PAGE_SIZE, Asked, Page
from storage.search import Order

router = APIRouter(tags=["Hands"])


class Search(Asked):
    """As the options of `arena hands`."""

    bot: str | None = None
    opponent: str | None = None
    position: str | None = None
    cards: str | None = None
    street: str | None = None
    showdown: bool | None = None
    all_in: bool | None = None
    min_pot: float | None = None
    max_pot: float | None = None
    min_result: float | None = None
    max_result: float | None = None
    fault: str | None = None
    sort: Literal["id", "pot", "result"] = "id"
    reverse: bool = False
    page: int = Field(1, ge=1)
    limit: int = Field(PAGE_SIZE, ge=1, le=LARGEST_PAGE)


@router.get("/tournaments/{tournament}/hands", dependencies=[IN_TURN])
def find_hands(
    site: Site, viewer: Who, overview: Event, search: Annotated[Search, Query()]
) -> Page[dict[str, Any]]:
    """As `arena hands --json`, with the bot's `version` and whether it is `superseded`.

    Until it is published, a team finds only some of its own.
    """
    filters = search.model_dump(exclude={"sort", "reverse", "page", "limit"})
    order = Order(search.sort, search.reverse)
    rows, more = site.watch.find_hands(viewer, overview, filters, order, search.limit, search.page)
    return Page(items=rows, next_page=search.page + 1 if more else None)


@router.get("/hands/{hand}")
def read_hand(site: Site, viewer: Who, hand: HandId) -> dict[str, Any]:
    """As `arena show --json`, with ?? for each card that you may not see."""
    return as_data(*site.watch.hand_for(viewer, hand))
