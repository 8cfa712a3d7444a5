"""Saying why a first start is slow."""

import fcntl
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from numba.core.event import Event, Listener, install_listener

NOTICE = "Compiling deepstack's solver, which only its first start needs."
_WIPE = "\r\x1b[K"  # a line that another process's progress bar is on


class _Announcer(Listener):
    """Speaks at the first kernel, unless a worker beside it holds the lock and so has spoken."""

    def __init__(self, lock: IO[bytes]) -> None:
        self._lock, self._has_begun = lock, False

    def on_start(self, event: Event) -> None:
        if not self._has_begun:
            with suppress(OSError):
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                print(_WIPE * sys.stderr.isatty() + NOTICE, file=sys.stderr)
        self._has_begun = True

    def on_end(self, event: Event) -> None:
        pass


@contextmanager
def announced() -> Iterator[None]:
    """Announce any compiling. A kernel that comes from the cache is not compiled."""
    with Path(__file__).open("rb") as lock, install_listener("numba:compile", _Announcer(lock)):
        yield
