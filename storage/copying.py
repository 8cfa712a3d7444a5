"""Copying one database into another, as from SQLite to PostgreSQL."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Column, Connection, LargeBinary, Table, Text, column, func, select, table

from storage import StorageError
from storage.bulk import copy_rows
from storage.database import FIRST_REVISION, Database
from storage.describing import save_game
from storage.games import read_games
from storage.schema import Json, games, metadata

ROWS_AT_ONCE = 5_000
BLOBS_AT_ONCE = 10  # an upload or a checkpoint may take many megabytes


def copy_database(
    source: Database, target: Database, on_table: Callable[[str], object]
) -> dict[str, int]:
    """Copy a snapshot in one transaction, with the same ids, and count each table's rows."""
    with target.writing() as writer, source.reading() as reader:
        if any(writer.scalar(select(select(each).exists())) for each in metadata.sorted_tables):
            raise StorageError(
                f"{target.name} is not empty, so nothing was copied. Name a new one."
            )
        copied = {}
        for each in metadata.sorted_tables:
            on_table(each.name)
            if _has(source, each):
                _copy_table(each, [x for x in each.c if _has(source, x)], reader, writer)
            elif each is games:  # the source is of the first revision, and is left as it is
                for game in read_games(source).values():
                    save_game(writer, game)
            copied[each.name] = writer.execute(select(func.count()).select_from(each)).scalar_one()
        if writer.dialect.name == "postgresql":
            _catch_up(writer)
    return copied


def _has(source: Database, part: Table | Column[Any]) -> bool:
    return source.has_reached(part.info.get("since", FIRST_REVISION))


def _copy_table(
    original: Table, columns: list[Column[Any]], reader: Connection, writer: Connection
) -> None:
    types = {each.name: Text if isinstance(each.type, Json) else each.type for each in columns}
    unparsed = table(original.name, *(column(name, kind) for name, kind in types.items()))
    has_blobs = any(isinstance(kind, LargeBinary) for kind in types.values())
    query = select(unparsed).order_by(*(unparsed.c[each.name] for each in original.primary_key))
    rows = reader.execute(
        query.execution_options(yield_per=BLOBS_AT_ONCE if has_blobs else ROWS_AT_ONCE)
    )
    if writer.dialect.name == "postgresql":
        copy_rows(writer, original, types, rows)
    else:
        for some in rows.partitions():
            writer.execute(unparsed.insert(), [row._asdict() for row in some])


def _catch_up(writer: Connection) -> None:
    """Update the sequences of ids and the planner's statistics, which COPY leaves alone."""
    for each in metadata.sorted_tables:
        if (key := each.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(each.name, key.name)
            writer.execute(select(func.setval(sequence, func.max(key))))
        writer.exec_driver_sql(f"ANALYZE {each.name}")
