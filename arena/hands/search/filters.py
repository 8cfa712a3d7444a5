"""From the filters that a user typed to those that storage takes."""

from collections.abc import Mapping
from math import isfinite
from numbers import Integral, Real
from typing import Any, get_args

from arena._support.database import find_event
from arena.engine.seats.seat import FaultKind
from arena.errors import ArenaError
from arena.games import GAMES, leduc
from arena.games.game import Game
from arena.games.positions import IN_TURN, POSITIONS, places_called
from arena.hands.search.typed_cards import holdem_cards, leduc_cards
from arena.options.hands import Filters
from arena.options.option import Given
from arena.options.values import choice
from storage.catalog import read_labels
from storage.database import Database
from storage.filters import ANY_FAULT, HandFilter
from storage.records import STREETS, EventRecord

NAMES_LISTED = 20


def hand_filter(database: Database, options: Mapping[str, Any]) -> HandFilter:
    """Check some `Filters` against the database, and turn them into storage's."""
    given = Given(Filters, options)
    record = _event(database, given.get("tournament"))
    event, game = record.id if record else None, choice("game", given.get("game"), GAMES)
    position = choice("position", given.get("position"), POSITIONS + IN_TURN)
    places = None if position is None else places_called(position)
    meant = game or (record.game if record else None)
    misfits = {name: why for name in GAMES if (why := _misfit(GAMES[name], given, position))}
    if meant in misfits:
        raise ArenaError(misfits[meant])
    if isinstance(given.get("cards"), list | tuple):
        given["cards"] = ",".join(map(str, given["cards"]))
    read_cards = leduc_cards if meant == leduc.LEDUC.name else holdem_cards
    unit = GAMES[meant].unit if meant else "big blinds"
    min_pot, max_pot = _bounds("pot", unit, given)
    min_result, max_result = _bounds("result", unit, given)
    return HandFilter(
        event=event,
        game=game,
        other_than=tuple(misfits),
        all_in=given["all_in"],
        min_pot=min_pot,
        max_pot=max_pot,
        street=choice("street", given.get("street"), STREETS),
        showdown=given["showdown"],
        bot=_label(database, event, given.get("bot")),
        opponent=_label(database, event, given.get("opponent")),
        places=places,
        cards=read_cards(str(given["cards"])) if "cards" in given else None,
        min_result=min_result,
        max_result=max_result,
        fault=choice("fault", given.get("fault"), (ANY_FAULT, *get_args(FaultKind))),
    )


def _misfit(game: Game, given: Mapping[str, Any], position: str | None) -> str | None:
    """Say why these filters mean nothing in this game, if so."""
    if game.is_banked and (name := min(given.keys() & {"cards", "street"}, default=None)):
        return f"The filter {name} is for poker, and means nothing in blackjack."
    if game is leduc.LEDUC and str(given.get("street")).lower() in STREETS[2:]:
        return "Leduc has only the streets preflop and flop."
    if position not in (None, *(names := game.positions or POSITIONS)):
        return f"The position {position} is not in {game.name}. Choose from: {', '.join(names)}."
    return None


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
