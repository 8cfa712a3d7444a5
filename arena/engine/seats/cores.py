"""Keeping a match and its bots on one core. They take turns, and waking another core is slow."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_core() -> Iterator[None]:
    """Pin this process and the children that it starts to one core, if any is free."""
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
    """Try to claim a core by an abstract socket name, a lock that goes when its holder does."""
    try:
        claim.bind(f"\0poker-arena-core-{core}")
    except OSError:
        return False
    return True
