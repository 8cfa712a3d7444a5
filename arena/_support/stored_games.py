"""The games that databases opened in this process describe. `GAMES` falls back on these."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

Descriptions = Mapping[str, Mapping[str, Any]]  # by name

# They outlast their database, since a result is often printed after it has closed.
descriptions: dict[str, Mapping[str, Any]] = {}
_readers: list[Callable[[], Descriptions]] = []


@contextmanager
def described_by(read: Callable[[], Descriptions]) -> Iterator[None]:
    descriptions.update(read())
    _readers.append(read)
    try:
        yield
    finally:
        _readers.remove(read)


def read_again() -> None:
    """Catch up with other processes, which may have stored a new game in an open database."""
    for read in list(_readers):
        descriptions.update(read())
