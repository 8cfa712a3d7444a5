"""The page at which a person plays, and the list of the hands that they played."""

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from arena.games import GAMES
from arena.human.person import YOU
from arena.server.web.access import Id, Site, Who, find_viewer
from arena.server.web.api.tables import refusal_to_play
from arena.server.web.live_links import session_hands
from arena.server.web.rendering import page
from arena.tournaments.settings import Settings

router = APIRouter(include_in_schema=False)


@router.get("/play")
def play_page(request: Request, site: Site, viewer: Who) -> HTMLResponse:
    if refusal := refusal_to_play(site, viewer):
        return page(request, "play.html", refusal=str(refusal))
    games = GAMES.playable()
    sizes = sorted({size for game in games for size in game.table_sizes})
    return page(
        request,
        "play.html",
        refusal=None,
        rules=Settings.new({}).rules,
        games=games,
        sizes={size: [game.name for game in games if size in game.table_sizes] for size in sizes},
        opponents={each.name: each.games for each in site.season.bots.opponents()},
    )


@router.get("/play/{session}", dependencies=[Depends(find_viewer)])
def session_page(request: Request, site: Site, session: Id, key: str = "") -> HTMLResponse:
    event, hands = session_hands(site.database, session, key)
    rows = [(stored.id, stored.hand, stored.labels.index(YOU.label)) for stored in hands]
    return page(
        request,
        "play-session.html",
        game=GAMES[event.game],
        opponents=sorted({label for stored in hands for label in stored.labels} - {YOU.label}),
        rows=rows,
        score=sum(hand.won[own] for _, hand, own in rows),
        key=key,
    )
