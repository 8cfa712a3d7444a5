"""Finding a process's descendants, often and cheaply.

psutil's `children` reads every process on the machine each time, which takes as long as a hundred
decisions. A process keeps its parent until that ends, so here only the changes are read.
"""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from time import monotonic

import psutil

REMEMBER_SECONDS = 5  # and no longer, since the id of a process that has ended is used again


def with_descendants(pid: int) -> list[psutil.Process]:
    """List a process and its descendants, parents first. The list is empty if it has gone."""
    children = _children_by_parent()
    found: dict[int, psutil.Process] = {}
    candidates = [pid]
    for candidate in candidates:
        with suppress(psutil.Error):
            process = psutil.Process(candidate)
            # Asked again, so that a stale memory can never get a stranger killed.
            if candidate == pid or process.ppid() in found:
                found[candidate] = process
                candidates += children.pop(candidate, ())
    return list(found.values())


def _children_by_parent() -> dict[int, list[int]]:
    parents = _remembered_parents(monotonic() // REMEMBER_SECONDS)
    running = {0, *psutil.pids()}  # 0 is the parent of the first processes
    children = defaultdict(list)
    for pid in running:
        if parents.get(pid) not in running:
            try:
                parents[pid] = psutil.Process(pid).ppid()
            except psutil.Error:
                continue
        children[parents[pid]].append(pid)
    return children


@lru_cache(maxsize=1)
def _remembered_parents(_period: float) -> dict[int, int]:
    return {0: 0}
