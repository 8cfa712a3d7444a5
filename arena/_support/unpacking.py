"""Unpacking a stranger's zip file, within limits."""

import io
import re
import stat
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from arena._support.zips import content_of, files_in
from arena.errors import ArenaError, TooLargeError

MEGABYTE = 2**20
MAX_UNPACKED = 50 * MEGABYTE
MAX_FILES = 500
MAX_PATH = 200  # bytes

_ENCRYPTED = 1  # a flag
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def unpack(archive: bytes, folder: Path) -> None:
    """Unpack an archive. Every member becomes a plain file, whatever it says of its own mode."""
    with opened_zip(archive) as opened:
        for path, member in members_of(opened).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(read_member(opened, member))


def opened_zip(archive: bytes | Path) -> ZipFile:
    with _reading():
        return ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)


def members_of(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    """List an archive's files by their paths, and refuse it if it cannot be unpacked."""
    listed = files_in(archive)
    check_extent([member.file_size for member in listed])
    members = {path_inside(member.filename): member for member in listed}
    if len(members) < len(listed) or any(members.keys() & path.parents for path in members):
        raise ArenaError("The zip file has two entries with the same path.")
    for member in listed:
        _check_plain(member)
    return members


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    _check_plain(member)
    with _reading():
        return content_of(archive, member)


def check_extent(sizes: Collection[int]) -> None:
    """Refuse one bot's files, given their sizes, if they are too many or too large."""
    if len(sizes) > MAX_FILES:
        raise TooLargeError(f"An upload has at most {MAX_FILES} files, not {len(sizes):,}.")
    if sum(sizes) > MAX_UNPACKED:
        raise TooLargeError(f"An upload unpacks to at most {MAX_UNPACKED // MEGABYTE} MB.")


def path_inside(name: str) -> PurePosixPath:
    path = PureWindowsPath(name)  # which takes either slash, and knows of drives
    if path.anchor or ".." in path.parts:
        raise ArenaError(f"The path {name[:MAX_PATH]!r} leads out of the upload's folder.")
    if not path.parts or _UNPRINTABLE.search(name) or len(name.encode()) > MAX_PATH:
        raise ArenaError(f"A path is 1 to {MAX_PATH} printable bytes, not {name[:MAX_PATH]!r}.")
    return PurePosixPath(*path.parts)


def _check_plain(member: ZipInfo) -> None:
    path = PureWindowsPath(member.filename).as_posix()
    if stat.S_ISLNK(member.external_attr >> 16):
        raise ArenaError(f"{path} is a link. Put the file itself in the zip.")
    if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ArenaError(f"{path} has a password or an unusual compression. Use a plain zip.")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (
        BadZipFile,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
        zlib.error,
    ) as error:
        raise ArenaError(f"The zip file cannot be read: {error}.") from None
