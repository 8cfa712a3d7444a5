"""CSV that a spreadsheet cannot mistake for formulas."""

import csv
from collections.abc import Iterable
from typing import IO

_FORMULA_SIGNS = ("=", "+", "-", "@")


def write_csv(file: IO[str], header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write rows as CSV. None is an empty cell, and text like a formula gets an apostrophe."""
    writer = csv.writer(file)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{value}"
    return value
