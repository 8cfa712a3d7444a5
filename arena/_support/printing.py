"""Other people's text, made safe to print and set in columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

ROWS_MEASURED = 1000  # a later row that is wider pushes its neighbours aside
WIDEST_COLUMN = 60

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


class Figure(str):
    """A number that is written out already, as in `+12.5 ±3.1`. It is aligned as numbers are."""


def plain(text: str) -> str:
    """Escape whatever a terminal would obey in other people's text."""
    return _CONTROL_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], text)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Figure)


def cell_text(value: object, floats: str) -> str:
    """Write a value on one line. `floats` is a format, such as `.1f`."""
    if isinstance(value, str):
        return plain(value).replace("\n", r"\n").replace("\t", r"\t")
    return "" if value is None else format(value, floats if isinstance(value, float) else "")


def in_columns(
    header: Sequence[str], rows: Iterable[Sequence[object]], floats: str
) -> Iterator[str]:
    """Make a table's lines as its rows arrive, with numbers to the right."""
    rows = iter(rows)
    sample = list(islice(rows, ROWS_MEASURED))
    widths, of_numbers = [], []
    for name, *values in zip(header, *sample, strict=True):
        widest = max((_width(cell_text(value, floats)) for value in values), default=0)
        widths.append(max(min(widest, WIDEST_COLUMN), _width(cell_text(name, floats))))
        of_numbers.append(any(map(is_number, values)))

    def line(row: Sequence[object]) -> str:
        cells = []
        for value, width, to_the_right in zip(row, widths, of_numbers, strict=True):
            text = cell_text(value, floats)
            padding = " " * (width - _width(text))
            cells.append(padding + text if to_the_right else text + padding)
        return "  ".join(cells).rstrip()

    return map(line, chain([header, ["-" * width for width in widths]], sample, rows))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
