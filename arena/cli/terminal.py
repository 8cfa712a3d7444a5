"""The console, and tables."""

import sys

from rich import box
from rich.console import Console
from rich.table import Column, Table

PIPE_WIDTH = 400  # nothing is cut or wrapped when the output goes to a file


def console(stderr: bool = False) -> Console:
    """Make a console with markup off, so that a bot called `[red]` is only a name."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def table(*headers: str) -> Table:
    """Make a table. A header that starts with `>` makes a column of numbers."""
    columns = [
        Column(header[1:], justify="right", no_wrap=True)
        if header.startswith(">")
        else Column(header, overflow="fold")
        for header in headers
    ]
    return Table(
        *columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0)
    )
