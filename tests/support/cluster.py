"""A real Dask scheduler and workers, on loopback."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

from tests.support.commands import wait_until

DASK = str(Path(sys.executable).with_name("dask"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, cleanup, hidden):
        self._cleanup, self._hidden = cleanup, hidden
        self._folder = cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self.address = f"tcp://127.0.0.1:{free_port()}"
        self.scheduler = self._start(DASK, "scheduler", "--host", self.address)
        self.client = cleanup.enter_context(Client(self.address, timeout=90, set_as_default=False))

    def add_worker(self, name, threads=1, **environment):
        """It cannot see the tests' folders, and so no bot's files and no database."""
        walls = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", self._hidden, "--"]
        options = [f"--name={name}", f"--nthreads={threads}", "--host=127.0.0.1"]
        options.append(f"--local-directory={self._folder}")
        process = self._start(*walls, DASK, "worker", self.address, *options, **environment)
        wait_until(lambda: name in self.workers())
        return process

    def workers(self):
        return {x["name"]: at for at, x in self.client.scheduler_info()["workers"].items()}

    def is_busy(self, name):
        return bool(self.client.processing().get(self.workers()[name]))

    def jobs_done(self):
        return sum(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    def _start(self, *command, **environment):
        quiet = ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        process = subprocess.Popen(
            [*map(str, command), *quiet],
            cwd=self._folder,
            env=os.environ | {"TMPDIR": self._folder, "ARENA_BUILDS": self._folder} | environment,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._cleanup.callback(kill, process)
        return process


def kill(process):
    """With everything that it started."""
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def cluster_of(hidden):
    with ExitStack() as cleanup:
        yield Cluster(cleanup, hidden)
