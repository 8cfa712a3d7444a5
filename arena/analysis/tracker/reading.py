"""Playing styles from the database, in one pass over its hands.

A game's `tracker` names a function like `simple_styles`, which serves a game that names none.
"""

from typing import Any, Unpack

from arena._support.database import Location, open_database
from arena._support.printing import Figure
from arena._support.results import Rows, flat
from arena._support.tables import with_margin
from arena.analysis.tracker.simple import simple_styles
from arena.analysis.tracker.style import Style, header_of, rate_in_words
from arena.games import GAMES
from arena.games.abilities import load_ability
from arena.hands.search.filters import hand_filter
from arena.options.hands import Filters
from storage.batches import snapshot_of
from storage.database import Database
from storage.filters import HandFilter
from storage.games import read_games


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
        return styles_of(database, hand_filter(database, options))


def styles_of(database: Database, where: HandFilter) -> list[Style]:
    """Work out the styles of the seats that the filter means, those with most hands first."""
    styles: list[Style] = []
    games = read_games(database)
    with snapshot_of(database) as snapshot:
        entrants = snapshot.entrants()
        for name in filter(where.allows, games):
            game = GAMES[name]
            tracker = load_ability(game.tracker) if game.tracker else simple_styles
            styles += tracker(game, entrants, snapshot, where._replace(game=name))
    return sorted(styles, key=lambda style: (-style.hands, style.bot))
