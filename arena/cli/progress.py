"""Showing how far a long command has got, and how long it has left. All goes to standard error."""

from time import monotonic
from typing import Self

from rich.console import RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from arena._support.countdown import Countdown
from arena._support.words import roughly
from arena.cli.terminal import console

LONG_SECONDS = 20  # a shorter run says nothing of its length
QUIET_SECONDS = 10  # between lines in a log, at first


class Progress:
    """A bar in a terminal, and otherwise a line now and then. Enter it, and call `advance`.

    The time left comes from the pace in `unit`s, unless the work has a `countdown` of its own.
    """

    def __init__(
        self,
        unit: str,
        total: int,
        done: int = 0,
        *,
        live: bool = True,  # False leaves the terminal to a debugger
        tenths: bool = True,  # whether a log gets a line for each tenth, however quick
        may_stop_early: bool = False,
        countdown: Countdown | None = None,
    ) -> None:
        self._unit, self._total, self._done, self._note = unit, total, done, ""
        self._tenths, self._at_most = tenths, "at most " * may_stop_early
        self._countdown = countdown or Countdown(lambda: (self._done - done) / (total - done or 1))
        self._screen = console(stderr=True)
        self._is_live = live and self._screen.is_terminal
        self._began = self._last_line = monotonic()
        self._has_told_length = False
        self._bar = Live(
            console=self._screen, transient=True, redirect_stdout=False, get_renderable=self._drawn
        )

    def __enter__(self) -> Self:
        if self._is_live:
            self._bar.start(refresh=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def expect(self, seconds: float | None) -> None:
        """Say how long the bots' declared costs suggest, if that is long."""
        if seconds and seconds >= LONG_SECONDS:
            length = f"{self._at_most}{roughly(seconds)}"
            self._screen.print(
                f"By the bots' declared costs, a fast machine needs {length}.\n"
                "That is only a first guess. The time left will come from the real pace."
            )
            self._has_told_length = True

    def advance(self, done: int, note: str = "") -> None:
        """Take note of how many are done in all. The `note` is shown beside them."""
        is_new_tenth = 10 * done // self._total > 10 * self._done // self._total
        self._done, self._note = done, note
        self._countdown.update()
        left, now = self._countdown.seconds_left() or 0, monotonic()
        if left >= LONG_SECONDS and not self._has_told_length:
            length = f"{self._at_most}{roughly(left + now - self._began)}"
            self._screen.print(f"At this pace, this should take {length}.")
            self._has_told_length = True
        is_due = now - self._last_line > max(QUIET_SECONDS, (now - self._began) / 4)
        if not self._is_live and (is_due or (self._tenths and is_new_tenth)):
            self._screen.print(self._in_words())
            self._last_line = now

    def _in_words(self) -> str:
        words = f"{self._done:,}/{self._total:,} {self._unit}"
        if self._done < self._total and (left := self._countdown.seconds_left()):
            words += f", {self._at_most}{roughly(left)} left"
        return f"{words}: {self._note}" if self._note else words

    def _drawn(self) -> RenderableType:
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(self._total, self._done, width=20), self._in_words())
        return row
