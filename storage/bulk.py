"""Writing many rows at once, straight through the driver."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Column, Connection, Table, Text

ROWS_A_STATEMENT = 200  # which SQLite inserts at twice the speed of one at a time

Columns = Mapping[str, Sequence[Any]]

# What means something in COPY's format. PostgreSQL's text cannot hold a NUL at all.
_ESCAPES = str.maketrans(
    {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r", "\0": "\N{REPLACEMENT CHARACTER}"}
)


def insert_rows(
    connection: Connection, table: Table, columns: Columns, repeating: Columns | None = None
) -> None:
    """Insert rows that are given as columns of equal length, by name, in the driver's own types.

    Each `repeating` column has a few whole numbers, which come round again and again down the rows.
    They are written into the statement, which is much quicker than passing each one.
    """
    if not all(columns.values()):
        return
    names = [*columns, *(repeating := repeating or {})]
    cycle = [[f"{x:d}" for x in row] for row in zip(*repeating.values(), strict=True)] or [[]]
    width = len(columns) * len(cycle)  # the values that one cycle of rows takes
    if connection.dialect.name == "postgresql":
        values = _row_by_row([_escaped(table.c[name], each) for name, each in columns.items()])
        lines = "".join("\t".join(["%s"] * len(columns) + row) + "\n" for row in cycle)
        with _copying(connection, table, names) as copy:
            copy.write(lines * (len(values) // width) % tuple(values))
        return
    values, step = _row_by_row([*columns.values()]), ROWS_A_STATEMENT // len(cycle) * width
    rows = ", ".join(f"({', '.join(['?'] * len(columns) + row)})" for row in cycle)
    for start in range(0, len(values), step):
        some = tuple(values[start : start + step])
        places = ", ".join([rows] * (len(some) // width))
        connection.exec_driver_sql(f"INSERT INTO {_into(table, names)} VALUES {places}", some)


def copy_rows(
    connection: Connection, table: Table, columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Insert rows of any types into PostgreSQL, with COPY, which is its quick way."""
    with _copying(connection, table, columns) as copy:
        for row in rows:
            copy.write_row(row)


def _copying(connection: Connection, table: Table, columns: Iterable[str]) -> Any:
    driver: Any = connection.connection.driver_connection
    return driver.cursor().copy(f"COPY {_into(table, columns)} FROM STDIN")


def _escaped(column: Column[Any], values: Sequence[Any]) -> Sequence[Any]:
    """Put a column of numbers or text into COPY's format. The driver would go value by value."""
    if isinstance(column.type, Text):
        text = "".join(values)
        if any(chr(code) in text for code in _ESCAPES):
            return [each.translate(_ESCAPES) for each in values]
    return [r"\N" if each is None else each for each in values] if column.nullable else values


def _row_by_row(columns: Sequence[Sequence[Any]]) -> list[Any]:
    """List the values of one row after another's. Making the rows would take longer."""
    values: list[Any] = [None] * (len(columns[0]) * len(columns))
    for number, column in enumerate(columns):
        has_booleans = type(column[0]) is bool  # SQLite's driver seeks an adapter for each
        values[number :: len(columns)] = map(int, column) if has_booleans else column
    return values


def _into(table: Table, columns: Iterable[str]) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    return f"{table.name} ({names})"
