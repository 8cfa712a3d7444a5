"""Uploads unpacked on disk, for as long as they play. The database has the originals."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from threading import Lock

from arena._support.unpacking import unpack
from arena.plugins.spec import BotSpec
from arena.server.season.checking import uploaded_bot
from storage.database import Database
from storage.submissions import SubmissionRecord, read_archive, read_submission

KEEP_SECONDS = 6 * 3600  # after its last match began, which is longer than any match


@contextmanager
def unpacked(database: Database, upload: int) -> Iterator[BotSpec]:
    """Unpack one upload for a while. Like any other, it can be seated only in the sandbox."""
    submission = read_submission(database, upload)
    assert submission, "an entry's upload is never deleted"
    with closing(UnpackedUploads(database)) as uploads:
        yield uploads.spec_of(submission)


class UnpackedUploads:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._base = TemporaryDirectory(prefix="arena-uploads-", ignore_cleanup_errors=True)
        self._specs: dict[int, BotSpec] = {}
        self._last_used: dict[int, float] = {}
        self._lock = Lock()

    def spec_of(self, submission: SubmissionRecord) -> BotSpec:
        with self._lock:
            if submission.id not in self._specs:
                self._specs[submission.id] = uploaded_bot(submission, self._unpack(submission.id))
        self.restore(submission.id)
        return self._specs[submission.id]

    def restore(self, upload: int) -> None:
        """Unpack an upload again if its files are gone: systems clear old temporary ones."""
        with self._lock:
            spec = self._specs[upload]
            self._last_used[upload] = time.monotonic()
            if not all(Path(spec.root, name).is_file() for name in spec.files):
                self._unpack(upload)

    def close(self) -> None:
        self._base.cleanup()

    def _unpack(self, upload: int) -> Path:
        base, now = Path(self._base.name), time.monotonic()
        for idle in [key for key, used in self._last_used.items() if now - used > KEEP_SECONDS]:
            rmtree(base / str(idle), ignore_errors=True)
            del self._last_used[idle]
        base.mkdir(mode=0o700, exist_ok=True)
        unpack(read_archive(self._database, upload), folder := base / str(upload))
        return folder
