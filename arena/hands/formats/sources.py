"""Files of hands: their text, and where in it each hand is."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena.errors import ArenaError
from arena.hands.formats.history import History

MAX_PIPE_BYTES = 100 * 2**20
MAX_HAND_LENGTH = 4 * 2**20  # characters; more than the deepest stacks can play


class Passage(NamedTuple):
    """The part of a file that should be one hand."""

    line: int
    section: str | None  # in a file of many PHH hands
    read: Callable[[], History]  # raises `BadHandError`
    note: str = ""  # ends any message about it


class Source:
    """Text that can be read more than once. A file stays on disk, and a pipe is kept in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._piped: bytes | None = None
        if not path.is_file():
            with path.open("rb") as pipe:
                self._piped = pipe.read(MAX_PIPE_BYTES + 1)
            if len(self._piped) > MAX_PIPE_BYTES:
                limit = f"the limit of {MAX_PIPE_BYTES // 2**20} MB for a pipe"
                raise ArenaError(f"{path} is over {limit}. Save it as a file.")

    def opening(self) -> bytes:
        """Read enough of the file's start to hold a hand."""
        with self._open() as file:
            return file.read(MAX_HAND_LENGTH)

    def check_encoding(self) -> None:
        try:
            for _ in self.lines():
                pass
        except UnicodeDecodeError:
            raise ArenaError(f"{self.path} is not UTF-8 text. Save it as UTF-8.") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number. One that is too long for a hand comes in pieces."""
        with io.TextIOWrapper(self._open(), encoding="utf-8") as text:
            lines = iter(partial(text.readline, MAX_HAND_LENGTH + 1), "")
            # Files that were joined may have a byte-order mark anywhere.
            yield from enumerate((line.removeprefix("\ufeff") for line in lines), 1)

    def _open(self) -> BinaryIO:
        return self.path.open("rb") if self._piped is None else io.BytesIO(self._piped)
