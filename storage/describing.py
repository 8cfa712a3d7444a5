"""Storing a game's description, which must go on fitting the hands that are already stored."""

from sqlalchemy import Connection, select

from storage import StorageError
from storage.records import GameRecord
from storage.schema import game_names, games, matches

Names = dict[tuple[str, int], str]  # by part and code


def save_game(connection: Connection, game: GameRecord) -> None:
    """Store or refresh a description. Names that it has dropped are kept for the stored hands."""
    names, stored = game.names(), _stored_names(connection, game)
    if stored and connection.scalar(select(matches.c.id).filter_by(game=game.name).limit(1)):
        for (part, code), old in stored.items():
            if (new := names.setdefault((part, code), old)) != old and part != "position":
                raise StorageError(
                    f"The stored hands of {game.name} have the {part} {old!r} where the game has "
                    f"{new!r}. Give the changed game a new name, or use another database."
                )
    connection.execute(game_names.delete().filter_by(game=game.name))
    connection.execute(games.delete().filter_by(name=game.name))
    connection.execute(games.insert(), {name: getattr(game, name) for name in games.c.keys()})  # noqa: SIM118
    connection.execute(
        game_names.insert().values(game=game.name),
        [{"part": part, "code": code, "name": name} for (part, code), name in names.items()],
    )


def ensure_game(connection: Connection, game: GameRecord) -> None:
    """Store a description, unless the stored one already names all that its hands may hold."""
    if not game.names().items() <= _stored_names(connection, game).items():
        save_game(connection, game)


def _stored_names(connection: Connection, game: GameRecord) -> Names:
    rows = connection.execute(select(game_names).filter_by(game=game.name))
    return {(row.part, row.code): row.name for row in rows}
