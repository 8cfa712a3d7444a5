"""A Dask cluster as an executor. Dask runs a job again if its worker dies."""

import logging
import pickle
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from typing import Any, TypeVar, cast

from cachetools import LRUCache, TTLCache
from distributed import Client, KilledWorker, Security
from distributed.comm.addressing import parse_address
from distributed.versions import VersionMismatchWarning

from arena.engine.workers import hosting
from arena.engine.workers.bundles import Contents, pack, pickled
from arena.errors import ArenaError
from arena.plugins.release import release

log = logging.getLogger("arena")

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2
RETRIES = 2  # on top of Dask's own, for a job that takes only its process with it
KEPT_BUNDLES = 256

Result = TypeVar("Result")


class Cluster(Executor):
    def __init__(self, address: str) -> None:
        self._address = address
        self._bundles = LRUCache[Contents, Any](KEPT_BUNDLES)
        self._counted: TTLCache[str, int] = TTLCache(1, RECOUNT_SECONDS)
        self._has_waited = False
        # Each of these may log a traceback when a connection is lost. We say what matters.
        for part in ("client", "batched", "comm", "core"):
            logging.getLogger(f"distributed.{part}").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        try:
            _check_scheme(address)
            self._client = cast(Any, Client)(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            cause = "nothing answers" if isinstance(error, OSError) else error
            raise ArenaError(f"Cannot reach a Dask scheduler at {address}: {cause}.") from None
        try:
            self._check_workers()
        except BaseException:
            self.shutdown()
            raise

    def size(self) -> int:
        """Count the workers' threads: at least 1, so that a job awaits the first to come."""
        if (threads := self._counted.get("threads")) is None:
            threads = 0
            with suppress(OSError):  # the jobs will fail, and say so
                threads = sum(self._client.nthreads().values()) if self._is_connected() else 0
                if not threads and self._is_connected() and not self._has_waited:
                    log.warning("Waiting for a worker: dask worker %s", self._address)
            self._counted["threads"], self._has_waited = threads, not threads
        return max(threads, 1)

    def submit(self, work: Callable[..., Result], /, *arguments: Any, **_: Any) -> Future[Result]:
        if not self._is_connected():
            raise self._lost()
        call, contents = pickled((work, arguments))
        bundles = list(map(self._bundle_task, contents))
        options = {"pure": False, "retries": RETRIES}
        sent = self._client.get_executor(**options).submit(hosting.run, release(), call, bundles)
        result = Future[Result]()
        sent.add_done_callback(lambda done: self._deliver(done, result))
        return result

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()  # the scheduler then drops our jobs and bundles

    def _bundle_task(self, contents: Contents) -> Any:
        """Send a bundle as a task, which the scheduler keeps. Scattered data dies with a worker."""
        if contents not in self._bundles:
            self._bundles[contents] = self._client.submit(bytes, pack(contents))
        return self._bundles[contents]

    def _deliver(self, done: Future[bytes], result: Future[Any]) -> None:
        try:
            if done.cancelled():
                raise self._lost()
            result.set_result(pickle.loads(done.result()))
        except KilledWorker:
            result.set_exception(BrokenExecutor("One job keeps killing the cluster's workers."))
        except BaseException as error:
            result.set_exception(error)

    def _check_workers(self) -> None:
        releases = self._client.run(release, on_error="return")
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        for address, theirs in sorted(releases.items()):
            name = workers.get(address, {}).get("name", address)
            hosting.check_release(name, theirs if isinstance(theirs, str) else "", release())

    def _is_connected(self) -> bool:
        return bool(self._client.status == "running")

    def _lost(self) -> BrokenExecutor:
        return BrokenExecutor(f"The Dask scheduler at {self._address} has gone.")


def _check_scheme(address: str) -> None:
    """Refuse an address that Dask would refuse too, but leaving a client that hangs at exit."""
    scheme, _ = cast(Any, parse_address)(address)
    if scheme not in ("tcp", "tls"):
        raise ValueError("its address must start with tcp:// or tls://")
    if scheme == "tls" and not cast(Any, Security)().get_connection_args("client")["ssl_context"]:
        raise ValueError("Dask's configuration here names no TLS certificates")
