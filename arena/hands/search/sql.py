"""Read-only SQL over the database."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from arena._support.database import Location, open_database
from arena._support.results import Rows
from arena.errors import ArenaError
from storage.backend import Parameters


def run_sql(
    query: str, parameters: Parameters = (), *, db: Location = None
) -> Rows[dict[str, Any]]:
    """Do what `arena sql` does. `parameters` fill the query's `?` or `:name` places."""
    if isinstance(parameters, Mapping):
        parameters = {name: _plain(value) for name, value in parameters.items()}
    else:
        parameters = [_plain(value) for value in parameters]
    with streamed_sql(query, parameters, db) as (columns, rows):
        return Rows((dict(zip(columns, row, strict=True)) for row in rows), columns=columns)


def _plain(value: Any) -> Any:
    """Unwrap a number out of numpy or pandas, which SQLite would take for a blob."""
    return value.item() if hasattr(value, "item") else value


@contextmanager
def streamed_sql(
    query: str, parameters: Parameters, db: Location
) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """Run a query, and yield the columns' names, no two alike, and the rows."""
    try:
        query.encode()
    except UnicodeEncodeError:
        raise ArenaError("Cannot run the query: it is not valid UTF-8.") from None
    with open_database(db) as database, database.selecting(query, parameters) as (columns, rows):
        yield _distinct(columns), rows


def _distinct(columns: Sequence[str]) -> list[str]:
    """Rename a second `id` to `id_2`, or it would replace the first in a dictionary."""
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names or (number > 1 and name in columns):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names
