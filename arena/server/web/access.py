"""What a route can ask for: the server's parts, who is asking, and the event that is meant."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar

from fastapi import Depends, Path, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from arena._support.listening import Address
from arena.server.season.assignments import find_assignment
from arena.server.season.overview import Overview
from arena.server.season.reading import Reader
from arena.server.season.refusals import NotAllowedError, UnknownTokenError, WithdrawnError
from arena.server.season.reviews import ReviewQueue
from arena.server.season.season import Season
from arena.server.season.teams import Viewer, viewer_of
from storage.assignments import AssignmentRecord
from storage.database import Database

T = TypeVar("T")

Id = Annotated[int, Path(ge=1, lt=2**31)]
HandId = Annotated[int, Path(ge=1, lt=2**63)]

# With fewer, searches do all the waiting on a busy server. With more, leaderboards grow slow.
SEARCHES_AT_ONCE = 12

_bearer = HTTPBearer(auto_error=False, description="A team's token, or the organiser's.")


@dataclass(frozen=True)
class Server:
    season: Season
    reader: Reader
    address: Address
    play: Literal["anyone", "teams", "off"]
    max_tables: int
    reviews: ReviewQueue
    searching: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(SEARCHES_AT_ONCE)
    )

    @property
    def database(self) -> Database:
        return self.season.database

    @property
    def cookie(self) -> str:
        """The cookie's name.

        Browsers share cookies among a host's ports, which may be other seasons.
        """
        return f"arena-{self.address.local_url.rpartition(':')[2]}"


async def _server(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


Site = Annotated[Server, Depends(_server)]


async def find_viewer(
    request: Request,
    site: Site,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Viewer:
    """Find who is asking. A browser whose token has stopped working is signed out."""
    viewer, request.state.withdrawal = Viewer(), None
    if token := bearer.credentials if bearer else request.cookies.get(site.cookie):
        try:
            viewer = viewer_of(site.database, token)  # quicker than handing it to a thread
        except UnknownTokenError as error:
            if bearer:
                raise
            request.state.withdrawal = error if isinstance(error, WithdrawnError) else None
    request.state.viewer = viewer
    return viewer


Who = Annotated[Viewer, Depends(find_viewer)]


async def _signed_in(request: Request, viewer: Who) -> Viewer:
    if viewer.role == "public":
        raise request.state.withdrawal or UnknownTokenError("This needs a token.")
    return viewer


SignedIn = Annotated[Viewer, Depends(_signed_in)]


async def _organiser(viewer: SignedIn) -> Viewer:
    if not viewer.is_organiser:
        raise NotAllowedError("This is for the organiser.")
    return viewer


async def _team(viewer: SignedIn) -> int:
    if viewer.team is None:
        raise NotAllowedError("This needs a team's token.")
    return viewer.team


async def find_overview(site: Site, viewer: Who, tournament: Id) -> Overview:
    if site.reader.remembers(tournament):
        return site.reader.overview(viewer, tournament)
    return await run_in_threadpool(site.reader.overview, viewer, tournament)


def _assignment(site: Site, assignment: Id) -> AssignmentRecord:
    return find_assignment(site.database, assignment)


async def _turn_to_search(site: Site) -> AsyncIterator[None]:
    """Wait for a turn to search, so that a crowd of searches leaves time for other requests."""
    async with site.searching:
        yield


IN_TURN = Depends(_turn_to_search, scope="function")  # so a slow reader does not keep the turn
Organiser = Annotated[Viewer, Depends(_organiser)]
OwnTeam = Annotated[int, Depends(_team)]
OfAssignment = Annotated[AssignmentRecord, Depends(_assignment)]
Event = Annotated[Overview, Depends(find_overview)]


async def ready(result: Future[T]) -> T:
    """Await a result with no thread. A reader who leaves does not cancel it for the others."""
    if result.done():
        return result.result()
    return await asyncio.shield(asyncio.wrap_future(result))
