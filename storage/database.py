"""Opening the database: recognising it, migrating it, and running transactions on it.

SQLAlchemy takes longer to import than a search takes to run, so it waits until it is needed.
"""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from storage import StorageError
from storage.backend import LOCK_WAIT, Backend, Browser, Parameters, Selection
from storage.locations import PostgresUrl, locate
from storage.sqlite import SqliteFile

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from storage.records import GameRecord

FIRST_REVISION, REVISION = "0001", "0008"


class Database:
    """A SQLite file or a PostgreSQL database. Only `create` fills a new one with tables.

    One of an older revision can be read as it is. It is migrated only when something is to be
    stored in it, so it can be read, or copied as a backup, where it cannot be written.
    """

    def __init__(self, location: str, create: bool = False) -> None:
        place = locate(location)
        self.name = str(place)  # with no password
        self.location = place.whole if isinstance(place, PostgresUrl) else self.name  # never shown
        self._backend = SqliteFile(place, create) if isinstance(place, Path) else _postgres(place)
        self.dialect = self._backend.dialect
        self.game_last_stored: GameRecord | None = None  # so its description is known to be here
        try:
            self._revision = self._checked_revision(create)
            if create:
                self.migrate()
        except BaseException:
            self.close()
            raise

    def browsing(self, scanning: bool = False) -> AbstractContextManager[Browser]:
        """Open a snapshot for SQL as text. `scanning` is for reading many rows to find few."""
        return self._backend.browsing(scanning)

    def reading(self) -> AbstractContextManager[Connection]:
        """Open a snapshot for SQLAlchemy."""
        return self._backend.reading()

    def writing(self, wait: int = LOCK_WAIT) -> AbstractContextManager[Connection]:
        """Open a transaction that holds the write lock from its start, so its reads stay true.

        It fails if another writer keeps the lock for `wait` seconds.
        """
        return self._backend.writing(wait)

    def selecting(self, query: str, parameters: Parameters) -> AbstractContextManager[Selection]:
        """Stream a user's SQL, which may read anything and change nothing."""
        return self._backend.selecting(query, parameters)

    def has_reached(self, revision: str) -> bool:
        """Say whether it has this revision's tables, which another process may have added."""
        return self._revision == REVISION or (self._backend.revision() or "") >= revision

    def close(self) -> None:
        self._backend.close()

    def _checked_revision(self, create: bool) -> str | None:
        revision = self._backend.revision()
        if revision is None:
            if not create:
                message = f"There is no database at {self.name} yet. Run a tournament first."
                raise StorageError(message)
        elif not revision.isdigit():
            raise self._backend.error("it is damaged")
        elif not int(FIRST_REVISION) <= int(revision) <= int(REVISION):
            cause = "it was written by a newer release of the arena; upgrade to open it"
            raise self._backend.error(cause)
        return revision

    def migrate(self) -> None:
        """Bring the tables up to date, if they are not."""
        if self._revision == REVISION:
            return
        from alembic import command
        from alembic.config import Config

        self._backend.prepare()
        config = Config()
        config.set_main_option("script_location", str(migrations()).replace("%", "%%"))
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        self._revision = REVISION


def _postgres(url: PostgresUrl) -> Backend:
    try:
        import psycopg  # noqa: F401
    except ImportError:
        message = 'PostgreSQL needs psycopg. In the arena\'s folder, run: pip install ".[postgres]"'
        raise StorageError(message) from None
    from storage.postgres import PostgresDatabase

    return PostgresDatabase(url)


def migrations() -> Path:
    """Find the migrations: inside this package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    shipped = package / "migrations"
    return shipped if shipped.is_dir() else package.parent / "alembic"
