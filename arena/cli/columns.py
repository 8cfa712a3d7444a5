"""Tables printed as their rows arrive. Those of `terminal` hold every row, and load slowly."""

from collections.abc import Iterable, Sequence
from itertools import islice

import click

from arena._support.printing import ROWS_MEASURED, in_columns


def print_columns(header: Sequence[str], rows: Iterable[Sequence[object]], floats: str) -> None:
    """Print a table, with numbers to the right. `floats` is a format, such as `.1f`."""
    lines = in_columns(header, rows, floats)
    while batch := list(islice(lines, ROWS_MEASURED)):
        click.echo("\n".join(batch))
