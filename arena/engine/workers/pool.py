"""Handing jobs to workers, in the same way wherever they are."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.util import find_spec
from itertools import chain, islice
from typing import TypeVar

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


class Pool:
    """Plays jobs on some workers, or in this process if it has none."""

    def __init__(self, workers: WorkerPool | None) -> None:
        self._workers = workers

    def __call__(self, play: Callable[[Job], Result], jobs: Iterator[Job]) -> Iterator[Result]:
        """Yield results as they finish. Jobs are taken as room appears, so memory stays flat."""
        return chain.from_iterable(self.in_groups(play, jobs))

    def in_groups(
        self, play: Callable[[Job], Result], jobs: Iterator[Job]
    ) -> Iterator[list[Result]]:
        """Yield together all the results that have finished since the last were taken."""
        if not (workers := self._workers):
            yield from ([play(job)] for job in jobs)
            return
        running: set[Future[Result]] = set()
        try:
            while True:
                room = max(2 * workers.size - len(running), 0)
                running |= {workers.start().submit(play, job) for job in islice(jobs, room)}
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                failed = {future for future in done if future.exception()}
                yield [future.result() for future in done - failed]
                for future in failed:  # raised last, so that it costs no finished job
                    future.result()
        except BrokenExecutor as error:
            is_ours = type(error) is BrokenExecutor
            raise ArenaError(
                error if is_ours else "A worker process died, or was killed."
            ) from None


@contextmanager
def pool_of(workers: Workers, threaded: bool = False) -> Iterator[Pool]:
    """Open a pool. One worker is this process, unless jobs have threads, which Ctrl-C can't end."""
    if workers == 1 and not threaded:
        yield Pool(None)
        return
    with closing(worker_pool(workers)) as started:
        yield Pool(started)
