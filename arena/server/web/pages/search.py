"""Searching an event's hands."""

from threading import Lock

from cachetools import LRUCache, cached
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import ValidationError

from arena.analysis.reports.standings import MAX_LISTED_BOTS
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.game import Game
from arena.games.positions import POSITIONS
from arena.games.rankings import high_rank
from arena.games.registry import DEFAULT_GAME
from arena.games.spot_words import FACINGS, HOLDINGS
from arena.hands.search.typed_cards import example_cards
from arena.options.stored import rules_of
from arena.server.season.overview import Overview
from arena.server.season.visibility import may_search
from arena.server.web.access import IN_TURN, Event, Site, Who
from arena.server.web.api.hands import Search, find_hands
from arena.server.web.failures import explained
from arena.server.web.rendering import page
from storage.database import Database
from storage.overviews import table_sizes

router = APIRouter(include_in_schema=False)

_FIELDS = {  # in the form's words, where those are not the field's name
    "min_pot": "smallest pot",
    "max_pot": "largest pot",
    "min_result": "lowest result",
    "max_result": "highest result",
    "position": "seat",
    "all_in": "all-in",
    "in_position": "place",
    "sort": "order",
    "reverse": "order",
    "limit": "number of hands on a page",
}


@router.get("/tournaments/{tournament}/hands", dependencies=[IN_TURN])
def search_page(request: Request, site: Site, viewer: Who, overview: Event) -> HTMLResponse:
    """A mistake is told beside the form, which keeps what was typed."""
    # A link may bring parameters of its own, such as utm_source.
    given = {name: request.query_params.get(name, "").strip() for name in Search.model_fields}
    if overview.event.game:  # then there is no other to choose, and the form has no such field
        del given["game"]
    typed = {name: text for name, text in given.items() if text}
    search, found, status, mistake = None, None, 200, None
    try:
        search = _search(typed)
        found = find_hands(site, viewer, overview, search)
    except ArenaError as error:
        if not may_search(viewer, overview):
            raise
        status, mistake = explained(error)
    game = GAMES[overview.event.game or DEFAULT_GAME]
    bots = sorted(set(overview.entries.values()), key=str.casefold)
    return page(
        request,
        "search.html",
        status,
        event=overview,
        typed=typed,
        search=search,
        found=found,
        mistake=mistake,
        bots=bots if len(bots) <= MAX_LISTED_BOTS else None,
        positions=_positions(site.database, overview, game),
        streets=list(game.streets),
        example_cards=example_cards(game),
        actions=game.move_kinds,
        facings=FACINGS if game.betting else (),
        holdings=HOLDINGS[1:] if (game.hole_cards, game.rank) == (2, high_rank) else (),
    )


def _search(typed: dict[str, str]) -> Search:
    try:
        return Search.model_validate(typed)
    except ValidationError as error:
        first = error.errors()[0]
        name, rule = str(first["loc"][0]), first["msg"].partition(" ")[2].partition(", unable")[0]
        raise ArenaError(f"The {_FIELDS.get(name, name)} {rule}.") from None


def _positions(database: Database, overview: Overview, game: Game) -> list[str]:
    """List the names of the seats at this event's tables, in the order in which they act."""
    if not overview.kind.has_schedule:
        sizes = _sizes_played(database, overview)
    elif overview.kind.stacks_carry_over:  # so its tables shrink
        sizes = list(range(2, rules_of(overview.event).seats + 1))
    else:
        sizes = [rules_of(overview.event).seats]
    names = {name for size in sizes for name in game.position_names(size)}
    return [name for name in game.positions or POSITIONS if name in names]


@cached(LRUCache(64), key=lambda database, event: (database, event.id, event.hands), lock=Lock())
def _sizes_played(database: Database, overview: Overview) -> list[int]:
    """Read the sizes from the hands, for an event whose settings do not fix them."""
    return table_sizes(database, overview.id)
