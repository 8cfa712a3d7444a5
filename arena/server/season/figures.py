"""Figures that only the pages show. Each is given as far as the viewer may see it."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from arena.analysis.leaderboards.curves import curves_of
from arena.analysis.leaderboards.standings import Curve
from arena.analysis.reports.hands import BigHand, biggest_hands
from arena.analysis.reports.privacy import public_faults
from arena.analysis.reports.winnings import points_for
from arena.analysis.reviews.leaks import Review, review_of, reviews_in
from arena.analysis.tracker.reading import styles_of
from arena.analysis.tracker.style import Style
from arena.hands.search.filters import hand_filter
from arena.server.season.overview import Overview
from arena.server.season.reading import Reader
from arena.server.season.refusals import NotAllowedError
from arena.server.season.teams import Viewer
from arena.server.season.visibility import own_matches, sees_everything
from storage.database import Database
from storage.events import read_field
from storage.faults import FaultGroup
from storage.filters import HandFilter
from storage.records import EventRecord
from storage.reviews import count_reviewed

T = TypeVar("T")

OUTWARD_POINTS = 25  # on a curve; a finer one would tell how single deals went in other rotations

_FOLDS_UNJUDGED = "Folds are not judged, since that takes cards which were never shown."


def curves_for(reader: Reader, viewer: Viewer, overview: Overview) -> Future[dict[str, Curve]]:
    compute = _curves if sees_everything(viewer, overview) else _outward_curves
    return reader.hands.of(compute, overview)


def faults_for(reader: Reader, viewer: Viewer, overview: Overview) -> Future[list[FaultGroup]]:
    _check_sight(viewer, overview)
    return reader.hands.of(_faults, overview)


def biggest_hands_for(reader: Reader, viewer: Viewer, overview: Overview) -> Future[list[BigHand]]:
    _check_sight(viewer, overview)
    return reader.hands.of(_biggest_hands, overview)


def own_styles_for(
    database: Database, reader: Reader, viewer: Viewer, overview: Overview
) -> Future[list[Style]]:
    """Work out a team's style, with its costliest spots, from what it may see of its hands."""
    return _of_own_seat(_own_styles, database, reader, viewer, overview)


def reviews_for(
    database: Database, reader: Reader, viewer: Viewer, overview: Overview, bot: str
) -> Future[list[Review]]:
    """Sum up an event's reviews, whose leaks tell of cards. A team gets those of its own hands."""
    is_own = bot == viewer.name and not sees_everything(viewer, overview)
    if not is_own:
        _check_sight(viewer, overview)
    reviewed = count_reviewed(database, HandFilter(event=overview.id))  # even after it has ended
    if is_own:
        return _of_own_seat(_own_reviews, database, reader, viewer, overview, also=reviewed)
    return reader.hands.of(reviews_in, overview, also=reviewed)


def reviewed_among(
    database: Database, viewer: Viewer, events: Iterable[Overview], bot: str
) -> Overview | None:
    """Find the first of these events in which the viewer may see a review of this bot."""
    reviewed = {x.event for x in count_reviewed(database, HandFilter(bot=bot, still_counting=True))}
    allowed = (x for x in events if bot == viewer.name or sees_everything(viewer, x))
    return next((event for event in allowed if event.id in reviewed), None)


def _of_own_seat(
    compute: Callable[[Database, dict[str, Any], frozenset[int]], T],
    database: Database,
    reader: Reader,
    viewer: Viewer,
    overview: Overview,
    also: object = None,
) -> Future[T]:
    """Have `compute` run on the filters that mean a team's seat, and the matches that it sees."""
    matches = own_matches(database, viewer, overview)
    seat = {"tournament": overview.id, "still_counting": True, "bot": viewer.name}
    key, stamp = (compute, overview.id, viewer.team), (tuple(overview.entries), matches, also)
    return reader.hands.kept(key, stamp, overview.has_ended, compute, seat, matches)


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


def _own_styles(database: Database, seat: dict[str, Any], matches: frozenset[int]) -> list[Style]:
    return [
        replace(x, lacking=x.lacking or _FOLDS_UNJUDGED) for x in styles_of(database, seat, matches)
    ]


def _own_reviews(database: Database, seat: dict[str, Any], matches: frozenset[int]) -> list[Review]:
    players = count_reviewed(database, hand_filter(database, seat)._replace(matches=matches))
    reviews = (review_of(database, seat | {"game": x.game}, matches=matches) for x in players)
    return [review for review in reviews if review]


def _faults(database: Database, event: EventRecord) -> list[FaultGroup]:
    return public_faults(database, event.id)


def _biggest_hands(database: Database, event: EventRecord) -> list[BigHand]:
    return biggest_hands(database, event.id)
