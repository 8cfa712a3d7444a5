"""Handing jobs to workers, in the same way wherever they are."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import Protocol, TypeVar

from arena.engine.workers.local import WorkerPool
from arena.errors import ArenaError

Job = TypeVar("Job")
Result = TypeVar("Result")

Workers = int | str  # so many processes here, or the address of a Dask scheduler


class _ClusterPool(WorkerPool):
    """The workers of a Dask cluster, whose number changes as they come and go."""

    def __init__(self, address: str) -> None:
        super().__init__(workers=0)
        self._address = address

    @property
    def size(self) -> int:
        self.start()
        return self._cluster.size()

    def _new_executor(self) -> AbstractContextManager[Executor]:
        if not find_spec("distributed"):
            raise ArenaError('--scheduler needs Dask. In a clone: pip install ".[cluster]"')
        from arena.engine.workers.cluster import Cluster

        self._cluster = Cluster(self._address)
        return self._cluster


def worker_pool(workers: Workers) -> WorkerPool:
    return WorkerPool(workers) if isinstance(workers, int) else _ClusterPool(workers)


class Pool(Protocol):
    def __call__(self, play: Callable[[Job], Result], jobs: Iterator[Job], /) -> Iterator[Result]:
        """Yield results as they finish. Jobs are taken as room appears, so memory stays flat."""


@contextmanager
def pool_of(workers: Workers, threaded: bool = False) -> Iterator[Pool]:
    """Open a pool. One worker is this process, unless jobs have threads, which Ctrl-C can't end."""
    if workers == 1 and not threaded:
        yield lambda play, jobs: map(play, jobs)
        return

    def results_of(play: Callable[[Job], Result], jobs: Iterator[Job]) -> Iterator[Result]:
        running: set[Future[Result]] = set()
        try:
            while True:
                room = max(2 * pool.size - len(running), 0)
                running |= {pool.start().submit(play, job) for job in islice(jobs, room)}
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except BrokenExecutor as error:
            is_ours = type(error) is BrokenExecutor
            raise ArenaError(
                error if is_ours else "A worker process died, or was killed."
            ) from None

    with closing(worker_pool(workers)) as pool:
        yield results_of
