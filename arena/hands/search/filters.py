"""From the filters that a user typed to those that storage takes."""

from collections.abc import Mapping
from math import isfinite
from numbers import Integral, Real
from typing import Any, get_args

from arena._support.database import find_event
from arena.engine.matches.description import description_of
from arena.engine.seats.seat import FaultKind
from arena.errors import ArenaError
from arena.games import GAMES
from arena.hands.search.meanings import meanings_of
from arena.options.hands import Filters
from arena.options.option import Given
from arena.options.values import choice
from storage.catalog import read_labels, read_versions
from storage.database import Database
from storage.filters import ANY_FAULT, HandFilter
from storage.games import read_games
from storage.records import EventRecord

NAMES_LISTED = 20


def hand_filter(database: Database, options: Mapping[str, Any]) -> HandFilter:
    """Check some `Filters` against the database, and turn them into storage's."""
    given = Given(Filters, options)
    record = _event(database, given.get("tournament"))
    event, games = record.id if record else None, read_games(database)
    if (game := given.get("game")) not in games:
        game = choice("game", game, [*GAMES, *(name for name in games if name not in GAMES)])
    name = game or (record.game if record else None)
    meant = games.get(name) or description_of(GAMES[name]) if name else None
    unit = meant.unit if meant else "big blinds"
    min_pot, max_pot = _bounds("pot", unit, given)
    min_result, max_result = _bounds("result", unit, given)
    bot = _label(database, event, given.get("bot"))
    return HandFilter(
        event=event,
        game=game,
        meanings=meanings_of(given, games.values(), meant),
        all_in=given["all_in"],
        min_pot=min_pot,
        max_pot=max_pot,
        showdown=given["showdown"],
        still_counting=given["still_counting"],
        bot=bot,
        version=_version(database, event, bot, given.get("version")),
        opponent=_label(database, event, given.get("opponent")),
        min_result=min_result,
        max_result=max_result,
        fault=choice("fault", given.get("fault"), (ANY_FAULT, *get_args(FaultKind))),
    )


def _event(database: Database, number: object) -> EventRecord | None:
    if number is None:
        return None
    if not isinstance(number, Integral):
        raise ArenaError(f"A tournament is given by its number, not {number!r}.")
    return find_event(database, int(number))


def _label(database: Database, event: int | None, name: object) -> str | None:
    if name is None:
        return None
    labels = read_labels(database, event)
    if str(name) in labels:
        return str(name)
    from difflib import get_close_matches

    folded = {label.casefold(): label for label in sorted(labels)}
    nearest = get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5)
    listed = ", ".join(sorted(labels)[:NAMES_LISTED]) + ", ..." * (len(labels) > NAMES_LISTED)
    advice = f"Did you mean {folded[nearest[0]]!r}?" if nearest else f"Choose from: {listed}."
    place = database.name if event is None else f"tournament {event}"
    raise ArenaError(f"There is no bot {name!r} in {place}. {advice}")


def _version(
    database: Database, event: int | None, bot: str | None, start: str | None
) -> str | None:
    if start is None:
        return None
    versions = sorted(read_versions(database, event, bot))
    if not any(version.startswith(start.lower()) for version in versions):
        listed = ", ".join(version[:8] for version in versions[:NAMES_LISTED])
        whose = f" of {bot}" if bot else ""
        raise ArenaError(f"No version{whose} begins with {start!r}. Choose from: {listed}.")
    return start.lower()


def _bounds(what: str, unit: str, given: Mapping[str, Any]) -> tuple[float | None, float | None]:
    low, high = (_amount(what, unit, given.get(f"{end}_{what}")) for end in ("min", "max"))
    if low is not None and high is not None and low > high:
        raise ArenaError(f"No {what} is at least {low:g} and at most {high:g} {unit}.")
    return low, high


def _amount(what: str, unit: str, value: object) -> float | None:
    if value is None:
        return None
    if not isinstance(value, Real) or not isfinite(value):
        raise ArenaError(f"A bound on the {what} is a number of {unit}, not {value!r}.")
    return float(value)
