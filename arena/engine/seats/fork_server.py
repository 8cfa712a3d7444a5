"""A clean parent for bots' processes: `python -P -m arena.engine.seats.fork_server SOCKET`.

    arena ── server ── keeper ─┬─ the bot's process, which goes on in `child.py`
                               └─ bubblewrap, if the bot is to be confined

Whatever the server holds, every bot can read. So it imports libraries and then only forks: it
never runs a bot's code, and is never told a seed, a card, or even whose seat it is starting. That
is told to the keeper, a fork that lasts for one seat and ends it when the arena lets go or dies.
"""

import fcntl
import gc
import os
import pickle
import select
import signal
import socket
import struct
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple, NoReturn

from arena.engine.seats import child, linux, namespaces
from arena.engine.seats.randomness import Draws, draws_since_seeding, seed_globals
from arena.games import GAMES
from arena.plugins.libraries import choose_keras_backend

NUMBER = struct.Struct("i")  # a keeper sends its process id, the bot's, and the bot's exit status
FIRST_FOLDER = "/dev"  # where a server starts: every sandbox has it, and it has nothing to import
MAX_DESCRIPTORS = 253  # as many as Linux passes in one message

# What most seats would import for themselves.
_ALWAYS = ("inspect", "tarfile", "traceback")


class Order(NamedTuple):
    """What a keeper is told."""

    folder: str
    sandbox: tuple[str, ...]
    descriptors: tuple[int, ...]  # the arena's numbers for requests, replies, prints and the rest


def main(arena: socket.socket) -> None:
    with arena.makefile("rb") as stream:
        draws = _preload(*pickle.load(stream))
    if not _survives_forking(arena):
        os._exit(0)  # without waiting for a library's threads
    gc.freeze()  # or each bot's first collection would copy every page
    arena.sendall(b"!")
    lifeline, *passed = _fork_keepers(arena)
    order = _fork_bot(lifeline, passed)
    _settle_in(order)
    child.main(draws)


def _preload(modules: list[str], kernels: dict[str, bytes]) -> Draws:
    child.take_kernels(kernels)
    GAMES.bundled()
    if "keras" in modules:
        choose_keras_backend()
    seed_globals(0)
    for name in (*_ALWAYS, *modules):
        import_module(name)
    if odds := sys.modules.get("arena.odds"):  # numba does much of its work at the first call
        odds.equity("AsKs", rng=Random(0))
    return draws_since_seeding()


def _survives_forking(arena: socket.socket) -> bool:
    """Check that no library has left a thread, an open file, or memory that forks would share."""
    mappings = [line.split() for line in Path("/proc/self/maps").read_text().splitlines()]
    shared = (each for each in mappings if each[1].endswith("s"))
    opened = {int(each.name) for each in [*Path("/proc/self/fd").iterdir()] if each.exists()}
    return (
        len(list(Path("/proc/self/task").iterdir())) == 1
        and opened == {0, 1, 2, arena.fileno()}
        and not any("w" in each[1] or each[-1] == "(deleted)" for each in shared)
    )


def _fork_keepers(arena: socket.socket) -> list[int]:
    """Fork for each request, until the arena ends. Returns only in a fork, with what was sent."""
    while True:
        cores, descriptors, _, _ = socket.recv_fds(arena, 2**16, MAX_DESCRIPTORS)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if not cores:
            os._exit(0)
        with suppress(OSError):  # the arena then sees its lifeline close
            os.sched_setaffinity(0, pickle.loads(cores))
            if not os.fork():
                arena.close()
                return descriptors
        for descriptor in descriptors:
            os.close(descriptor)


def _fork_bot(lifeline_fd: int, passed: list[int]) -> Order:
    """Be a keeper. Returns only in the bot's process."""
    os.setsid()
    with open(lifeline_fd, "rb", closefd=False) as stream:
        order = Order(*pickle.load(stream))
    spare = max(*order.descriptors, *passed, lifeline_fd) + 1
    _renumber([lifeline_fd, *passed], [spare, *order.descriptors])
    with socket.socket(fileno=spare) as lifeline, ExitStack() as cleanup:
        if order.sandbox:
            sandbox = namespaces.Sandbox(order.sandbox, order.descriptors[3:])
            cleanup.callback(sandbox.end)
            sandbox.enter()
        else:
            os.chdir(order.folder)
        if pid := os.fork():
            _keep(pid, order, lifeline, cleanup)
        cleanup.pop_all()
    os.setsid()
    if order.sandbox:
        sandbox.confine()
    return order


def _keep(pid: int, order: Order, lifeline: socket.socket, cleanup: ExitStack) -> NoReturn:
    """Tell the arena how the bot's process ends, and end it when the lifeline closes."""
    for descriptor in order.descriptors:
        os.close(descriptor)
    cleanup.callback(os.waitpid, pid, 0)
    with suppress(OSError):
        watched = select.poll()
        watched.register(lifeline, select.POLLIN)
        watched.register(linux.pidfd_open(pid), select.POLLIN)
        lifeline.sendall(NUMBER.pack(os.getpid()) + NUMBER.pack(pid))
        if lifeline.fileno() not in dict(watched.poll()):
            # It stays a zombie, so that its id is nobody else's while the arena may signal it.
            ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            assert ended
            sign = 1 if ended.si_code == os.CLD_EXITED else -1
            lifeline.sendall(NUMBER.pack(sign * ended.si_status))
            lifeline.recv(1)
    for kill in (os.kill, os.killpg):  # it may not lead its group yet
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    cleanup.close()
    lifeline.close()
    os._exit(0)


def _renumber(descriptors: list[int], numbers: list[int]) -> None:
    aside = [fcntl.fcntl(each, fcntl.F_DUPFD, max(numbers) + 1) for each in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for descriptor, number in zip(aside, numbers, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)


def _settle_in(order: Order) -> None:
    """Give this process what it would have had if it had been started afresh."""
    requests, replies, prints, *_ = order.descriptors
    os.dup2(prints, 1)
    os.dup2(prints, 2)
    os.close(prints)
    sys.argv[1:] = map(str, (requests, replies))
    sys.orig_argv[-2:] = child.__name__, *sys.argv[1:]
    if search_path := os.environ.get("PYTHONPATH"):  # a relative entry starts at the new folder
        moved = {os.path.normpath(Path(FIRST_FOLDER, x)): x for x in search_path.split(os.pathsep)}
        sys.path[:] = [os.path.abspath(moved[x]) if x in moved else x for x in sys.path]  # noqa: PTH100
    if torch := sys.modules.get("torch"):  # or every match would draw the same numbers
        torch.default_generator.seed()


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
