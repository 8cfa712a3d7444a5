"""A build as a bot's own process does it, within that process's limits and sandbox."""

import os
import shlex
import subprocess
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from arena.protocols.acpc.program import environment_for_runtimes

PIECE_BYTES = 2**20  # which fit in one reply


class Builder:
    """A shell that waits for one build command, to run it in the current folder."""

    def __init__(self) -> None:
        environment = environment_for_runtimes()
        self._shell = subprocess.Popen(["/bin/sh"], stdin=subprocess.PIPE, env=environment)
        self.pieces = _pieces_of_files()

    def run(self, command: str) -> int:
        """Run the command, and return its exit status. `pieces` then yields what it has left."""
        self._shell.communicate(f"exec /bin/sh -c {shlex.quote(command)} < /dev/null\n".encode())
        return self._shell.returncode


def _pieces_of_files() -> Iterator[tuple[str, str]]:
    """Yield each file under the current folder in pieces: its path, and some bytes as base64."""
    for parent, _, names in os.walk(os.curdir):
        for path in (Path(parent, name) for name in names):
            if path.is_file() and os.access(path, os.R_OK):
                with path.open("rb") as file:
                    for _ in range(0, path.stat().st_size or 1, PIECE_BYTES):
                        yield str(path), b64encode(file.read(PIECE_BYTES)).decode()
