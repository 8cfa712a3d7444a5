"""Worker processes on this machine."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import TypeVar

from arena.engine.seats.build_cache import PLACE_VARIABLE, place_of_builds
from arena.engine.seats.seat import HostError, on_the_host

Result = TypeVar("Result")

LOKYS_TASKS = 4  # its two threads, and two processes that track resources
# loky restarts a worker that grows by more, and warns. A solver alone passes its default of 300 MB.
_GROWTH = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}


def all_cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


class WorkerPool:
    """Worker processes that start when first needed, and again after one has died."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._cleanup = ExitStack()
        self._executor: Executor | None = None

    @property
    def size(self) -> int:
        """How many jobs can run at once."""
        return self._workers

    def start(self) -> Executor:
        if not self._executor:
            self._executor = self._cleanup.enter_context(self._new_executor())
        return self._executor

    def submit(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        with suppress(BrokenExecutor):
            return self.start().submit(work, *arguments)
        self.close()
        return self.start().submit(work, *arguments)

    def close(self) -> None:
        self._executor = None
        self._cleanup.close()

    def _new_executor(self) -> AbstractContextManager[Executor]:
        return processes(self._workers)


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor

    _check_room_for(LOKYS_TASKS + 2 * workers)  # a worker has a second thread
    with ExitStack() as cleanup:
        # Or a user's random.py in the current folder would be what a new worker imports.
        already_safe = "PYTHONSAFEPATH" in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        cleanup.callback(_restore_path_setting, already_safe)
        with on_the_host("make a temporary folder"):  # for what killed workers leave behind
            scraps = TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True)
        cleanup.enter_context(scraps)
        with on_the_host("make the pipes and locks (in /dev/shm) that its workers need"):
            executor = ProcessPoolExecutor(
                workers,
                initializer=_serve_only,
                initargs=(os.getpid(), already_safe),
                env={"TMPDIR": scraps.name, PLACE_VARIABLE: place_of_builds()} | _GROWTH,
            )
        cleanup.callback(executor.shutdown, kill_workers=True)
        yield executor


def _check_room_for(tasks: int) -> None:
    """Try for this many threads, which count as processes. loky cannot say that it ran out."""
    release, started = threading.Event(), []
    try:
        for _ in range(tasks):
            (thread := threading.Thread(target=release.wait)).start()
            started.append(thread)
    except RuntimeError:
        raise HostError(
            "The arena cannot start its workers: no more processes are allowed. "
            "Raise the limit, or use fewer --workers."
        ) from None
    finally:
        release.set()
        for thread in started:
            thread.join()


def _restore_path_setting(already_safe: bool) -> None:
    """Undo `PYTHONSAFEPATH`, so that programs that bots start find their own modules as usual."""
    if not already_safe:
        os.environ.pop("PYTHONSAFEPATH", None)


def _serve_only(coordinator: int, already_safe: bool) -> None:
    """Leave Ctrl-C to the coordinator, and end when it does."""

    def watch() -> None:
        while os.getppid() == coordinator:
            time.sleep(0.2)
        os._exit(1)

    _restore_path_setting(already_safe)
    signal.signal(signal.SIGINT, lambda *_: None)  # unlike SIG_IGN, children do not inherit this
    threading.Thread(target=watch, daemon=True).start()
