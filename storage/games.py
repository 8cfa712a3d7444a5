"""Reading the descriptions of the stored games. This needs neither their plugins nor SQLAlchemy."""

import json
from collections import defaultdict

from storage.backend import VERSION_TABLE, Browser
from storage.database import FIRST_REVISION, Database
from storage.first_games import FIRST_GAMES
from storage.outages import retried
from storage.records import GameRecord

_PLAYED = "SELECT game FROM events UNION SELECT game FROM matches"


@retried
def read_games(database: Database) -> dict[str, GameRecord]:
    """Read the description of each game that has an event or a hand here, by its name."""
    with database.browsing() as browser:
        if _is_undescribed(browser):
            played = {name for (name,) in browser.fetch(_PLAYED)}
            return {name: game for name, game in FIRST_GAMES.items() if name in played}
        return _described(browser)


def games_in(browser: Browser) -> dict[str, GameRecord]:
    """Read a description for every hand in a snapshot, and perhaps of other games too."""
    return FIRST_GAMES if _is_undescribed(browser) else FIRST_GAMES | _described(browser)


def _is_undescribed(browser: Browser) -> bool:
    return browser.fetch(f"SELECT version_num FROM {VERSION_TABLE}") == [(FIRST_REVISION,)]


def _described(browser: Browser) -> dict[str, GameRecord]:
    names = defaultdict[tuple[str, str], dict[int, str]](dict)
    for game, part, code, name in browser.fetch(
        "SELECT game, part, code, name FROM game_names ORDER BY game, part, code"
    ):
        names[game, part][code] = name
    return {
        game: GameRecord(
            name=game,
            title=title,
            unit=unit,
            is_banked=bool(is_banked),
            streets=tuple(names[game, "street"].values()),
            kinds=tuple(names[game, "kind"].values()),
            positions=_by_table_size(names[game, "position"]),
            details=json.loads(details),
        )
        for game, title, unit, is_banked, details in browser.fetch(
            "SELECT name, title, unit, is_banked, details FROM games ORDER BY name"
        )
    }


def _by_table_size(positions: dict[int, str]) -> dict[int, tuple[str, ...]]:
    tables: dict[int, tuple[str, ...]] = {}
    for code, name in positions.items():
        tables[code // 10] = (*tables.get(code // 10, ()), name)
    return tables
