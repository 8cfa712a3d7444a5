"""The replayer."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.games import GAMES
from arena.human.person import YOU
from arena.server.web.access import Site, Who
from arena.server.web.api.frames import VisibleHand
from arena.server.web.api.tables import refusal_to_play
from arena.server.web.live_links import hands_url
from arena.server.web.rendering import page

router = APIRouter(include_in_schema=False)


@router.get("/hands/{hand}")
def replay_page(
    request: Request, site: Site, viewer: Who, visible: VisibleHand, key: str = ""
) -> HTMLResponse:
    stored, notes = visible
    if key:
        source, source_url = "your session", hands_url(stored.event, key)
    else:
        source = site.reader.overview(viewer, stored.event).title
        source_url = f"/tournaments/{stored.event}"
    return page(
        request,
        "replay.html",
        stored=stored,
        notes=notes,
        game=GAMES[stored.game],
        key=key,
        may_ask=key and GAMES[stored.game].usual_judge and not refusal_to_play(site, viewer),
        own_label=YOU.label if key else viewer.name,
        source=source,
        source_url=source_url,
    )
