"""A stored hand, ready to be drawn."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from arena.hands.narration.frames import Frame, stored_frames
from arena.server.web.access import HandId, Site, Who
from arena.server.web.live_links import session_hand
from storage.hands import HandNotes
from storage.records import StoredHand

router = APIRouter(tags=["Hands"])


def _visible_hand(
    site: Site,
    viewer: Who,
    hand: HandId,
    key: Annotated[str, Query(description="For a hand that you played: see `hands_url`.")] = "",
) -> tuple[StoredHand, HandNotes]:
    return session_hand(site.database, hand, key) if key else site.reader.hand_for(viewer, hand)


VisibleHand = Annotated[tuple[StoredHand, HandNotes], Depends(_visible_hand)]


@router.get("/hands/{hand}/frames")
def read_frames(visible: VisibleHand) -> list[Frame]:
    """The table after each event of the hand, with ?? for each card that you may not see."""
    return stored_frames(visible[0])
