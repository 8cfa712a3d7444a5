"""Filling the site's templates, which can use the report's."""

from functools import cache
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup

from arena._support.words import counted, roughly
from arena.analysis.reports.pages import environment
from arena.games.registry import DEFAULT_GAME
from arena.hands.search.finding import ending_of
from arena.hands.search.links import url_for
from arena.server.season.deadlines import in_words, local_time
from arena.server.season.teams import Viewer
from arena.server.season.visibility import may_search, sees_everything


def page(request: Request, template: str, status: int = 200, **data: Any) -> HTMLResponse:
    """Render a page. Every template also gets `viewer`, `site` and `request`."""
    viewer = getattr(request.state, "viewer", Viewer())
    common = {"viewer": viewer, "site": request.app.state.server, "request": request}
    return HTMLResponse(_environment().get_template(template).render(common | data), status)


def section(macro: str, /, **data: Any) -> Markup:
    """Render a macro of sections.html. It is not told who asks, so it can be kept for others."""
    return Markup(getattr(_environment().get_template("sections.html").module, macro)(**data))


def bot_url(name: str) -> str:
    return f"/bots/{quote(name, safe='')}"


@cache
def _environment() -> Environment:
    loaders = [PackageLoader("arena.server.web"), PackageLoader("arena.analysis.reports")]
    made = environment().overlay(loader=ChoiceLoader(loaders), auto_reload=False)
    # An overlay shares these with the report, which must link to nothing.
    made.filters = made.filters | {"counted": counted, "roughly": roughly}
    made.globals = dict(
        made.globals,
        DEFAULT_GAME=DEFAULT_GAME,
        bot_url=bot_url,
        ending_of=ending_of,
        hand_url="/hands/{}".format,
        hands_url=url_for,
        in_words=in_words,
        local_time=local_time,
        may_search=may_search,
        sees_everything=sees_everything,
    )
    return made
