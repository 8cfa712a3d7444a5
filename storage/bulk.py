"""Writing many rows at once, straight through the driver."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Column, Connection, Table, Text

ROWS_A_STATEMENT = 200  # which SQLite inserts at twice the speed of one at a time

Columns = Mapping[str, Sequence[Any]]
Cycle = list[list[str]]  # the numbers that end one row after another, and then come round again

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
    repeating = repeating or {}
    cycle = [[f"{x:d}" for x in row] for row in zip(*repeating.values(), strict=True)] or [[]]
    write = _copy_as_text if connection.dialect.name == "postgresql" else _insert_values
    write(connection, table, [*columns, *repeating], columns, cycle)


def copy_rows(
    connection: Connection, table: Table, columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Insert rows of any types into PostgreSQL, with COPY, which is its quick way."""
    with _copying(connection, table, columns) as copy:
        for row in rows:
            copy.write_row(row)


def _copy_as_text(
    connection: Connection, table: Table, names: list[str], columns: Columns, cycle: Cycle
) -> None:
    values = _row_by_row([_escaped(table.c[name], each) for name, each in columns.items()])
    lines = "".join("\t".join(["%s"] * len(columns) + ending) + "\n" for ending in cycle)
    cycles = len(values) // (len(columns) * len(cycle))
    with _copying(connection, table, names) as copy:
        copy.write((lines * cycles) % tuple(values))


def _insert_values(
    connection: Connection, table: Table, names: list[str], columns: Columns, cycle: Cycle
) -> None:
    values, in_a_cycle = _row_by_row([*columns.values()]), len(columns) * len(cycle)
    rows = ", ".join(f"({', '.join(['?'] * len(columns) + ending)})" for ending in cycle)
    insert, driver = f"INSERT INTO {_into(table, names)} VALUES ", _driver_of(connection)
    step = ROWS_A_STATEMENT // len(cycle) * in_a_cycle
    for start in range(0, len(values), step):
        some = values[start : start + step]
        driver.execute(insert + ", ".join([rows] * (len(some) // in_a_cycle)), some)


def _copying(connection: Connection, table: Table, columns: Iterable[str]) -> Any:
    return _driver_of(connection).cursor().copy(f"COPY {_into(table, columns)} FROM STDIN")


def _driver_of(connection: Connection) -> Any:
    return connection.connection.driver_connection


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
