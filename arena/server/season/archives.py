"""An upload as a zip file, and its limit."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile

from arena._support.unpacking import MEGABYTE, members_of, opened_zip, path_inside
from arena._support.zips import SOURCE_SUFFIXES
from arena.errors import ArenaError, TooLargeError

MAX_UPLOAD = 10 * MEGABYTE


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
        hint = " For another language, zip the folder with its bot.toml."
        is_code = path.suffix.lower() in SOURCE_SUFFIXES
        raise ArenaError(f"Upload a .py or a .zip file, not {path.name!r}.{hint * is_code}")
    if not content:
        raise ArenaError(f"{path.name} is empty.")
    archive = zipped({f"{path.stem}.py": content}) if path.suffix.lower() == ".py" else content
    with opened_zip(archive) as opened:
        members_of(opened)
    return archive
