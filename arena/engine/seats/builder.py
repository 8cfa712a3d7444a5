"""A build as a bot's own process does it, within that process's limits and sandbox."""

import os
import subprocess
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from arena.protocols.acpc.program import environment_for_runtimes

PIECE_BYTES = 2**20  # which fit in one reply


def run_build(command: str) -> int:
    """Run a build command in the current folder, and return its exit status."""
    shell = ["/bin/sh", "-c", command]
    return subprocess.call(shell, stdin=subprocess.DEVNULL, env=environment_for_runtimes())


def pieces_of_files() -> Iterator[tuple[str, str]]:
    """Yield each file under the current folder in pieces: its path, and some bytes as base64."""
    for parent, _, names in os.walk(os.curdir):
        for path in (Path(parent, name) for name in names):
            if path.is_file() and os.access(path, os.R_OK):
                with path.open("rb") as file:
                    for _ in range(0, path.stat().st_size or 1, PIECE_BYTES):
                        yield str(path), b64encode(file.read(PIECE_BYTES)).decode()
