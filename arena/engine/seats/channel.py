"""A child process that may be hostile: no wait is unbounded, and no read is either."""

import os
import pickle
import select
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic

import psutil

from arena.engine.seats.seat import MAX_OUTPUT, FaultError, HostError, on_the_host

PYTHON = os.path.normpath(sys.executable)  # a sandbox has none of the folders behind a ".."
MAX_REPLY = 2**22  # bytes; the largest strategy needs most of them
CENSUS_ROUNDS = 5  # a process may fork while its parents are being stopped
MEMORY_CHECK_INTERVAL = 0.2  # seconds
START_SECONDS = 120  # for the arena's own code to start in a new process, however busy the machine

# Waits on a pipe that only we hold open, so it wakes however we die, even by kill -9.
_REAPER = 'read _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"'


class Channel:
    def __init__(
        self,
        prefix: Sequence[str],
        folder: str | None,
        environment: Mapping[str, str],
        memory_limit: int,
        scrap_folder: str = "",
    ) -> None:
        """Start a child behind the command `prefix`. `scrap_folder` is removed if we are killed."""
        with on_the_host("start a bot's process"), ExitStack() as theirs, ExitStack() as undo:
            their_requests, self._requests = _pipe(theirs, undo)
            self._replies, their_replies = _pipe(undo, theirs)
            self._prints, their_prints = _pipe(undo, theirs)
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
        os.set_blocking(self._requests, False)
        os.set_blocking(self._prints, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._prints, select.POLLIN)
        self._unsent = self._reply = b""
        self._strays: list[psutil.Process] = []
        self._memory_limit = memory_limit
        self._next_memory_check = monotonic() + MEMORY_CHECK_INTERVAL
        self.output = b""

    def send(self, message: object) -> None:
        self._unsent += pickle.dumps(message)
        self._flush()

    def receive(self, seconds: float) -> bytes:
        """Read one line, or raise `TimeoutError`, after which this may be called again."""
        deadline = monotonic() + seconds
        while not self._reply.endswith(b"\n"):
            now = monotonic()
            if now >= self._next_memory_check:
                self._check_memory()
            wait = 0.001 if self._unsent else min(max(deadline - now, 0), MEMORY_CHECK_INTERVAL)
            for descriptor, _ in self._poll.poll(1000 * wait):
                if descriptor == self._replies:
                    self._reply += self._read_reply(MAX_REPLY - len(self._reply))
                elif not self._read_output():
                    self._poll.unregister(descriptor)
            if self._unsent:
                self._flush()
            # Only after a last look: the delay may have been ours, as after Ctrl-Z.
            if now >= deadline and not self._reply.endswith(b"\n"):
                raise TimeoutError
        line, self._reply = self._reply, b""
        return line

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

    def close(self) -> None:
        self._take_census()
        self._signal(signal.SIGKILL)
        self._reaper.kill()
        self._reaper.communicate()
        self._process.wait()
        self._read_output()
        for descriptor in (self._requests, self._replies, self._prints):
            os.close(descriptor)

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

    def _flush(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""  # reading will find that it has ended

    def _read_reply(self, room: int) -> bytes:
        if not room:
            raise FaultError("illegal", f"sent a reply of over {MAX_REPLY} bytes", fatal=True)
        if not (data := os.read(self._replies, min(room, 2**16))):
            raise FaultError("crash", self._cause_of_death(), fatal=True)
        return data

    def _read_output(self) -> bool:
        """Read what the child has printed, and say whether there may be more to come."""
        try:
            data = os.read(self._prints, 2**16)
        except BlockingIOError:
            return True
        if len(self.output) <= MAX_OUTPUT:
            self.output += data[: MAX_OUTPUT + 1]
        return bool(data)

    def _cause_of_death(self) -> str:
        try:
            status = self._process.wait(timeout=0.5)
        except subprocess.TimeoutExpired:
            return "closed its connection to the arena"
        if status < 0:
            return f"its process was killed by a signal: {signal.strsignal(-status)}"
        return f"its process exited with status {status}"

    def _check_memory(self) -> None:
        """Limit the memory of the child's processes together. The kernel limits each alone."""
        used = 0
        for member in self._take_census():
            with suppress(psutil.Error):
                used += member.memory_info().rss
        self._next_memory_check = monotonic() + MEMORY_CHECK_INTERVAL
        if used > self._memory_limit:
            raise FaultError("memory", f"used {used // 2**20:,} MB of memory", fatal=True)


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
