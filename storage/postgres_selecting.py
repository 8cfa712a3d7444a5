"""Running a user's SQL on PostgreSQL.

It runs as a cursor, which can only be one query, in a read-only transaction that is rolled back.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any

import psycopg
from psycopg import errors
from psycopg.types.string import TextLoader

from storage import StorageError
from storage.backend import Parameters, Row, Selection
from storage.postgres_connecting import cause_of, is_lost

ROWS_AT_ONCE = 2_000

_PLAIN_TYPES = {"bool", "bytea", "float4", "float8", "int2", "int4", "int8", "numeric"}
_REFUSALS = (errors.SyntaxError, errors.FeatureNotSupported, errors.ReadOnlySqlTransaction)
# Quotes, comments and casts are matched only in order to be passed over.
_PLACES = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|::|(\?|:[^\W\d]\w*)""", re.DOTALL)


@contextmanager
def select(
    connection: psycopg.Connection[Row], query: str, parameters: Parameters
) -> Iterator[Selection]:
    if "\0" in query:  # where the driver would cut it short
        raise StorageError("Cannot run the query: it contains a null character.")
    try:
        with psycopg.RawServerCursor(connection, "selection") as cursor:
            cursor.itersize = ROWS_AT_ONCE
            for kind in cursor.adapters.types:  # times, arrays and the like come as text
                cursor.adapters.register_loader(kind.array_oid, TextLoader)
                if kind.name not in _PLAIN_TYPES:
                    cursor.adapters.register_loader(kind.oid, TextLoader)
            cursor.execute(*_numbered(query, parameters))
            yield [column.name for column in cursor.description or ()], iter(cursor)
    except psycopg.Error as error:
        if is_lost(error):
            raise
        rule = " It must be one query, and may only read." if isinstance(error, _REFUSALS) else ""
        raise StorageError(f"Cannot run the query: {cause_of(error).rstrip('.')}.{rule}") from None


def _numbered(query: str, parameters: Parameters) -> tuple[str, list[Any]]:
    """Turn `?` and `:name` into `$1`. With no parameters, they stay PostgreSQL's own."""
    given: dict[Any, Any] = dict(
        parameters if isinstance(parameters, Mapping) else enumerate(parameters)
    )
    values, unnamed = [], count()

    def number(found: re.Match[str]) -> str:
        if not (place := found[1]):
            return found[0]
        if (key := next(unnamed) if place == "?" else place[1:]) not in given:
            raise StorageError(f"Cannot run the query: there is no value for {place}.")
        values.append(given[key])
        return f"${len(values)}"

    numbered = _PLACES.sub(number, query) if given else query
    if not isinstance(parameters, Mapping) and len(values) < len(parameters):
        raise StorageError("Cannot run the query: it has fewer places than values.")
    return numbered, values
