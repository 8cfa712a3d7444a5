"""Where the database is, and which tournament in it is meant."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from shlex import quote

from arena._support.kinds import ROUND_ROBIN, kind_of
from arena._support.stored_games import Descriptions, described_by
from arena.errors import ArenaError
from storage import StorageError
from storage.catalog import read_event, read_events
from storage.database import Database
from storage.games import read_games
from storage.locations import PostgresUrl, locate
from storage.records import EventRecord

Location = str | os.PathLike[str] | None


@contextmanager
def open_database(db: Location, create: bool = False) -> Iterator[Database]:
    """Open a database, and let `GAMES` know of the games that it describes."""
    with (
        _as_arena_error(),
        closing(Database(_location(db), create)) as database,
        described_by(lambda: _plugins_in(database)),
    ):
        yield database


def place_of(db: Location) -> Path | PostgresUrl:
    with _as_arena_error():
        return locate(_location(db))


def make_private(db: Location) -> None:
    """Let only its owner read a database file that is about to be filled. SQLite's logs follow."""
    file = place_of(db)
    with suppress(OSError):  # opening it says what is wrong with the path
        if isinstance(file, Path) and (not file.exists() or _is_empty(file)):
            file.touch(0o600)
            file.chmod(0o600)


def db_flag(db: Location) -> str:
    """Return the `--db` flag that a suggested command needs, to read the same database."""
    if _location(db) == _location(None):
        return ""
    place = place_of(db)
    return f" --db {quote(_location(db) if isinstance(place, Path) else place.shown)}"


def database_files(db: Location) -> set[Path]:
    """List the database's files, which hold every card and are never among a bot's files."""
    place = place_of(db)
    if not isinstance(place, Path):  # the password to the server opens them all
        return {Path(os.path.expanduser(os.environ.get("PGPASSFILE") or "~/.pgpass")).resolve()}
    return {Path(f"{place}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")}


def find_tournament(database: Database, number: int | None) -> EventRecord:
    """Find the tournament with this number, or else the latest."""
    tournaments = {event.id: event for event in read_events(database, ROUND_ROBIN.family)}
    if not tournaments:
        raise ArenaError(f"There is no tournament in {database.name} yet.")
    if number is not None and number not in tournaments:
        raise ArenaError(
            f"There is no tournament {number} in {database.name}. The latest is {max(tournaments)}."
        )
    return tournaments[max(tournaments) if number is None else number]


def find_event(database: Database, number: int | None) -> EventRecord:
    """Find the event with this number, or else the latest tournament, or else the latest event."""
    if number is not None and (found := read_event(database, number)):
        return found
    events = {event.id: event for event in read_events(database)}
    if not events:
        raise ArenaError(f"There are no hands in {database.name} yet.")
    if number is None:
        return max(events.values(), key=lambda event: (kind_of(event).is_tournament, event.id))
    raise ArenaError(
        f"There is no tournament {number} in {database.name}. The latest is {max(events)}."
    )


def _plugins_in(database: Database) -> Descriptions:
    return {name: game.details for name, game in read_games(database).items() if game.details}


def _is_empty(file: Path) -> bool:
    return file.is_file() and not file.stat().st_size


def _location(db: Location) -> str:
    return os.fspath(db) if db is not None else os.environ.get("ARENA_DB") or "arena.db"


@contextmanager
def _as_arena_error() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise ArenaError(" ".join([str(error), *getattr(error, "__notes__", [])])) from error
