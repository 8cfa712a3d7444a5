"""Reading the files of an upload's zip."""

import io
import re
from pathlib import PureWindowsPath
from zipfile import ZipFile, ZipInfo

# What Finder, git and Python leave in a folder. A sandbox is never given hidden files anyway.
_CLUTTER = re.compile(r"(^|[/\\])(\.[^./\\]|(__MACOSX|__pycache__)[/\\]|Icon\r$)")
SOURCE_SUFFIXES = (
    ".py", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".java", ".kt", ".scala", ".js",
    ".cjs", ".mjs", ".ts", ".rs", ".go", ".cs", ".hs", ".ml", ".jl", ".lua", ".r", ".rb", ".sh",
    ".dart", ".nim", ".php", ".pl", ".swift", ".zig",
)  # fmt: skip


def files_in(archive: ZipFile) -> list[ZipInfo]:
    """List its members, without folders and clutter."""
    return [
        member
        for member in archive.infolist()
        if not (member.filename.endswith(("/", "\\")) or _CLUTTER.search(member.filename))
    ]


def content_of(archive: ZipFile, member: ZipInfo) -> bytes:
    """Read a member. Its stated size bounds how much is inflated, which a bare `read` would not."""
    with archive.open(member) as source:
        return source.read(member.file_size + 1)


def source_lines(archive: bytes) -> dict[str, list[str]]:
    """Read the lines of each file of code in an accepted upload, by the file's path."""
    with ZipFile(io.BytesIO(archive)) as opened:
        return {
            PureWindowsPath(member.filename).as_posix(): [
                line.decode("utf-8-sig", "replace")
                for line in content_of(opened, member).splitlines()
            ]
            for member in files_in(opened)
            if member.filename.lower().endswith(SOURCE_SUFFIXES)
        }
