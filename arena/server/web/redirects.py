"""Sending a near miss of a page's address to the page."""

from urllib.parse import quote

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LISTED_AT_HOME = ("/tournaments", "/hands")  # what is left of an address without its number


class Redirects:
    """Middleware that drops a trailing slash, and sends `/tournaments` to the home page.

    The answer holds only a path, so it is right behind a proxy and cannot name another site.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        # As it was sent, since a bot's name may end in a slash, which is then written %2F.
        if scope.get("method") == "GET" and (path := _page_meant(scope["raw_path"])):
            query = scope["query_string"].decode("latin-1")
            answer = RedirectResponse(f"{path}?{query}" if query else path)
        await answer(scope, receive, send)


def _page_meant(sent: bytes) -> str | None:
    """Return the path of the page that was meant, if that is not the one that was sent."""
    path = quote(b"/" + sent.strip(b"/"), safe="/%")  # to a browser, // and /\ begin a host's name
    if path in _LISTED_AT_HOME:
        return "/"
    is_a_page = not path.startswith(("/api/", "/static"))
    return path if is_a_page and sent != b"/" and sent.endswith(b"/") else None
