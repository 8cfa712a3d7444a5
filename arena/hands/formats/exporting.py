"""`export_hands`: stored hands to a file, one at a time."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

from arena._support.database import Location, database_files, open_database
from arena._support.files import output_file
from arena.errors import ArenaError
from arena.hands.formats.acpc_writing import write_acpc
from arena.hands.formats.phh_writing import write_phh, write_phh_file
from arena.hands.formats.pokerstars_writing import write_pokerstars
from arena.hands.formats.tabular import write_json_lines, write_seats
from arena.hands.search.filters import hand_filter
from arena.options.hands import Filters
from arena.options.values import choice
from storage.hands import read_hands
from storage.records import StoredHand

_WRITERS = {
    "phh": write_phh,
    "acpc": write_acpc,
    "pokerstars": write_pokerstars,
    "csv": write_seats,
    "jsonl": write_json_lines,
}
SUFFIXES = {".log": "acpc", ".acpc": "acpc", ".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}


def export_hands(
    out: str | os.PathLike[str] | None,
    db: Location = None,
    *,
    format: str | None = None,
    **filters: Unpack[Filters],
) -> int:
    """Write hands to `out`, or else to standard output, and return how many there were."""
    suffix = Path(out or "").suffix.lower()
    if suffix == ".json" and format is None:
        raise ArenaError(f"Hands are written as JSON Lines. Name {out} .jsonl, or give a format.")
    implied = SUFFIXES.get(suffix, "phh")
    write = _WRITERS[choice("format", format, _WRITERS) or implied]
    if write is write_phh and suffix == ".phh":
        write = write_phh_file
    count = 0
    with open_database(db) as database:
        where = hand_filter(database, filters)

        def counted() -> Iterator[StoredHand]:
            nonlocal count
            for stored in read_hands(database, where):
                count += 1
                yield stored

        with output_file(out, never=database_files(db)) as file:
            write(file, counted())
    return count
