"""Challenges, and a team's leaks. Only that team and the organiser see either."""

from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from arena.server.season import challenges, figures
from arena.server.season.challenges import FEWEST_HANDS, MOST_A_DAY, MOST_HANDS
from arena.server.season.overview import State
from arena.server.season.teams import Viewer
from arena.server.web.access import (
    Event,
    OfAssignment,
    Organiser,
    OwnTeam,
    Server,
    SignedIn,
    Site,
    ready,
)
from arena.server.web.models import Asked, Page, Paging, Time
from storage import challenges as stored
from storage.challenges import ChallengeRecord

router = APIRouter(tags=["Challenges"])


class Challenge(BaseModel):
    id: int = Field(description="Its progress and its hands are under /api/tournaments/{id}.")
    challenger: str
    opponent: str
    state: State
    started_at: Time
    hands: int = Field(description="Played so far.")
    bb_per_100: float | None = Field(description="The challenger's plain winnings.")
    ci95: tuple[float, float] | None

    @classmethod
    def of(cls, site: Server, viewer: Viewer, record: ChallengeRecord) -> "Challenge":
        overview = site.reader.overview(viewer, record.event)
        result = challenges.result_of(site.database, overview)
        return cls(id=overview.id, state=overview.state, **record._asdict(), **result._asdict())


class NewChallenge(Asked):
    opponent: str = Field(description="Another team's name, or a house bot's.")


class ChallengeLimit(Asked):
    a_day: int = Field(ge=0, le=MOST_A_DAY, description="For a team. With 0, there are none.")
    hands: int = Field(ge=FEWEST_HANDS, le=MOST_HANDS, description="In one challenge.")


@router.post("/assignments/{assignment}/challenges", status_code=201)
def start_challenge(
    site: Site, viewer: SignedIn, _: OwnTeam, assignment: OfAssignment, new: NewChallenge
) -> Challenge:
    """Play your current bot against another on fresh deals. You may see every hand at once."""
    assert viewer.name
    challenges.start(site.season, assignment.id, viewer.name, new.opponent)
    site.reader.forget()
    return Challenge.of(site, viewer, stored.read_challenges(site.database, viewer.name, 1)[0])


@router.get("/assignments/{assignment}/challenges")
def list_challenges(
    site: Site, viewer: SignedIn, assignment: OfAssignment, paging: Paging
) -> Page[Challenge]:
    """Those that your team has made, or for the organiser all. The newest first."""
    part = (paging.limit + 1, paging.skip, assignment.id)
    records, next_page = paging.first_of(stored.read_challenges(site.database, viewer.name, *part))
    return Page(items=[Challenge.of(site, viewer, each) for each in records], next_page=next_page)


@router.get("/challenge-limit")
def read_challenge_limit(site: Site) -> ChallengeLimit:
    """How often a team may challenge, in all assignments together, and for how many hands."""
    return ChallengeLimit(**stored.read_challenge_limit(site.database)._asdict())


@router.put("/challenge-limit")
def set_challenge_limit(site: Site, _: Organiser, limit: ChallengeLimit) -> ChallengeLimit:
    """Set the limit for challenges from now on. For the organiser."""
    stored.save_challenge_limit(site.database, stored.ChallengeLimit(**dict(limit)))
    return limit


@router.get("/tournaments/{tournament}/own-stats")
async def read_own_stats(
    site: Site, viewer: SignedIn, _: OwnTeam, overview: Event
) -> list[dict[str, Any]]:
    """Your row of `arena stats --json`, with its spots, once there are hands that you may see."""
    asking = (site.database, site.reader, viewer, overview)
    styles = await ready(await run_in_threadpool(figures.own_styles_for, *asking))
    return [style.as_row() for style in styles]
