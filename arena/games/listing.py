"""The list of games that `arena games` prints."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike, fspath

from arena.errors import ArenaError
from arena.games.registry import GAMES


@dataclass(frozen=True)
class ListedGame:
    """A game in the list. One that does not load has only its name and the `error`."""

    game: str
    title: str = ""
    about: str = ""
    seats: list[int] = field(default_factory=list)
    unit: str = ""
    source: str = ""  # "bundled", or the plugin's module or file
    error: str | None = None


def list_games(files: Iterable[str | PathLike[str]]) -> list[ListedGame]:
    for file in files:
        GAMES.in_file(fspath(file))
    return list(map(_listed, GAMES.names()))


def _listed(name: str) -> ListedGame:
    try:
        game, plugin = GAMES.to_play(name), GAMES.plugin(name)
    except ArenaError as error:
        return ListedGame(name, error=str(error))
    source = str(plugin.source) if plugin else "bundled"
    return ListedGame(name, game.title, game.summary, list(game.table_sizes), game.unit, source)
