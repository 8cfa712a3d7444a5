"""A database on a PostgreSQL server. Only a `postgresql://` URL imports this."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from string import Template
from typing import Any

import psycopg
from psycopg.sql import Literal
from sqlalchemy import Connection, Integer, create_engine, exc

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
from storage.dialect import POSTGRES
from storage.locations import PostgresUrl
from storage.outages import ConnectionLostError
from storage.postgres_connecting import Connector, UnreachableError, cause_of, is_lost
from storage.postgres_selecting import ROWS_AT_ONCE, select

# A server has 40 threads, some of which hold two at once. PostgreSQL allows 100 by default.
KEPT_CONNECTIONS, MAX_CONNECTIONS = 20, 60
WRITE_LOCK = int.from_bytes(b"arena")

_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_LOCKING = (
    "BEGIN ISOLATION LEVEL READ COMMITTED;"  # to see what the lock's last holder wrote
    f" SET LOCAL lock_timeout = '{{wait}}s'; SELECT pg_advisory_xact_lock({WRITE_LOCK})"
)
# Text queries name their tables in the best order, and go from one to the next by index. The
# planner's statistics lag behind a run, and would have it read a whole table for each match.
_AS_WRITTEN = (
    "SET LOCAL join_collapse_limit = 1; SET LOCAL enable_seqscan = off;"
    " SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL jit = off"
)
_TABLES = "SELECT relname FROM pg_class WHERE relnamespace = current_schema()::regnamespace"


class PostgresDatabase(Backend):
    dialect = POSTGRES

    def __init__(self, url: PostgresUrl) -> None:
        self.name = url.shown
        self._engine = create_engine(
            "postgresql+psycopg://",
            creator=Connector(url).connect,
            pool_size=KEPT_CONNECTIONS,
            max_overflow=MAX_CONNECTIONS - KEPT_CONNECTIONS,
            pool_timeout=LOCK_WAIT,
            use_native_hstore=False,
        )
        # With `::INTEGER` after it, an id that is too large would be an error, not just unknown.
        dialect = self._engine.dialect
        dialect.colspecs = {
            kind: cast for kind, cast in dialect.colspecs.items() if not issubclass(kind, Integer)
        }

    def revision(self) -> str | None:
        with self.reading() as connection:
            run = connection.exec_driver_sql
            if run("SHOW server_encoding").scalar() not in ("UTF8", "SQL_ASCII"):
                raise self.error("its encoding must be UTF8")
            if not (names := run(f"{_TABLES} AND relkind IN ('r', 'p')").scalars().all()):
                return None
            if VERSION_TABLE not in names:
                raise self.error(NOT_OURS)
            return str(run(f"SELECT max(version_num) FROM {VERSION_TABLE}").scalar())

    def prepare(self) -> None:
        """The server needs nothing."""

    @contextmanager
    def browsing(self, scanning: bool) -> Iterator[Browser]:
        with self._transaction(f"{_SNAPSHOT}; {_AS_WRITTEN}") as connection:
            yield _Browser(_driver_of(connection))

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction(_SNAPSHOT) as connection:
            yield connection

    @contextmanager
    def writing(self, wait: int) -> Iterator[Connection]:
        with self._transaction(_LOCKING.format(wait=wait)) as connection:
            yield connection
            connection.commit()

    @contextmanager
    def selecting(self, query: str, parameters: Parameters) -> Iterator[Selection]:
        with self.reading() as reader, select(_driver_of(reader), query, parameters) as found:
            yield found

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Connection]:
        """Open a transaction, which is rolled back unless it is committed."""
        try:
            with self._engine.connect() as connection:
                _begin(connection, opening)
                try:
                    yield connection
                except psycopg.Error as error:  # from the driver itself, behind SQLAlchemy's back
                    if is_lost(error):
                        connection.invalidate()
                    raise
        except exc.DBAPIError as error:
            raise self._failure(error.orig) from None
        except (psycopg.Error, UnreachableError) as error:
            raise self._failure(error) from None
        except exc.TimeoutError:
            raise self.error(f"all {MAX_CONNECTIONS} connections to it are busy") from None
        except zlib.error as error:
            raise self.error("it is damaged") from error

    def _failure(self, error: BaseException | None) -> StorageError:
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return self.error(LOCKED)
        if is_lost(error):
            return self.error("the connection to it was lost", ConnectionLostError)
        return self.error(cause_of(error))


class _Browser:
    """A browser that puts values into the text, so each query is planned for its own."""

    dialect = POSTGRES

    def __init__(self, connection: psycopg.Connection[Row]) -> None:
        self._connection, self._cursors = connection, count()

    def fetch(self, query: str, **values: Any) -> list[Row]:
        cursor = psycopg.ClientCursor(self._connection)
        return cursor.execute(self._filled(query, values)).fetchall()

    def stream(self, query: str, **values: Any) -> Iterator[Row]:
        name = f"rows_{next(self._cursors)}"  # the transaction's end closes it
        cursor = psycopg.ClientCursor(self._connection)
        cursor.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {self._filled(query, values)}")
        while rows := cursor.execute(f"FETCH {ROWS_AT_ONCE} FROM {name}").fetchall():
            yield from rows

    def _filled(self, query: str, values: dict[str, Any]) -> str:
        quoted = {name: Literal(each).as_string(self._connection) for name, each in values.items()}
        return Template(query).substitute(quoted)


def _begin(connection: Connection, opening: str) -> None:
    """Begin a transaction in one round trip, on a new connection if the kept one has died."""
    try:
        connection.exec_driver_sql(opening)
    except exc.DBAPIError as error:
        if not error.connection_invalidated:
            raise
        connection.rollback()
        _driver_of(connection)  # reconnects here, since a statement would wrap our own errors
        connection.exec_driver_sql(opening)


def _driver_of(connection: Connection) -> psycopg.Connection[Row]:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver
