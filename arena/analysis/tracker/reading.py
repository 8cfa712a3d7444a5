"""Playing styles from the database, in one pass over its hands."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from arena._support.database import Location, open_database
from arena.analysis.tracker.counting import Count
from arena.analysis.tracker.small_games import small_game_styles
from arena.analysis.tracker.style import Style
from arena.games import GAMES
from arena.hands.search.filters import hand_filter
from storage.batches import Batch, snapshot_of
from storage.database import Database
from storage.filters import HandFilter


def read_stats(db: Location = None, **options: Any) -> list[dict[str, Any]]:
    """Do what `arena stats` does, with its filters, and return a row for each bot."""
    return [style.as_row() for style in read_styles(db, **options)]


def read_styles(db: Location = None, **options: Any) -> list[Style]:
    with open_database(db) as database:
        return styles_of(database, hand_filter(database, options))


def styles_of(database: Database, where: HandFilter) -> list[Style]:
    """Work out the styles of the seats that the filter means, those with most hands first."""
    styles: list[Style] = []
    with snapshot_of(database) as snapshot:
        entrants = snapshot.entrants()
        for name, game in GAMES.items():
            if where.game not in (None, name) or name in where.other_than:
                continue
            if game.fixed_stakes:
                seats = snapshot.seats(where._replace(game=name))
                styles += small_game_styles(game, entrants, seats)
            else:
                count = Count(entrants, name)
                _add_all(count, snapshot.batches(where._replace(game=name)))
                styles += count.styles()
    return sorted(styles, key=lambda style: (-style.hands, style.bot))


def _add_all(count: Count, batches: Iterable[Batch]) -> None:
    """Count every batch in another thread, while the database reads the next."""
    with ThreadPoolExecutor(1) as counter:
        adding = counter.submit(lambda: None)
        for batch in batches:
            adding.result()
            adding = counter.submit(count.add, batch)
        adding.result()
