"""Built programs on disk, which every process of one user shares. Any of it may be deleted.

An entry is a folder named for what went into the build. It has the built files, and a record of
them that is written last.
"""

import fcntl
import hashlib
import json
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import gettempdir
from typing import NamedTuple

from arena.engine.seats.seat import HostError

PLACE_VARIABLE = "ARENA_BUILDS"
MAX_BYTES = 2 * 2**30  # beyond which the entries that were used longest ago are deleted
SMALLEST_ENTRY = 2**20  # what an entry counts as at least, which bounds their number too


class Record(NamedTuple):
    files: list[str]
    size: int
    log: str


class Entry:
    def __init__(self, place: Path) -> None:
        self.folder, self.scratch = place / "built", place / "scratch"
        self._record = place / "record.json"

    def read(self) -> Record | None:
        """Read its record, unless a file is gone: systems clear old temporary ones."""
        record = _record_in(self._record)
        if not (record and all((self.folder / name).is_file() for name in record.files)):
            return None
        self._record.touch()
        return record

    def clear(self) -> None:
        self._record.unlink(missing_ok=True)
        for folder in (self.folder, self.scratch):
            rmtree(folder, ignore_errors=True)

    def finish(self, files: list[str], log: str) -> Record:
        rmtree(self.scratch, ignore_errors=True)
        record = Record(files, sum((self.folder / name).stat().st_size for name in files), log)
        self._record.write_text(json.dumps(record))
        _prune()
        return record


@contextmanager
def entry_for(root: Path, names: Sequence[str], isolation: str) -> Iterator[Entry]:
    """Hold the entry for these files, so that whoever else wants it waits for one build."""
    key = hashlib.sha256(isolation.encode())
    for name in names:
        with (root / name).open("rb") as file:
            key.update(os.fsencode(name) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    (place := _cache() / key.hexdigest()).mkdir(exist_ok=True)
    with (place / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield Entry(place)


def place_of_builds() -> str:
    """The folder that the cache is in. Workers are told it, having their own temporary ones."""
    return str(Path(os.environ.get(PLACE_VARIABLE) or gettempdir()).absolute())


def _cache() -> Path:
    (folder := Path(place_of_builds(), f"arena-builds-{os.getuid()}")).mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode) or status.st_mode & 0o077:
        raise HostError(f"{folder} is not this user's alone. Remove it, or set {PLACE_VARIABLE}.")
    return folder


def _record_in(file: Path) -> Record | None:
    try:
        return Record(*json.loads(file.read_bytes()))
    except (OSError, ValueError):  # it was never finished
        return None


def _prune() -> None:
    used = []
    for place in _cache().iterdir():
        with suppress(OSError):  # another process has pruned it
            record = _record_in(file := place / "record.json")
            size = max(record.size if record else 0, SMALLEST_ENTRY)
            used.append(((file if record else place).stat().st_mtime, size, place))
    total = 0
    for _, size, place in sorted(used, reverse=True):
        if (total := total + size) > MAX_BYTES:
            rmtree(place, ignore_errors=True)
