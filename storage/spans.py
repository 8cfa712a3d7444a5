"""Dividing the hands of some matches into spans of ids, each small enough to hold in memory."""

from collections.abc import Iterator
from typing import NamedTuple

from storage.backend import Browser
from storage.conditions import Conditions
from storage.filters import HandFilter

BATCH_HANDS = 5_000
BATCH_MOVES = 1_000_000  # in characters: one raising war can take thousands of moves

_MATCHES = """
SELECT event_id, hands.id, hand_count, imports.hand_id IS NOT NULL,
       (SELECT count(*) FROM match_seats WHERE match_id = matches.id AND place IS NULL)
FROM matches
{join} hands ON hands.id = (SELECT min(id) FROM hands WHERE match_id = matches.id)
LEFT JOIN imports ON imports.hand_id = hands.id
WHERE {condition} ORDER BY matches.id
"""
_SIZE = "SELECT sum(length(moves)) FROM hands WHERE id BETWEEN $first AND $last"


class Span(NamedTuple):
    """Hands of one event that have consecutive ids."""

    first: int
    last: int
    is_imported: bool
    starts_alike: bool  # whether every hand has the first one's positions, stacks and blinds


def spans_of(browser: Browser, where: HandFilter) -> Iterator[Span]:
    """Yield, in order, spans that have all the hands of the matches that the filter allows."""
    for run in _runs(browser, where):
        first = run.first
        while first <= run.last:
            last = min(first + BATCH_HANDS - 1, run.last)
            while last > first and browser.fetch(_SIZE, first=first, last=last)[0][0] > BATCH_MOVES:
                last = (first + last) // 2
            yield run._replace(first=first, last=last)
            first = last + 1


def _runs(browser: Browser, where: HandFilter) -> Iterator[Span]:
    """Join the matches that follow one another into spans of any length."""
    sql = Conditions(where, browser.dialect)
    query = _MATCHES.format(join=browser.dialect.join, condition=sql.on_matches())
    run, kind = None, None
    for event, first, hands, is_imported, unplaced in browser.stream(query, **sql.values):
        # A freezeout's seats have places. A person's may not yet, but then a match is one hand.
        players = unplaced if hands > 1 else 0
        if run and (event, players) == kind and first == run.last + 1:
            run = run._replace(last=run.last + hands)
            continue
        if run:
            yield run
        run, kind = Span(first, first + hands - 1, bool(is_imported), players > 0), (event, players)
    if run:
        yield run
