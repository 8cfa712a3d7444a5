"""Tables and progress bars."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

PIPE_WIDTH = 400  # nothing is cut or wrapped when the output goes to a file
QUIET_SECONDS = 10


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


@contextmanager
def progress_bar(
    unit: str, total: int, done: int, live: bool, quiet: bool = False
) -> Iterator[Callable[[int], None]]:
    """Show a progress bar, and yield a function that is told how many are done.

    Without a terminal it prints each tenth, unless it is `quiet`.
    """
    screen = console(stderr=True)
    live = live and screen.is_terminal
    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn(unit),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(
        *columns, console=screen, transient=True, refresh_per_second=4, redirect_stdout=False
    )
    task = bar.add_task(unit, total=total, completed=done)

    def advance(now: int) -> None:
        nonlocal done
        bar.update(task, completed=now)
        if not (live or quiet) and 10 * now // total > 10 * done // total:
            screen.print(f"{now:,}/{total:,} {unit}")
        done = now

    with bar if live else nullcontext():
        yield advance


@contextmanager
def status_line(live: bool) -> Iterator[Callable[[str], None]]:
    """Yield a function that shows how things stand: without a terminal, only now and then."""
    screen = console(stderr=True)
    if live and screen.is_terminal:
        with screen.status("") as status:
            yield lambda text: status.update(Text(text))
        return
    due = monotonic() + QUIET_SECONDS

    def show(text: str) -> None:
        nonlocal due
        if monotonic() > due:
            screen.print(text)
            due = monotonic() + QUIET_SECONDS

    yield show
