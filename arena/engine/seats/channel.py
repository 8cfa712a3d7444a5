"""Talking to a child process that may be hostile: no wait is unbounded, and no read is either."""

import os
import pickle
import select
from time import monotonic

from arena.engine.seats.family import Family
from arena.engine.seats.seat import MAX_OUTPUT, FaultError

MAX_REPLY = 2**22  # bytes; the largest strategy needs most of them
MEMORY_CHECK_INTERVAL = 0.2  # seconds


class Channel:
    def __init__(self, family: Family, memory_limit: int) -> None:
        self.family = family
        self._requests, self._replies, self._prints = family.pipes
        os.set_blocking(self._requests, False)
        os.set_blocking(self._prints, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._prints, select.POLLIN)
        self._unsent = self._reply = b""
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

    def close(self) -> None:
        self.family.end()
        self._read_output()
        for descriptor in self.family.pipes:
            os.close(descriptor)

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
            raise FaultError("crash", self.family.cause_of_death(), fatal=True)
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

    def _check_memory(self) -> None:
        """Limit the memory of the child's processes together. The kernel limits each alone."""
        used = self.family.memory()
        self._next_memory_check = monotonic() + MEMORY_CHECK_INTERVAL
        if used > self._memory_limit:
            raise FaultError("memory", f"used {used // 2**20:,} MB of memory", fatal=True)
