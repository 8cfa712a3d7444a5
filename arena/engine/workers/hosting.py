"""What runs on a Dask worker. It hands each job to a process, just as a coordinator would.

Dask's threads would share one interpreter lock, and a bot that crashed would take them all down.
"""

import multiprocessing
import sys
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import cloudpickle
from distributed import Worker, WorkerPlugin, get_worker

from arena.errors import ArenaError
from arena.plugins.release import release

if TYPE_CHECKING:
    from arena.engine.workers.local import WorkerPool

_submitting = Lock()


def check_release(worker: object, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise ArenaError(
            f"The worker {worker} has {f'arena {theirs}' if theirs else 'no arena that can work'}, "
            f"and the coordinator has {ours}. Install the same there and restart it, or stop it."
        )


def run(coordinators_release: str, call: bytes, bundles: list[bytes]) -> bytes:
    worker = get_worker()
    # Dask puts its scratch folder on the path, where a `storage` would hide an editable install's.
    # So nothing at the top of this file may import that.
    sys.path[:] = [folder for folder in sys.path if folder != worker.local_directory]
    from arena.engine.seats.seat import on_the_host
    from arena.engine.workers.bundles import unpack

    check_release(worker.name, release(), coordinators_release)
    try:
        with _submitting, on_the_host("unpack a bot and start its process"):
            folders = [unpack(bundle, Path(worker.local_directory)) for bundle in bundles]
            result: Future[bytes] = _pool_of(worker).submit(_work, call, folders)
        return result.result()
    except ArenaError as error:
        raise ArenaError(f"On the worker {worker.name}: {error}") from None


@cache
def _pool_of(worker: Worker) -> "WorkerPool":
    from arena.engine.workers.local import WorkerPool

    multiprocessing.current_process().daemon = False  # or it could have no children
    pool = WorkerPool(worker.state.nthreads)
    worker.loop.add_callback(worker.plugin_add, _Dismissal(pool))
    return pool


class _Dismissal(WorkerPlugin):
    """A worker that has closed would wait for ever for its processes to end."""

    def __init__(self, pool: "WorkerPool") -> None:
        self._pool = pool

    def teardown(self, worker: Worker) -> None:
        self._pool.close()


def _work(call: bytes, folders: list[Path]) -> bytes:
    from arena.engine.workers.bundles import unpickled

    work, arguments = unpickled(call, folders)
    result: bytes = cloudpickle.dumps(work(*arguments))
    return result
