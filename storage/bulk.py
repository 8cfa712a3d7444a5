"""Writing many rows at once, straight through the driver."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, LargeBinary, Table, Text

ROWS_A_STATEMENT = 200  # which SQLite inserts at twice the speed of one at a time

Columns = Mapping[str, Sequence[Any]]

# What means something in COPY's format. PostgreSQL's text cannot hold a NUL at all.
_ESCAPES = str.maketrans(
    {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r", "\0": "\N{REPLACEMENT CHARACTER}"}
)


class Rows(NamedTuple):
    """Rows that are given as columns of equal length, by name, in the driver's own types.

    Each `repeating` column has a few whole numbers, which come round again and again down the rows.
    They are written into the statement, which is much quicker than passing each one.
    """

    columns: Columns
    repeating: Columns = MappingProxyType({})

    def names(self) -> list[str]:
        return [*self.columns, *self.repeating]

    def cycle(self) -> list[list[str]]:
        """List the repeating numbers that end one row after another, until they come round."""
        rows = zip(*self.repeating.values(), strict=True)
        return [[f"{number:d}" for number in row] for row in rows] or [[]]


def insert_rows(connection: Connection, table: Table, parts: Iterable[Rows]) -> None:
    """Insert some parts of a table. PostgreSQL works on each while the next is being made."""
    for names, alike in groupby((x for x in parts if all(x.columns.values())), Rows.names):
        if connection.dialect.name == "postgresql":
            with _copying(connection, table, names) as copy:
                for rows in alike:
                    copy.write(_as_text(table, rows))
        else:
            for rows in alike:
                _insert_values(connection, table, rows)


def copy_rows(
    connection: Connection, table: Table, columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Insert rows of any types into PostgreSQL, with COPY, which is its quick way."""
    with _copying(connection, table, columns) as copy:
        for row in rows:
            copy.write_row(row)


def _as_text(table: Table, rows: Rows) -> str:
    columns, cycle = rows.columns, rows.cycle()
    values = _row_by_row([_escaped(table.c[name], each) for name, each in columns.items()])
    lines = "".join("\t".join(["%s"] * len(columns) + ending) + "\n" for ending in cycle)
    return (lines * (len(values) // (len(columns) * len(cycle)))) % tuple(values)


def _insert_values(connection: Connection, table: Table, part: Rows) -> None:
    names, columns, cycle = part.names(), part.columns, part.cycle()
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
    """Put a column into COPY's format. The driver would go value by value."""
    kind = getattr(column.type, "impl", column.type)  # JSON is stored as text
    if isinstance(kind, LargeBinary):
        values = [each if each is None else rf"\\x{each.hex()}" for each in values]
    elif isinstance(kind, Text):
        text = "".join(filter(None, values))
        if any(chr(code) in text for code in _ESCAPES):
            values = [each and each.translate(_ESCAPES) for each in values]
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
