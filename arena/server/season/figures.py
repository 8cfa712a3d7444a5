"""Figures that only the pages show. Each is given as far as the viewer may see it."""

from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import replace

from arena.analysis.leaderboards.curves import curves_of
from arena.analysis.leaderboards.standings import Curve
from arena.analysis.reports.hands import BigHand, biggest_hands
from arena.analysis.reports.privacy import public_faults
from arena.analysis.reports.winnings import points_for
from arena.analysis.reviews.leaks import Review, reviews_in
from arena.server.season.overview import Overview
from arena.server.season.reading import Reader
from arena.server.season.refusals import NotAllowedError
from arena.server.season.teams import Viewer
from arena.server.season.visibility import sees_everything
from storage.database import Database
from storage.events import read_field
from storage.faults import FaultGroup
from storage.filters import HandFilter
from storage.records import EventRecord
from storage.reviews import count_reviewed

OUTWARD_POINTS = 25  # on a curve; a finer one would tell how single deals went in other rotations


def curves_for(reader: Reader, viewer: Viewer, overview: Overview) -> Future[dict[str, Curve]]:
    compute = _curves if sees_everything(viewer, overview) else _outward_curves
    return reader.hands.of(compute, overview)


def faults_for(reader: Reader, viewer: Viewer, overview: Overview) -> Future[list[FaultGroup]]:
    _check_sight(viewer, overview)
    return reader.hands.of(_faults, overview)


def biggest_hands_for(reader: Reader, viewer: Viewer, overview: Overview) -> Future[list[BigHand]]:
    _check_sight(viewer, overview)
    return reader.hands.of(_biggest_hands, overview)


def reviews_for(
    database: Database, reader: Reader, viewer: Viewer, overview: Overview
) -> Future[list[Review]]:
    """Sum up an event's reviews, whose leaks tell of cards that were never shown."""
    _check_sight(viewer, overview)
    reviewed = count_reviewed(database, HandFilter(event=overview.id))  # even after it has ended
    return reader.hands.of(reviews_in, overview, also=reviewed)


def reviewed_among(
    database: Database, viewer: Viewer, events: Iterable[Overview], bot: str
) -> Overview | None:
    """Find the first of these events in which the viewer may see a review of this bot."""
    reviewed = {x.event for x in count_reviewed(database, HandFilter(bot=bot, still_counting=True))}
    return next((x for x in events if x.id in reviewed and sees_everything(viewer, x)), None)


def _check_sight(viewer: Viewer, overview: Overview) -> None:
    if not sees_everything(viewer, overview):
        raise NotAllowedError("This waits until the organiser publishes these hands.")


def _curves(database: Database, event: EventRecord) -> dict[str, Curve]:
    entries, _ = read_field(database, event.id)
    return curves_of(database, event, points_for(len(entries) or 1))


def _outward_curves(database: Database, event: EventRecord) -> dict[str, Curve]:
    """Return the curves without luck, which is measured from cards that were never shown."""
    return {
        bot: replace(curve, adjusted=None, adjusted_margins=None)
        for bot, curve in curves_of(database, event, OUTWARD_POINTS).items()
    }


def _faults(database: Database, event: EventRecord) -> list[FaultGroup]:
    return public_faults(database, event.id)


def _biggest_hands(database: Database, event: EventRecord) -> list[BigHand]:
    return biggest_hands(database, event.id)
