"""Keeping a large tournament's playing styles in the database, so that they are counted once."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from arena._support.kinds import kind_of
from arena.analysis.tracker.style import CostlySpot, Rate, Style, Winnings
from arena.games import GAMES
from arena.games.registry import DEFAULT_GAME
from arena.plugins.release import release
from storage import StorageError
from storage.catalog import read_event
from storage.database import Database
from storage.filters import HandFilter
from storage.indexing import StoredMatch, read_matches
from storage.stats import read_kept_stats, save_stats

FEWEST_HANDS = 100_000  # fewer are counted in less time than it takes to load the kernels

_SPLITS = ("by_position", "by_street", "by_showdown")


def counted_once(
    count: Callable[[HandFilter], list[Style]], database: Database, where: HandFilter
) -> list[Style]:
    """Return `count(where)`. For all the hands of one large tournament, it is read or else kept."""
    if not (matches := matches_worth_keeping(database, where)):
        return count(where)
    # A stored match never changes, so only other matches or other code can give other styles.
    event, ids = matches[0].event, [match.id for match in matches]
    stamp = hashlib.sha256(f"{release()} {ids}".encode()).hexdigest()
    if kept := read_kept_stats(database, event, stamp):
        return list(map(_from_json, kept))
    styles = count(HandFilter(game=matches[0].game, matches=frozenset(ids)))
    with suppress(StorageError):  # it only saves time
        save_stats(database, event, stamp, list(map(_as_json, styles)))
    return styles


def matches_worth_keeping(database: Database, where: HandFilter) -> Sequence[StoredMatch]:
    """List the matches that a filter means, if it takes them whole from one large tournament.

    That must be finished, and have hold'em's tracker: a plugin's may change with no new release.
    """
    if where._replace(event=None, game=None, still_counting=False) != HandFilter():
        return []
    matches = read_matches(database, where)
    if len({x.event for x in matches}) != 1 or sum(x.hands for x in matches) < FEWEST_HANDS:
        return []
    event = read_event(database, matches[0].event)
    if not (event and event.finished and kind_of(event).is_tournament):
        return []
    return matches if GAMES[event.game].tracker == GAMES[DEFAULT_GAME].tracker else []


def _as_json(style: Style) -> dict[str, Any]:
    return vars(style) | {"_grid": [column.tolist() for column in style._grid]}


def _from_json(kept: dict[str, Any]) -> Style:
    """Make a style again. JSON has turned each of its tuples into a list."""

    def fields(row: list[Any]) -> list[Any]:
        return [tuple(each) if isinstance(each, list) else each for each in row]

    rebuilt: dict[str, Any] = {
        "rates": {name: Rate._make(row) for name, row in kept["rates"].items()},
        "winnings": Winnings._make(fields(kept["winnings"])),
        "spots": [CostlySpot._make(fields(row)) for row in kept["spots"]],
        "_grid": list(map(np.array, kept["_grid"])),
    }
    for split in _SPLITS:
        rebuilt[split] = {part: Winnings._make(fields(row)) for part, row in kept[split].items()}
    return Style(**kept | rebuilt)
