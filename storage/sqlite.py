"""A database in a SQLite file."""

from __future__ import annotations

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from storage import StorageError
from storage.backend import (
    LOCK_WAIT,
    LOCKED,
    NOT_OURS,
    VERSION_TABLE,
    Backend,
    Browser,
    Parameters,
    Row,
    Selection,
)
from storage.dialect import SQLITE
from storage.sqlite_selecting import select

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

KEPT_CONNECTIONS = 40  # one for each of a server's threads, since a new one reads the schema
MAPPED_BYTES = 2**31

_PLAIN_CAUSES = {
    "SQLITE_NOTADB": NOT_OURS,
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk is full or failing",
    "SQLITE_READONLY": "it is not writable",
    "SQLITE_CANTOPEN": "it cannot be opened; check the permissions of the file and its folder",
    "SQLITE_BUSY": LOCKED,
    "SQLITE_CORRUPT": "the file is damaged",
}


class SqliteFile(Backend):
    dialect = SQLITE

    def __init__(self, path: Path, create: bool) -> None:
        self._path, self.name = path, str(path)
        if path.is_dir():
            raise self.error("it is a folder")
        if create and not path.parent.is_dir():
            raise self.error(f"there is no folder {path.parent}")
        self._read_only = path.exists() and not all(
            os.access(each, os.W_OK) for each in (path, path.parent)
        )
        if create and self._read_only:
            raise self.error("it, or its folder, is not writable")
        self._engine: Engine | None = None
        self._idle: list[sqlite3.Connection] = []  # for browsing

    def revision(self) -> str | None:
        if not self._path.exists():
            return None
        with self._explained(), closing(self._connect(read_only=True)) as connection:
            names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master")]
            one_byte = self._path.stat().st_size == 1  # which SQLite takes for an empty file
            if not (names or one_byte):
                return None
            if VERSION_TABLE not in names:
                raise self.error(NOT_OURS)
            query = f"SELECT max(version_num) FROM {VERSION_TABLE}"
            return str(connection.execute(query).fetchone()[0])

    def prepare(self) -> None:
        """Turn on the write-ahead log, for readers during a run. SQLite won't wait for its lock."""
        deadline = time.monotonic() + LOCK_WAIT
        with self._explained(), closing(self._connect(self._read_only)) as connection:
            while True:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.Error as error:
                    if _code(error) != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)

    @contextmanager
    def browsing(self, scanning: bool) -> Iterator[Browser]:
        # A mapped file counts as memory, and an immutable one would not be seen to change.
        is_kept = not (scanning or self._read_only)
        with self._kept() if is_kept else self._unable_to_write() as connection:
            if scanning:
                connection.execute("PRAGMA automatic_index = OFF")  # or each match gets one
                connection.execute(f"PRAGMA mmap_size = {MAPPED_BYTES}")
            with closing(_Browser(connection)) as browser:
                yield browser

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self, wait: int) -> Iterator[Connection]:
        with self._transaction() as connection:
            # With a write-ahead log this can lose the last commits to a power cut, but not corrupt.
            connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * wait}")
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * LOCK_WAIT}")
            yield connection

    @contextmanager
    def selecting(self, query: str, parameters: Parameters) -> Iterator[Selection]:
        with self._unable_to_write() as connection, select(connection, query, parameters) as found:
            yield found

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _kept(self) -> Iterator[sqlite3.Connection]:
        """Lend a connection that cannot write. A new one takes longer than most queries."""
        with self._explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                (connection := self._connect(read_only=False)).execute("PRAGMA query_only = ON")
            try:
                yield connection
            except BaseException:
                connection.close()
                raise
            self._idle.append(connection)

    @contextmanager
    def _unable_to_write(self) -> Iterator[sqlite3.Connection]:
        """Open a new connection that cannot write, and needs no SQLAlchemy."""
        with self._explained(), closing(self._connect(self._read_only)) as connection:
            connection.execute("PRAGMA query_only = ON")
            yield connection

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        from sqlalchemy import QueuePool, create_engine
        from sqlalchemy.exc import DBAPIError

        self._engine = self._engine or create_engine(
            "sqlite://",
            creator=lambda: self._connect(self._read_only),
            poolclass=QueuePool,
            pool_size=KEPT_CONNECTIONS,
            max_overflow=-1,  # so that a reader never waits for one
        )
        try:
            with self._explained(), self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            raise self._failure(error.orig) from error

    def _connect(self, read_only: bool) -> sqlite3.Connection:
        uri = self._path.as_uri()
        if read_only:  # `immutable` leaves no files beside it, but would miss a log that is there
            in_use = any(Path(f"{self._path}{suffix}").exists() for suffix in ("-wal", "-journal"))
            uri += "?mode=ro" if in_use else "?immutable=1"
        return sqlite3.connect(
            uri, LOCK_WAIT, isolation_level=None, check_same_thread=False, uri=True
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._failure(error) from error
        except zlib.error as error:
            raise self.error(_PLAIN_CAUSES["SQLITE_CORRUPT"]) from error

    def _failure(self, error: BaseException | None) -> StorageError:
        return self.error(_PLAIN_CAUSES.get(_code(error), str(error)))


class _Browser:
    dialect = SQLITE

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._cursors = connection, WeakSet[sqlite3.Cursor]()
        connection.execute("BEGIN")

    def fetch(self, query: str, **values: Any) -> list[Row]:
        return list(self.stream(query, **values))

    def stream(self, query: str, **values: Any) -> Iterator[Row]:
        lists = {name: json.dumps(each) for name, each in values.items() if type(each) is list}
        self._cursors.add(cursor := self._connection.execute(query, values | lists))
        return cursor

    def close(self) -> None:
        """End the snapshot, which a query that was not read to its end would keep."""
        for cursor in self._cursors:
            cursor.close()
        self._connection.rollback()


def _code(error: BaseException | None) -> str:
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
