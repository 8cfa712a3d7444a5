"""Every failure in a few words: in JSON under /api, and as a page elsewhere."""

import logging
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from arena.engine.seats.seat import HostError
from arena.errors import ArenaError, TooLargeError
from arena.server.season import refusals
from arena.server.web.access import find_viewer
from arena.server.web.rendering import page
from storage import StorageError

log = logging.getLogger("arena")

UNKNOWN_FIELDS_NAMED = 5

_NOTHING_HERE = "There is nothing at this address."
_STATUSES: dict[type[Exception], int] = {
    refusals.UnknownTokenError: 401,
    refusals.WithdrawnError: 401,
    refusals.NotAllowedError: 403,
    refusals.NotFoundError: 404,
    refusals.HiddenError: 404,
    refusals.NotNowError: 409,
    TooLargeError: 413,
    refusals.TooOftenError: 429,
}


def explain_failures(app: FastAPI) -> None:
    of_requests = (HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (ArenaError, StorageError, BrokenExecutor, *of_requests):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    status, detail = explained(error)
    if not request.url.path.startswith("/api/"):
        if isinstance(error, HTTPException):  # no route has asked who this is
            await find_viewer(request, request.app.state.server, None)
        if isinstance(error, RequestValidationError):
            status, detail = _mistake_in_the_address(error)
        may_be_hidden = isinstance(error, refusals.HiddenError)
        told = {"code": status, "detail": detail, "may_be_hidden": may_be_hidden}
        return page(request, "refusal.html", status, **told)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else getattr(error, "headers", None)
    return JSONResponse({"detail": detail}, status, headers)


def explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        if error.status_code == 404:
            return 404, _NOTHING_HERE
        return error.status_code, f"{error.detail.capitalize()}."
    if isinstance(error, RequestValidationError):
        # A mistyped field is also a missing one, and its author needs to hear of both.
        unknown = [each for each in error.errors() if each["type"] == "extra_forbidden"]
        others = [each for each in error.errors() if each["type"] != "extra_forbidden"]
        told = unknown[:UNKNOWN_FIELDS_NAMED] + others[:1]
        return 400, " ".join(f"{_field_of(each)}: {each['msg']}." for each in told)
    if isinstance(error, StorageError) or isinstance(error.__cause__, StorageError):
        log.warning("%s", error)  # it names the server's files
        return 503, "The database cannot be used just now."
    if isinstance(error, HostError):
        log.warning("%s", error)  # it may name the server's files
        return 503, "The server cannot seat bots just now. Its log says why."
    if isinstance(error, BrokenExecutor):
        log.warning("A worker died, perhaps for want of memory. The next reader starts another.")
        return 503, "These figures could not be worked out. Try again."
    return _STATUSES.get(type(error), 400), _printable(str(error))


def _mistake_in_the_address(error: RequestValidationError) -> tuple[int, str]:
    """Explain to someone who followed a link, and knows nothing of the API."""
    first = error.errors()[0]
    if first["loc"][0] == "path":
        return 404, _NOTHING_HERE
    return 400, f"This address gives no proper {_field_of(first)}."


def _field_of(mistake: Mapping[str, Any]) -> str:
    """Name the field. After one that takes several types, pydantic names the type that it tried."""
    names = [part for part in mistake["loc"] if isinstance(part, str)]
    if mistake["type"] != "extra_forbidden":
        names = [name for name in names if name.isidentifier() and name not in ("int", "str")]
    return _printable(names[-1][:100])


def _printable(text: str) -> str:
    """Replace half of a surrogate pair, which JSON can carry and UTF-8 cannot."""
    return text.encode(errors="replace").decode()
