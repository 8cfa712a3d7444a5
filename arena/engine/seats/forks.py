"""Starting a bot's process as a fork of a server that has its libraries loaded already.

This is the arena's side, and `fork_server.py` is the other. Each process that seats bots keeps a
few servers of its own, so workers, clusters and the web server need to know nothing of them.
"""

import atexit
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import psutil

from arena.engine.seats.family import (
    DYING_SECONDS,
    START_SECONDS,
    Family,
    Launch,
    Pipes,
    python_running,
)
from arena.engine.seats.fork_server import FIRST_FOLDER, NUMBER, Order
from arena.engine.seats.process_tree import with_descendants
from arena.engine.seats.seat import on_the_host

CAN_FORK = sys.platform == "linux"  # macOS's own libraries do not survive a fork
MAX_SERVERS = 6  # in one process, however many bots it seats
FORK_SECONDS = 10  # a server that takes longer has been stopped


class _CannotForkError(Exception):
    """This process must be started afresh, which will also say why if nothing can start."""


class _Recipe(NamedTuple):
    """What makes one server differ from another."""

    command: tuple[str, ...]
    environment: tuple[tuple[str, str], ...]
    modules: frozenset[str]


class _Server:
    def __init__(self, recipe: _Recipe, kernels: Mapping[str, bytes]) -> None:
        self.kernels = frozenset(kernels)
        self._lock = Lock()
        self._is_safe: bool | None = None  # known once it has imported everything
        self._preloads = pickle.dumps((sorted(recipe.modules), kernels))
        with on_the_host("start a bot's process"), ExitStack() as undo:
            self._socket, theirs = socket.socketpair()
            undo.enter_context(self._socket)
            with theirs:
                self._process = subprocess.Popen(
                    [*recipe.command, str(theirs.fileno())],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    cwd=FIRST_FOLDER,
                    env=dict(recipe.environment),
                    start_new_session=True,
                )
            undo.pop_all()

    @property
    def was_killed(self) -> bool:
        """Whether to replace it. One that found forking unsafe stays, so as not to ask again."""
        return bool(self._is_safe) and self._process.poll() is not None

    def fork(self, launch: Launch, pipes: Pipes) -> "_Fork":
        passed = (pipes.requests, pipes.replies, pipes.prints, *launch.descriptors)
        order = Order(launch.folder or str(Path.cwd()), launch.sandbox, passed)
        with ExitStack() as undo:
            lifeline, theirs = socket.socketpair()
            undo.enter_context(lifeline)
            try:
                with theirs:
                    self._ask_for_a_keeper([theirs.fileno(), *passed])
                fork = _Fork(lifeline, order)
            except TimeoutError:
                self.end()
                raise _CannotForkError from None
            except (OSError, EOFError):
                raise _CannotForkError from None
            undo.pop_all()
        return fork

    def end(self) -> None:
        """End the server. The bots that it has started play on."""
        self._socket.close()
        try:
            self._process.wait(DYING_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _ask_for_a_keeper(self, descriptors: list[int]) -> None:
        with self._lock:
            if self._is_safe is None:
                self._load()
            if not self._is_safe:
                raise _CannotForkError
            socket.send_fds(self._socket, [pickle.dumps(os.sched_getaffinity(0))], descriptors)

    def _load(self) -> None:
        try:
            self._socket.settimeout(START_SECONDS)
            self._socket.sendall(self._preloads)
            self._is_safe = bool(self._socket.recv(1))
        except OSError:
            self._is_safe = False
        finally:
            if self._is_safe is None:  # after Ctrl-C: it is half loaded, and will be replaced
                self._is_safe = True
                self.end()


class _Fork:
    """The head of a family, whose parent is a keeper at the other end of `lifeline`."""

    def __init__(self, lifeline: socket.socket, order: Order) -> None:
        self._lifeline = lifeline
        lifeline.settimeout(FORK_SECONDS)
        lifeline.sendall(pickle.dumps(tuple(order)))
        self._keeper, self.pid = self._read(FORK_SECONDS), self._read(FORK_SECONDS)

    def members(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if psutil.Process(self.pid).ppid() == self._keeper:  # whose other child is the sandbox
                return with_descendants(self._keeper)[1:]
        return with_descendants(self.pid)

    def exit_status(self) -> int | None:
        try:
            return self._read(DYING_SECONDS)
        except (OSError, EOFError):
            return None

    def release(self) -> None:
        with self._lifeline, suppress(OSError, EOFError):
            self._lifeline.shutdown(socket.SHUT_WR)
            while True:  # until the keeper has gone
                self._read(DYING_SECONDS)

    def _read(self, seconds: float) -> int:
        self._lifeline.settimeout(seconds)
        if len(data := self._lifeline.recv(NUMBER.size)) < NUMBER.size:
            raise EOFError
        return int(NUMBER.unpack(data)[0])


_servers: dict[_Recipe, _Server] = {}  # the last is the one that was used last
_choosing = Lock()


def start_family(
    launch: Launch, modules: frozenset[str], kernels: Mapping[str, bytes]
) -> tuple[Family, frozenset[str]]:
    """Start a bot's process, with `modules` imported if that is safe. Also name its kernels."""
    command = (*launch.servers_sandbox, *python_running("arena.engine.seats.fork_server"))
    wanted = _Recipe(command, tuple(launch.environment.items()), modules)
    if CAN_FORK:
        with suppress(_CannotForkError):
            server = _server_for(wanted, kernels)
            return Family(launch, server.fork), server.kernels
    for descriptor in launch.descriptors:  # a sandbox that could not be entered has read them
        os.lseek(descriptor, 0, os.SEEK_SET)
    return Family(launch), frozenset()


@atexit.register
def end_servers() -> None:
    with _choosing:
        while _servers:
            _servers.popitem()[1].end()


def _server_for(wanted: _Recipe, kernels: Mapping[str, bytes]) -> _Server:
    """Find the server, or start it in place of the one that has gone unused for longest."""
    with _choosing:
        for recipe, server in list(_servers.items()):
            is_outdated = (
                recipe.command == wanted.command and recipe.environment != wanted.environment
            )
            if server.was_killed or is_outdated:
                _servers.pop(recipe).end()
        if wanted not in _servers and len(_servers) >= MAX_SERVERS:
            _servers.pop(next(iter(_servers))).end()
        _servers[wanted] = _servers.pop(wanted) if wanted in _servers else _Server(wanted, kernels)
        return _servers[wanted]


# A process that its user forked must not share our servers' sockets.
os.register_at_fork(after_in_child=_servers.clear)
