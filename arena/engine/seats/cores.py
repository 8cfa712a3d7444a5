"""Keeping a match and its bots on one core. They take turns, and waking another core is slow."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_core() -> Iterator[None]:
    """Children started inside stay on it too. With no core free, nothing is pinned."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    with socket.socket(socket.AF_UNIX) as claim:
        core = next((core for core in sorted(allowed) if _take(claim, core)), None)
        os.sched_setaffinity(0, allowed if core is None else {core})
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)


def _take(claim: socket.socket, core: int) -> bool:
    """An abstract name is a lock for the whole machine that goes when its holder does."""
    try:
        claim.bind(f"\0poker-arena-core-{core}")
    except OSError:
        return False
    return True
