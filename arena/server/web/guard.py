"""What every request passes through first."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena._support.listening import Address

MAX_BODY = 2**16  # bytes
# These take files, and have limits of their own.
_UPLOADS = re.compile(r"/api/(submissions|roster|assignments/\d+/starter)")

_HEADERS = {
    # Plotly styles its charts inline, and draws heat maps as data: images.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._address = app, address
        self._limited = RequestBodyLimitMiddleware(app, MAX_BODY)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # What a page shows depends on who asked, so no proxy may keep it for another.
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        route = self._app if _UPLOADS.fullmatch(scope["path"]) else self._limited
        answer = JSONResponse({"detail": refusal}, 403) if refusal else route
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        if refusal := self._address.refusal(headers.get("host"), headers.get("origin")):
            return refusal
        # Another site may link to a page here, and no more. Programs send no such header.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if from_elsewhere and (method, headers.get("sec-fetch-mode")) != ("GET", "navigate"):
            return "This server takes no requests from other sites."
        return None
