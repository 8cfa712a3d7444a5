"""Saying why a first start is slow."""

import logging
from contextlib import AbstractContextManager

from numba.core.event import Event, Listener, install_listener


class _Announcer(Listener):
    has_spoken = False

    def on_start(self, event: Event) -> None:
        if not self.has_spoken:
            logging.getLogger("arena").warning(
                "Compiling deepstack's solver. It can take a minute, once, and is on no clock."
            )
        self.has_spoken = True

    def on_end(self, event: Event) -> None:
        pass


def announced() -> AbstractContextManager[object]:
    """Announce any compiling. A kernel that comes from the cache is not compiled."""
    listening: AbstractContextManager[object] = install_listener("numba:compile", _Announcer())
    return listening
