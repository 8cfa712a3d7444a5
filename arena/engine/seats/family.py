"""A bot's process and its descendants: starting, pausing and ending them."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple, Protocol

import psutil

from arena.engine.seats.process_tree import with_descendants
from arena.engine.seats.seat import HostError, on_the_host

PYTHON = os.path.normpath(sys.executable)  # a sandbox has none of the folders behind a ".."
CENSUS_ROUNDS = 5  # a process may fork while its parents are being stopped
START_SECONDS = 120  # for the arena's own code to start in a new process, however busy the machine
DYING_SECONDS = 0.5  # between closing its pipes and having an exit status

# Waits on a pipe that only we hold open, so it wakes however we die, even by kill -9.
_REAPER = 'read _; kill -s KILL -- "-$1"'


class Launch(NamedTuple):
    """The surroundings in which a bot's process starts, whether afresh or as a fork."""

    folder: str | None  # or else ours
    environment: Mapping[str, str]
    sandbox: tuple[str, ...] = ()  # the command that confines it
    servers_sandbox: tuple[str, ...] = ()  # the one that its fork server runs behind
    descriptors: tuple[int, ...] = ()  # open files that it or its sandbox will read


class Pipes(NamedTuple):
    """One side's ends of the pipes between the arena and a bot's process."""

    requests: int
    replies: int
    prints: int


class Head(Protocol):
    """The first process of a family. It leads a process group."""

    pid: int

    def members(self) -> list[psutil.Process]:
        """List it and its descendants."""

    def exit_status(self) -> int | None:
        """Wait a moment for it to end. The status is negative if a signal ended it."""

    def release(self) -> None:
        """Wait until it has gone, once it has been killed."""


class NewPython:
    """A head that is started afresh, which works everywhere but takes most of a second."""

    def __init__(self, launch: Launch, pipes: Pipes) -> None:
        ends = (pipes.requests, pipes.replies)
        self._process = subprocess.Popen(
            [*launch.sandbox, *python_running("arena.engine.seats.child"), *map(str, ends)],
            stdin=subprocess.DEVNULL,
            stdout=pipes.prints,
            stderr=pipes.prints,
            pass_fds=(*ends, *launch.descriptors),
            cwd=launch.folder,
            env=launch.environment,
            start_new_session=True,
        )
        self.pid = self._process.pid
        with ExitStack() as undo:
            undo.callback(self._process.wait)
            undo.callback(os.killpg, self.pid, signal.SIGKILL)
            self._reaper = subprocess.Popen(
                ["/bin/sh", "-c", _REAPER, "reaper", str(self.pid)],
                stdin=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            undo.pop_all()

    def members(self) -> list[psutil.Process]:
        return with_descendants(self.pid) if self._process.returncode is None else []

    def exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(DYING_SECONDS)
        return self._process.returncode

    def release(self) -> None:
        self._reaper.kill()
        self._reaper.communicate()
        self._process.wait()


class Family:
    def __init__(self, launch: Launch, start: Callable[[Launch, Pipes], Head] = NewPython) -> None:
        with on_the_host("start a bot's process"), ExitStack() as theirs, ExitStack() as undo:
            their_requests, requests = _pipe(theirs, undo)
            replies, their_replies = _pipe(undo, theirs)
            prints, their_prints = _pipe(undo, theirs)
            self._head = start(launch, Pipes(their_requests, their_replies, their_prints))
            undo.pop_all()
        self.pipes = Pipes(requests, replies, prints)
        self._is_confined = bool(launch.sandbox)
        self._strays: list[psutil.Process] = []

    @contextmanager
    def paused(self, thoroughly: bool) -> Iterator[None]:
        """Pause the family. Finding processes that left its group, `thoroughly`, is slow."""
        try:
            self._signal(signal.SIGSTOP)
            for _ in range(CENSUS_ROUNDS if thoroughly else 0):
                known = set(self._strays)
                self._take_census()
                self._signal(signal.SIGSTOP)
                if known.issuperset(self._strays):
                    break
            yield
        finally:
            self._signal(signal.SIGCONT)

    def end(self) -> None:
        if not self._is_confined:  # a sandbox takes all of its processes with it
            self._take_census()
        self._signal(signal.SIGKILL)
        self._head.release()

    def cause_of_death(self) -> str:
        if (status := self._head.exit_status()) is None:
            return "closed its connection to the arena"
        if status < 0:
            return f"its process was killed by a signal: {signal.strsignal(-status)}"
        return f"its process exited with status {status}"

    def is_computing(self) -> bool:
        """Whether the child has a core or wants one, and is not asleep."""
        with suppress(psutil.Error):
            return psutil.Process(self._head.pid).status() == psutil.STATUS_RUNNING
        return False

    def memory(self) -> int:
        """Add up the bytes that its processes hold, each as if it shared none."""
        used = 0
        for member in self._take_census():
            with suppress(psutil.Error):
                used += member.memory_info().rss
        return used

    def _take_census(self) -> list[psutil.Process]:
        """List the family, noting those that its group's signals would miss."""
        family = {each for each in self._strays if each.is_running()}
        family.update(self._head.members())
        self._strays = []
        for member in family:
            with suppress(ProcessLookupError):
                if os.getpgid(member.pid) != self._head.pid:
                    self._strays.append(member)
        return list(family)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._head.pid, number)
        for stray in self._strays:
            with suppress(psutil.Error):
                stray.send_signal(number)


def python_running(module: str) -> tuple[str, ...]:
    """The command that runs one of our modules, with nothing of the current folder on its path."""
    return (PYTHON, "-P", "-u", "-m", module)


def run_trial(
    command: Sequence[str], environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a command that has none of a bot's code, to see whether it works here."""
    try:
        with on_the_host("start a process"):
            return subprocess.run(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=START_SECONDS,
                check=False,
            )
    except subprocess.TimeoutExpired:
        raise HostError(f"The arena cannot start {command[0]} in {START_SECONDS} s.") from None


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Make a pipe whose ends are closed with these stacks."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends
