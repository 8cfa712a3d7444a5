"""The list of games that `arena games` prints."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from os import PathLike, fspath

from arena._support.results import Rows, flat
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


def list_games(files: Iterable[str | PathLike[str]]) -> Rows[ListedGame]:
    for file in files:
        GAMES.in_file(fspath(file))
    return Rows(map(_listed, GAMES.names()), _data_of, cells_of)


def cells_of(game: ListedGame) -> dict[str, str]:
    """Write out a game for people, by the headers of its columns."""
    seats = "–".join(map(str, sorted({*game.seats[:1], *game.seats[-1:]})))
    about = game.error or game.about
    return {"game": game.game, "title": game.title, "seats": seats, "about": about}


def _data_of(game: ListedGame) -> dict[str, object]:
    return flat(asdict(game))


def _listed(name: str) -> ListedGame:
    try:
        game, plugin = GAMES.to_play(name), GAMES.plugin(name)
    except ArenaError as error:
        return ListedGame(name, error=str(error))
    source = str(plugin.source) if plugin else "bundled"
    return ListedGame(name, game.title, game.summary, list(game.table_sizes), game.unit, source)
