"""Playing styles from the database, in one pass over its hands.

A game's `tracker` names a function like `simple_styles`, which serves a game that names none.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

from arena._support.database import Location, open_database
from arena._support.printing import Figure
from arena._support.results import Rows, flat
from arena._support.tables import with_margin
from arena.analysis.tracker.kept import counted_once, matches_worth_keeping
from arena.analysis.tracker.style import CostlySpot, Style, header_of, rate_in_words
from arena.games import GAMES
from arena.games.abilities import load_ability
from arena.games.positions import POSITIONS
from arena.hands.search.filters import hand_filter
from arena.hands.search.meanings import exact_position
from arena.hands.search.situations import Situation
from arena.options.hands import Filters
from arena.options.option import without_nones
from storage.batches import snapshot_of
from storage.database import Database
from storage.filters import NO_VERSION, HandFilter
from storage.games import read_games
from storage.records import EventRecord

_SIMPLE = "arena.analysis.tracker.simple:simple_styles"  # by name, as it loads numba


def read_stats(db: Location = None, **options: Unpack[Filters]) -> Rows[dict[str, Any]]:
    """Do what `arena stats` does, with its filters, and return a row for each bot."""
    return Rows((style.as_row() for style in read_styles(db, **options)), _data_of, _cells_of)


def _data_of(row: dict[str, Any]) -> dict[str, object]:
    return flat({name: value for name, value in row.items() if name not in ("winnings", "spots")})


def _cells_of(row: dict[str, Any]) -> dict[str, object]:
    rates = (name for name in row if f"{name}_chances" in row)
    return {
        "bot": row["bot"],
        "version": (row["version"] or "imported")[:8],
        "game": row["game"],
        "hands": Figure(f"{row['hands']:,}"),
        f"{GAMES[row['game']].rate_unit} ±95%": with_margin(row["bb_per_100"], row["ci95"]),
        **{
            header_of(name): Figure(rate_in_words(name, row[f"{name}_times"], row[name]))
            for name in rates
        },
    }


def read_styles(db: Location = None, **options: Unpack[Filters]) -> list[Style]:
    with open_database(db) as database:
        return styles_of(database, options)


def styles_of(
    database: Database, filters: Mapping[str, Any], own_matches: frozenset[int] | None = None
) -> list[Style]:
    """Work out the styles of the seats that some `Filters` mean, those with most hands first.

    With `own_matches`, only those count, and no cards are read but those of the filters' `bot`.
    """
    where = hand_filter(database, filters)._replace(matches=own_matches)
    count = partial(_count, database, hide_others=own_matches is not None)
    styles = counted_once(count, database, where)
    games = read_games(database)
    for style in styles:
        own = {"game": style.game if len(games) > 1 else None, "bot": style.bot}
        own["version"] = (style.version or NO_VERSION)[:8]
        style.spots[:] = (_with_filters(spot, without_nones(filters), own) for spot in style.spots)
    return sorted(styles, key=lambda style: (-style.hands, style.bot))


def styles_in(database: Database, event: EventRecord) -> list[Style]:
    """Work out an event's styles from the matches that still count, as its leaderboard does."""
    return styles_of(database, {"tournament": event.id, "still_counting": True})


def outward_styles_in(database: Database, event: EventRecord) -> list[Style]:
    """Work out an event's styles for someone who may not see its hidden cards."""
    return [style.outwardly() for style in styles_in(database, event)]


def keep_styles(database: Database, tournament: int) -> None:
    """Count a tournament that has just finished, if it is so large that its readers would wait."""
    where = HandFilter(tournament, still_counting=True)
    if matches_worth_keeping(database, where):
        counted_once(partial(_count, database), database, where)


def _count(database: Database, where: HandFilter, hide_others: bool = False) -> list[Style]:
    styles: list[Style] = []
    games = read_games(database)
    with snapshot_of(database) as snapshot:
        entrants = snapshot.entrants()
        if hide_others:
            entrants = [each._replace(cards_known=each.label == where.bot) for each in entrants]
        for name in filter(where.allows, games):
            game = GAMES[name]
            tracker = load_ability(game.tracker or _SIMPLE)
            styles += tracker(game, entrants, snapshot, where._replace(game=name))
    return styles


def _with_filters(spot: CostlySpot, given: dict[str, Any], own: dict[str, Any]) -> CostlySpot:
    """Add a spot's filters to those given, unless that would change what one of them means."""
    if given.keys() & {"street", "showdown", *Situation._fields}:
        return spot
    place: dict[str, object] = {"in_position": spot.position == "in position"}
    if spot.position in POSITIONS:
        if given.get("position", spot.position).upper().split()[0] != spot.position:
            return spot  # it was asked for by its second name
        place = {"position": exact_position(spot.position)}
    decision = {name: getattr(spot, name) for name in ("street", "action", "facing", "holding")}
    seat = {"tournament": given.get("tournament")} | given | without_nones(own)
    return spot._replace(filters=without_nones(seat | decision | place))
