"""An upload as a zip file: its limits, and unpacking it."""

import io
import re
import stat
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from arena._support.zips import content_of, files_in
from arena.errors import ArenaError
from arena.server.season.refusals import TooLargeError

MEGABYTE = 2**20
MAX_UPLOAD = 10 * MEGABYTE
MAX_UNPACKED = 50 * MEGABYTE
MAX_FILES = 500
MAX_PATH = 200  # bytes

_ENCRYPTED = 1  # a flag
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def check_size(size: int) -> None:
    if size > MAX_UPLOAD:
        raise TooLargeError(f"An upload is at most {MAX_UPLOAD // MEGABYTE} MB.")


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_archive(filename: str, content: bytes) -> bytes:
    """Turn a zip file or a lone Python file into a zip file within the limits."""
    path = path_inside(filename)
    if path.suffix.lower() not in (".py", ".zip"):
        raise ArenaError(f"Upload a .py or a .zip file, not {path.name!r}.")
    if not content:
        raise ArenaError(f"{path.name} is empty.")
    archive = zipped({f"{path.stem}.py": content}) if path.suffix.lower() == ".py" else content
    with _opened(archive) as opened:
        _members(opened)
    return archive


def unpack(archive: bytes, folder: Path) -> None:
    """Unpack an archive. Every member becomes a plain file, whatever it says of its own mode."""
    with _opened(archive) as opened:
        for path, member in _members(opened).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content_of(opened, member))


def path_inside(name: str) -> PurePosixPath:
    path = PureWindowsPath(name)  # which takes either slash, and knows of drives
    if path.anchor or ".." in path.parts:
        raise ArenaError(f"The path {name[:MAX_PATH]!r} leads out of the upload's folder.")
    if not path.parts or _UNPRINTABLE.search(name) or len(name.encode()) > MAX_PATH:
        raise ArenaError(f"A path is 1 to {MAX_PATH} printable bytes, not {name[:MAX_PATH]!r}.")
    return PurePosixPath(*path.parts)


def _members(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    listed = files_in(archive)
    if len(listed) > MAX_FILES:
        raise TooLargeError(f"An upload has at most {MAX_FILES} files, not {len(listed):,}.")
    if sum(member.file_size for member in listed) > MAX_UNPACKED:
        raise TooLargeError(f"An upload unpacks to at most {MAX_UNPACKED // MEGABYTE} MB.")
    members = {path_inside(member.filename): member for member in listed}
    if len(members) < len(listed) or any(members.keys() & path.parents for path in members):
        raise ArenaError("The zip file has two entries with the same path.")
    for path, member in members.items():
        if stat.S_ISLNK(member.external_attr >> 16):
            raise ArenaError(f"{path} is a link. Put the file itself in the zip.")
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ArenaError(f"{path} has a password or an unusual compression. Use a plain zip.")
    return members


@contextmanager
def _opened(archive: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(archive)) as opened:
            yield opened
    except (
        BadZipFile,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
        zlib.error,
    ) as error:
        raise ArenaError(f"The zip file cannot be read: {error}.") from None
