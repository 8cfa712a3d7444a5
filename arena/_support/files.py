"""Writing a command's output file."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from arena.errors import ArenaError

FileName = str | os.PathLike[str]


@contextmanager
def output_file(name: FileName | None, never: Collection[Path] = ()) -> Iterator[IO[str]]:
    """Open standard output, or a file that replaces the old one only once it is complete."""
    check_output(path := Path(name or "-"), never)
    if str(path) == "-" or (path.exists() and not path.is_file()):
        with click.open_file(path, "w", encoding="utf-8") as stream:
            yield stream
        return
    with _in_place_of(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        yield file


def write_bytes(name: FileName, data: bytes) -> None:
    """Write a file whole, or leave the old one as it was. A device or a pipe is never replaced."""
    if (path := Path(name)).is_char_device() or path.is_fifo():
        path.write_bytes(data)
        return
    with _in_place_of(path) as partial:
        partial.write_bytes(data)


def check_output(name: FileName, never: Collection[Path] = ()) -> None:
    path = Path(name)
    if path.resolve() in never or _is_a_database(path):
        raise ArenaError(f"{path} is a database, and is left as it is. Write to another file.")
    if not path.parent.is_dir():
        raise ArenaError(f"Cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def _in_place_of(path: Path) -> Iterator[Path]:
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(target)
    except OSError as error:
        raise ArenaError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        partial.unlink(missing_ok=True)


def _is_a_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
