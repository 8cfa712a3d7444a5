"""What SQLite and PostgreSQL each provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from storage import StorageError
from storage.dialect import Dialect

if TYPE_CHECKING:
    from sqlalchemy import Connection

VERSION_TABLE = "arena_version"  # not Alembic's default, which any other program may have
LOCK_WAIT = 60  # seconds

NOT_OURS = "it is not an arena database"
LOCKED = f"another program has kept it locked for {LOCK_WAIT} seconds"

Row = tuple[Any, ...]
Parameters = Sequence[Any] | Mapping[str, Any]
Selection = tuple[list[str], Iterator[Row]]  # the names of the columns, and the rows


class Browser(Protocol):
    """A reader of one snapshot, by SQL as text. `storage.dialect` says how to write it."""

    dialect: Dialect

    def fetch(self, query: str, **values: Any) -> list[Row]: ...

    def stream(self, query: str, **values: Any) -> Iterator[Row]: ...


class Backend(ABC):
    name: str  # fit to be shown
    dialect: Dialect

    @abstractmethod
    def revision(self) -> str | None:
        """Read the schema's revision, or None if it is empty, without changing anything."""

    @abstractmethod
    def prepare(self) -> None:
        """Do whatever must come before the migrations."""

    @abstractmethod
    def browsing(self, scanning: bool) -> AbstractContextManager[Browser]: ...

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def writing(self, wait: int) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def selecting(
        self, query: str, parameters: Parameters
    ) -> AbstractContextManager[Selection]: ...

    @abstractmethod
    def close(self) -> None: ...

    def error(self, cause: str, kind: type[StorageError] = StorageError) -> StorageError:
        return kind(f"Cannot use the database {self.name}: {cause.rstrip('.')}.")
