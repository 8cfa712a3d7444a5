"""Talking to a child process that may be hostile: no wait is unbounded, and no read is either."""

import os
import select
from collections.abc import Mapping
from time import monotonic
from typing import TypeVar

from arena.engine.seats.family import Family
from arena.engine.seats.seat import MAX_OUTPUT, FaultError

MAX_REPLY = 2**22  # bytes; the largest strategy needs most of them
MEMORY_CHECK_INTERVAL = 0.2  # seconds
AT_ONCE_MS = 5

_USUAL_REPLY = 256  # bytes; Python finds room for so few without the C library

T = TypeVar("T")


class Channel:
    def __init__(self, family: Family, memory_limit: int) -> None:
        self.family = family
        self._requests, self._replies, self._prints = family.pipes
        os.set_blocking(self._requests, False)
        os.set_blocking(self._prints, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._prints, select.POLLIN)
        self._only_a_reply = [(self._replies, select.POLLIN)]
        self._unsent = self._reply = b""
        self._memory_limit = memory_limit
        self._next_memory_check = monotonic() + MEMORY_CHECK_INTERVAL
        self.output, self.max_output = b"", MAX_OUTPUT

    def send(self, request: bytes) -> None:
        """Write as much of a request as the pipe has room for. `receive` writes the rest."""
        self._flush(self._unsent + request)

    def ask(self, request: bytes, known: Mapping[bytes, T], now: float) -> T | None:
        """Send a request, and return what its reply means if it is `known` and comes at once.

        Otherwise `receive` takes over. This is the usual case of that, with much less to run.
        """
        self._flush(self._unsent + request)
        if self._unsent or now >= self._next_memory_check:
            return None
        if self._poll.poll(AT_ONCE_MS) != self._only_a_reply:
            return None
        if (meaning := known.get(reply := os.read(self._replies, _USUAL_REPLY))) is None:
            self._reply += reply
        return meaning

    def receive(self, seconds: float) -> bytes:
        """Read one line, or raise `TimeoutError`, after which this may be called again."""
        now = monotonic()
        deadline = now + seconds
        while True:
            if now >= self._next_memory_check:
                self._check_memory()
            wait = 0.001 if self._unsent else min(max(deadline - now, 0), MEMORY_CHECK_INTERVAL)
            if self._reply[-1:] == b"\n":  # `ask` has read it
                wait = 0
            for descriptor, _ in self._poll.poll(1000 * wait):
                if descriptor == self._replies:
                    self._read_reply()
                elif not self._read_output():
                    self._poll.unregister(descriptor)
            if self._reply[-1:] == b"\n":
                line, self._reply = self._reply, b""
                return line
            if self._unsent:
                self._flush(self._unsent)
            if now >= deadline:  # after a last look: the delay may have been ours, as after Ctrl-Z
                raise TimeoutError
            now = monotonic()

    def close(self) -> None:
        self.family.end()
        self._read_output()
        for descriptor in self.family.pipes:
            os.close(descriptor)

    def _flush(self, data: bytes) -> None:
        try:
            self._unsent = data[os.write(self._requests, data) :]
        except BlockingIOError:
            self._unsent = data
        except BrokenPipeError:
            self._unsent = b""  # reading will find that it has ended

    def _read_reply(self) -> None:
        if not (data := os.read(self._replies, 2**16)):
            raise FaultError("crash", self.family.cause_of_death(), fatal=True)
        self._reply += data
        if len(self._reply) > MAX_REPLY:
            raise FaultError("illegal", f"sent a reply of over {MAX_REPLY} bytes", fatal=True)

    def _read_output(self) -> bool:
        """Read what the child has printed, and say whether there may be more to come."""
        try:
            data = os.read(self._prints, 2**16)
        except BlockingIOError:
            return True
        if len(self.output) <= self.max_output:
            self.output += data[: self.max_output + 1]
        return bool(data)

    def _check_memory(self) -> None:
        """Limit the memory of the child's processes together. The kernel limits each alone."""
        used = self.family.memory()
        self._next_memory_check = monotonic() + MEMORY_CHECK_INTERVAL
        if used > self._memory_limit:
            raise FaultError("memory", f"used {used // 2**20:,} MB of memory", fatal=True)
