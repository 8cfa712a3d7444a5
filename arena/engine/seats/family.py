"""A bot's process and its descendants: starting, pausing and ending them."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

import psutil

from arena.engine.seats.seat import HostError, on_the_host

PYTHON = os.path.normpath(sys.executable)  # a sandbox has none of the folders behind a ".."
CENSUS_ROUNDS = 5  # a process may fork while its parents are being stopped
START_SECONDS = 120  # for the arena's own code to start in a new process, however busy the machine

# Waits on a pipe that only we hold open, so it wakes however we die, even by kill -9.
_REAPER = 'read _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"'


class Family:
    def __init__(
        self,
        prefix: Sequence[str],
        folder: str | None,
        environment: Mapping[str, str],
        scrap_folder: str = "",
    ) -> None:
        """Start a child behind the command `prefix`. `scrap_folder` is removed if we are killed."""
        with on_the_host("start a bot's process"), ExitStack() as theirs, ExitStack() as undo:
            their_requests, requests = _pipe(theirs, undo)
            replies, their_replies = _pipe(undo, theirs)
            prints, their_prints = _pipe(undo, theirs)
            ends = (their_requests, their_replies)
            self._process = subprocess.Popen(
                [*prefix, PYTHON, "-P", "-u", "-m", "arena.engine.seats.child", *map(str, ends)],
                stdin=subprocess.DEVNULL,
                stdout=their_prints,
                stderr=their_prints,
                pass_fds=ends,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
            undo.callback(self._process.wait)
            undo.callback(os.killpg, self._process.pid, signal.SIGKILL)
            self._reaper = subprocess.Popen(
                ["/bin/sh", "-c", _REAPER, "reaper", str(self._process.pid), scrap_folder],
                stdin=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            undo.pop_all()
        self.pipes = (requests, replies, prints)
        self._strays: list[psutil.Process] = []

    @contextmanager
    def paused(self, thoroughly: bool) -> Iterator[None]:
        """Pause the child. Finding processes that left its group, `thoroughly`, is slow."""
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
        self._take_census()
        self._signal(signal.SIGKILL)
        self._reaper.kill()
        self._reaper.communicate()
        self._process.wait()

    def cause_of_death(self) -> str:
        try:
            status = self._process.wait(timeout=0.5)
        except subprocess.TimeoutExpired:
            return "closed its connection to the arena"
        if status < 0:
            return f"its process was killed by a signal: {signal.strsignal(-status)}"
        return f"its process exited with status {status}"

    def is_computing(self) -> bool:
        """Whether the child has a core or wants one, and is not asleep."""
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).status() == psutil.STATUS_RUNNING
        return False

    def memory(self) -> int:
        used = 0
        for member in self._take_census():
            with suppress(psutil.Error):
                used += member.memory_info().rss
        return used

    def _take_census(self) -> list[psutil.Process]:
        """List the child and its descendants, noting those that its group's signals would miss."""
        family = {each for each in self._strays if each.is_running()}
        with suppress(psutil.Error):
            if self._process.returncode is None:
                child = psutil.Process(self._process.pid)
                family.update([child, *child.children(recursive=True)])
        self._strays = []
        for member in family:
            with suppress(ProcessLookupError):
                if os.getpgid(member.pid) != self._process.pid:
                    self._strays.append(member)
        return list(family)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)
        for stray in self._strays:
            with suppress(psutil.Error):
                stray.send_signal(number)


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
