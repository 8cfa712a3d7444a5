"""Telling the time left from the pace so far."""

from collections.abc import Callable
from time import monotonic

SETTLING_SECONDS = 5  # before this, the pace says more about starting than about playing
SETTLING_SHARE, LONGEST_SETTLING = 0.01, 60  # so it does of less work, unless that took so long
UPDATE_SECONDS = 1  # since finding the share that is done may take a moment


class Countdown:
    """The time left in work that begins now, of which `share_done` tells how much is done."""

    def __init__(self, share_done: Callable[[], float]) -> None:
        self._share_done = share_done
        self._began = monotonic()
        self._due = self._began + SETTLING_SECONDS
        self._end = 0.0

    def update(self) -> None:
        """Take note that more is done."""
        if (now := monotonic()) >= self._due and (share := self._share_done()) > 0:
            if share >= SETTLING_SHARE or now - self._began >= LONGEST_SETTLING:
                self._end = self._began + (now - self._began) / share
            self._due = now + UPDATE_SECONDS

    def seconds_left(self) -> float | None:
        """None if the pace is not known yet, or if the work has outlasted it."""
        left = self._end - monotonic()
        return left if left > 0 else None
