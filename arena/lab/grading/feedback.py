"""The page that goes back to a student. It has nothing of the seed, or of any classmate."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from arena._support.kinds import GRADING
from arena.analysis.reports.hands import MAX_LINES
from arena.analysis.reports.pages import render
from arena.analysis.reports.wording import terms_of
from arena.analysis.reviews.leaks import Review
from arena.analysis.tracker.reading import styles_of
from arena.analysis.tracker.style import Style
from arena.hands.narration.telling import tell
from arena.lab.grading.classroom import Classroom, Result
from arena.lab.review.judge import Judge
from arena.lab.review.reviewing import Reviewing
from arena.options.lab import ReviewOptions
from arena.options.option import Given
from storage.database import Database
from storage.hands import HandNotes, hands_by_id
from storage.matches import played_matches
from storage.records import StoredHand

MAX_NAME = 50  # characters, which take at most 200 bytes


def page_names(entries: Sequence[str]) -> list[str]:
    """Give each entry a file name that any system can store, even one that ignores case."""
    names: dict[str, str] = {}
    for entry in entries:
        stem = re.sub(r"[^\w ,()-]+", "_", entry)[:MAX_NAME].strip()
        numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(each for each in numbered if each.casefold() not in names)
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


def feedback_page(
    classroom: Classroom, result: Result, judge: Judge | None, workers: int | None
) -> str:
    """Write an entry's results, faults and leaks as a page that needs no other file."""
    database, settings = classroom.database, classroom.settings
    style: Style | None = None
    review: Review | None = None
    if result.event and result.entry.spec and any(mark.hands for mark in result.marks):
        own = {"tournament": result.event, "game": settings.game, "bot": result.entry.spec.label}
        (style,) = styles_of(database, own)
        if judge:
            review = _review(database, judge, own, workers)
    examples = hands_by_id(database, [spot.example for spot in style.spots] if style else [])
    return render(
        "feedback.html",
        **terms_of(settings.game)._asdict(),
        result=result,
        seats=settings.seats,
        stakes={key: getattr(settings, key) for key in ("blinds", "ante", "stack", "dealer")},
        style=style,
        stories={hand.id: _story(hand) for hand in examples},
        review=review,
    )


def _review(database: Database, judge: Judge, own: dict[str, Any], workers: int | None) -> Review:
    """Have the first run against each baseline judged. Those hands were stored first."""
    matches = played_matches(database, own["tournament"])
    hands = sum(hands for key, hands in matches.items() if not key.first_deal)
    return Reviewing(database, judge, own, hands, Given(ReviewOptions, {"workers": workers})).run()


def _story(hand: StoredHand) -> str:
    """Tell a hand without its notes, where a baseline may have printed anything."""
    _title, *lines = tell(hand, HandNotes(GRADING.family, None, [], [])).splitlines()
    return "\n".join(lines[:MAX_LINES]).strip("\n")
