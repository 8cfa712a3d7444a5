"""Writing many rows at once, straight through the driver."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Table

ROWS_A_STATEMENT = 200  # which SQLite inserts at twice the speed of one at a time


def insert_rows(
    connection: Connection, table: Table, columns: Mapping[str, Iterable[object]]
) -> None:
    """Insert rows that are given as columns of equal length, by name, in the driver's own types."""
    rows = list(zip(*columns.values(), strict=True))
    if connection.dialect.name != "postgresql":
        places = f"({', '.join('?' * len(columns))})"
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[start : start + ROWS_A_STATEMENT]
            statement = f"{_into(table, columns)} VALUES {', '.join([places] * len(some))}"
            connection.exec_driver_sql(f"INSERT INTO {statement}", tuple(chain.from_iterable(some)))
    elif rows:
        copy_rows(connection, table, columns, rows)


def copy_rows(
    connection: Connection, table: Table, columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Insert rows that have these columns with COPY, which is PostgreSQL's quick way."""
    driver: Any = connection.connection.driver_connection
    with driver.cursor().copy(f"COPY {_into(table, columns)} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _into(table: Table, columns: Iterable[str]) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    return f"{table.name} ({names})"
