"""The state of the season, and signing a browser in."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from arena._support import unpacking
from arena.server.season import archives, uploads
from arena.server.season.ladder import latest_ladder
from arena.server.season.teams import Viewer, viewer_of
from arena.server.web.access import Organiser, Server, Site, Who
from arena.server.web.models import Asked
from storage.submissions import open_submissions, submissions_are_open

router = APIRouter(tags=["Season"])

SIGNED_IN_SECONDS = 90 * 24 * 3600


class You(BaseModel):
    role: Literal["public", "team", "organiser"]
    team: int | None
    name: str | None


class UploadLimits(BaseModel):
    upload_bytes: int = archives.MAX_UPLOAD
    unpacked_bytes: int = unpacking.MAX_UNPACKED
    files: int = unpacking.MAX_FILES
    uploads_an_hour: int = uploads.UPLOADS_AN_HOUR


class Season(BaseModel):
    you: You
    ladder: int | None = Field(description="Uploads join it, unless it is cancelled.")
    submissions_open: bool = Field(description="As the organiser has set it.")
    uploads_refused: str | None = Field(description="Why no upload is taken now, if none is.")
    limits: UploadLimits
    play: Literal["anyone", "teams", "off"]


class SeasonChange(Asked):
    submissions_open: bool


class Credentials(Asked):
    token: str


def season_for(site: Server, viewer: Viewer) -> Season:
    ladder = latest_ladder(site.database)
    return Season(
        you=You(**viewer._asdict()),
        ladder=ladder.event if ladder else None,
        submissions_open=submissions_are_open(site.database),
        uploads_refused=uploads.why_closed(site.season),
        limits=UploadLimits(),
        play=site.play,
    )


@router.get("/season")
def read_season(site: Site, viewer: Who) -> Season:
    """Who you are, which tournament is the ladder, and whether uploads are taken."""
    return season_for(site, viewer)


@router.patch("/season")
def change_season(site: Site, viewer: Organiser, change: SeasonChange) -> Season:
    """Close submissions, or open them again. For the organiser."""
    open_submissions(site.database, change.submissions_open)
    return season_for(site, viewer)


@router.post("/session")
def sign_in(site: Site, credentials: Credentials, response: Response) -> You:
    """Keep a token in a browser's cookie, which scripts cannot read."""
    viewer = viewer_of(site.database, credentials.token)
    response.set_cookie(
        site.cookie,
        credentials.token.strip(),
        max_age=SIGNED_IN_SECONDS,
        secure=site.address.url.startswith("https:"),
        httponly=True,
        samesite="lax",  # a link from a course's own page arrives signed in
    )
    return You(**viewer._asdict())


@router.delete("/session", status_code=204)
def sign_out(site: Site, response: Response) -> None:
    """Have the browser forget its token."""
    response.delete_cookie(site.cookie)
