"""Writing many rows at once, straight through the driver."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table

ROWS_A_STATEMENT = 200  # which SQLite inserts at twice the speed of one at a time


def insert_rows(
    connection: Connection, table: Table, columns: Mapping[str, Iterable[object]]
) -> None:
    """Insert rows that are given as columns of equal length, by name, in the driver's own types."""
    if connection.dialect.name == "postgresql":
        if rows := list(zip(*columns.values(), strict=True)):
            copy_rows(connection, table, columns, rows)
        return
    values, width = _row_by_row(columns.values()), len(columns)
    insert, places = f"INSERT INTO {_into(table, columns)} VALUES", f"({', '.join('?' * width)})"
    for start in range(0, len(values), ROWS_A_STATEMENT * width):
        some = tuple(values[start : start + ROWS_A_STATEMENT * width])
        connection.exec_driver_sql(f"{insert} {', '.join([places] * (len(some) // width))}", some)


def copy_rows(
    connection: Connection, table: Table, columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Insert rows that have these columns with COPY, which is PostgreSQL's quick way."""
    driver: Any = connection.connection.driver_connection
    with driver.cursor().copy(f"COPY {_into(table, columns)} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _row_by_row(columns: Iterable[Iterable[Any]]) -> list[Any]:
    """List the values of one row after another's. Making the rows would take longer."""
    lists = [list(column) for column in columns]
    values = lists[0] * len(lists)
    for number, column in enumerate(lists):
        has_booleans = column and type(column[0]) is bool  # the driver seeks an adapter for each
        values[number :: len(lists)] = map(int, column) if has_booleans else column
    return values


def _into(table: Table, columns: Iterable[str]) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    return f"{table.name} ({names})"
