"""Tables printed as their rows arrive. Those of `terminal` hold every row, and load slowly."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

import click

from arena.cli.common import plain

ROWS_MEASURED = 1000  # a later row that is wider pushes its neighbours aside
WIDEST_COLUMN = 60


def print_columns(header: Sequence[str], rows: Iterable[Sequence[object]], floats: str) -> None:
    """Print a table, with numbers to the right. `floats` is a format, such as `.1f`."""
    rows = iter(rows)
    sample = list(islice(rows, ROWS_MEASURED))
    widths, of_numbers = [], []
    for name, *values in zip(header, *sample, strict=True):
        widest = max((_width(_text(value, floats)) for value in values), default=0)
        widths.append(max(min(widest, WIDEST_COLUMN), _width(_text(name, floats))))
        of_numbers.append(any(isinstance(value, int | float) for value in values))

    def line(row: Sequence[object]) -> str:
        cells = []
        for value, width, is_number in zip(row, widths, of_numbers, strict=True):
            text = _text(value, floats)
            padding = " " * (width - _width(text))
            cells.append(padding + text if is_number else text + padding)
        return "  ".join(cells).rstrip()

    lines = map(line, chain([header, ["-" * width for width in widths]], sample, rows))
    while batch := list(islice(lines, ROWS_MEASURED)):
        click.echo("\n".join(batch))


def _text(value: object, floats: str) -> str:
    if isinstance(value, str):
        return plain(value).replace("\n", r"\n").replace("\t", r"\t")
    return "" if value is None else format(value, floats if isinstance(value, float) else "")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
