"""The application, and running it."""

import socket
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI

from arena.server.web.access import Server
from arena.server.web.api import (
    assignments,
    bots,
    challenges,
    frames,
    hands,
    reviews,
    roster,
    season,
    similar_code,
    submissions,
    tables,
    teams,
    tournaments,
)
from arena.server.web.arrival import HttpWithSocket
from arena.server.web.assets import Assets
from arena.server.web.failures import explain_failures
from arena.server.web.guard import Guard
from arena.server.web.models import Refusal
from arena.server.web.pages import assignments as assignment_pages
from arena.server.web.pages import (
    bot,
    home,
    organiser,
    play,
    reference,
    replay,
    search,
    sections,
    team,
    tournament,
)
from arena.server.web.pages import challenges as challenge_pages
from arena.server.web.pages import roster as roster_pages
from arena.server.web.pages import similar_code as similar_code_pages
from arena.server.web.redirects import Redirects

GRACE_SECONDS = 2  # for requests in progress when the server is stopped


def app_for(server: Server) -> FastAPI:
    app = FastAPI(
        title="Poker bot arena",
        version=version("poker-arena"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,  # its answers name a host and a scheme, which a proxy makes wrong
        responses={"4XX": {"model": Refusal, "description": "Refused, with the reason"}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.server = server
    playing = (season, tournaments, hands, frames, reviews, tables, bots)
    for api in (*playing, teams, roster, submissions, assignments, challenges, similar_code):
        app.include_router(api.router, prefix="/api")
    watching = (home, tournament, sections, search, replay, bot)
    of_a_class = (assignment_pages, roster_pages, challenge_pages, similar_code_pages)
    for pages in (*watching, *of_a_class, play, team, organiser, reference):
        app.include_router(pages.router)
    app.mount("/static", Assets())
    explain_failures(app)
    app.add_middleware(Redirects)
    app.add_middleware(Guard, address=server.address)
    return app


def run(server: Server, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app_for(server),
        http=HttpWithSocket,
        ws="none",
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    uvicorn.Server(config).run([listener])
