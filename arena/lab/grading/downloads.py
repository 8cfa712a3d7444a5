"""Sorting a folder or a zip by who handed each file in. Nothing here unpacks or runs an entry.

Canvas, Moodle and Gradescope are known by how they name things. In any other download, each
folder, archive and Python file at the top is one entry.
"""

import logging
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, NoReturn
from zipfile import ZipFile, ZipInfo

import yaml

from arena._support.unpacking import opened_zip, read_member
from arena._support.zips import files_in
from arena.errors import ArenaError
from arena.plugins.files import is_clutter
from arena.plugins.left_out import ARCHIVES
from arena.plugins.spec import MANIFEST
from arena.plugins.syntax import fits_a_label

log = logging.getLogger("arena")

MAX_ENTRIES = 2000
MAX_METADATA = 200 * 2**20  # bytes. Gradescope's has its autograder's output for every attempt
GRADESCOPE_METADATA = PurePosixPath("submission_metadata.yml")

# The name, whether it was late, the user's id, and then the file's id and its name.
_CANVAS = re.compile(
    r"(?:LATE_)?(?P<name>\w+?)(?:_LATE)?_(?P<user>[1-9]\d*|(?<=anon_)[^\W_]+)_"
    r"(?:(?P<upload>[1-9]\d{2,})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_CANVAS_ATTEMPT = re.compile(r"-\d+$")  # which it adds to a name that a student has used before
# The name and a number, and the kind of submission. A file's name follows, unless it is a folder.
_MOODLE = re.compile(r"(?P<who>.+?)_assignsubmission_[a-z]+_?(?P<file>.*)")
_ENDINGS = (".py", ".ipynb", *ARCHIVES)  # of the loose files that are somebody's entry
_MAIN_FILES = ("bot.py", MANIFEST)
_FOLDER = ".folder"  # an empty file that is listed in each, so that an empty folder gets a row too


class File(NamedTuple):
    size: int
    read: Callable[[], bytes]


Files = Mapping[PurePosixPath, File]


class HandIn(NamedTuple):
    """What one student or team handed in."""

    name: str
    files: Files  # under the names that the student gave them


@contextmanager
def hand_ins(download: Path, skipped: Collection[Path] = ()) -> Iterator[list[HandIn]]:
    """Yield the entries of a folder or zip, by name. `skipped` are our own files and folders."""
    with ExitStack() as zips:
        if download.is_dir():
            files = _in_folder(download, skipped)
        elif download.is_file() and download.suffix.lower() == ".zip":
            files = _in_zip(zips.enter_context(opened_zip(download)))
        else:
            what = "is neither a folder nor a zip" if download.exists() else "does not exist"
            raise ArenaError(f"{download} {what}. Name the folder or the zip with the entries.")
        found = _by_author(_unwrapped(files, zips, is_zipped=download.is_file()) or files)
        if not found:
            raise ArenaError(
                f"There are no entries in {download}. "
                "Each must be a folder, a zip or a Python file inside it."
            )
        if len(found) > MAX_ENTRIES:
            raise ArenaError(f"A class has at most {MAX_ENTRIES:,} entries, not {len(found):,}.")
        yield sorted(found, key=lambda each: (each.name.casefold(), each.name))


def is_from_a_platform(names: Collection[str]) -> bool:
    """Whether a learning platform gave any of these names to the files and folders."""
    has_metadata = GRADESCOPE_METADATA.name in names
    return has_metadata or any(map(_MOODLE.fullmatch, names)) or bool(_from_canvas(names))


def _in_folder(folder: Path, skipped: Collection[Path]) -> Files:
    """List a folder's files. A link could lead to anything of the teacher's, so none is read."""
    files, folder = {}, folder.resolve()
    for parent, folders, names in os.walk(folder):
        paths = (Path(parent, name) for name in (*folders, *names))
        kept = [path for path in paths if not is_clutter(path) and path not in skipped]
        folders[:] = [path.name for path in kept if path.is_dir()]
        for path in kept:
            name = PurePosixPath(path.relative_to(folder))
            if path.is_symlink():
                files[name / _FOLDER if path.is_dir() else name] = File(1, partial(_refuse, name))
            elif path.is_dir():
                files[name / _FOLDER] = File(0, bytes)
            elif path.is_file():
                files[name] = File(path.stat().st_size, path.read_bytes)
    return files


def _refuse(link: PurePosixPath) -> NoReturn:
    raise ArenaError(f"{link} is a link. Put the file or folder itself in its place.")


def _in_zip(archive: ZipFile) -> Files:
    def path_of(member: ZipInfo) -> PurePosixPath:
        return PurePosixPath(member.filename.replace("\\", "/"))

    folders = (path_of(member) for member in archive.infolist() if member.is_dir())
    files = {
        path / _FOLDER: File(0, bytes)
        for path in folders
        if not any(part.startswith((".", "__")) for part in path.parts)
    }
    for member in files_in(archive):
        files[path_of(member)] = File(member.file_size, partial(read_member, archive, member))
    return files


def _unwrapped(files: Files, zips: ExitStack, is_zipped: bool) -> Files | None:
    """Find the class inside a lone folder or zip. It is None if that is one student's entry."""
    items = _by_item(files)
    names = [name for name in items if _may_be_an_entry(name, files)]
    if len(names) != 1 or is_from_a_platform(items):
        return None
    inside = items[names[0]]
    if file := files.get(PurePosixPath(names[0])):
        if is_zipped:
            return None
        try:
            inside = _in_zip(zips.enter_context(opened_zip(file.read())))
        except ArenaError:
            return None  # it is a Python file, or its row will say what is wrong
    items = _by_item(inside)
    # Python files side by side are one bot's, unless a teacher has zipped a folder of them.
    is_one_bot = any(x in _MAIN_FILES or (x.endswith(".py") and not is_zipped) for x in items)
    has_several = sum(_may_be_an_entry(name, inside) for name in items) > 1
    if is_from_a_platform(items) or (has_several and not is_one_bot):
        return inside
    return None if is_one_bot else _unwrapped(inside, zips, is_zipped)


def _may_be_an_entry(name: str, files: Files) -> bool:
    return PurePosixPath(name) not in files or name.lower().endswith(_ENDINGS)


def _by_item(files: Files) -> dict[str, Files]:
    """Group files by the folder at the top that has them. A loose file stands for itself."""
    items: dict[str, dict[PurePosixPath, File]] = defaultdict(dict)
    for path, file in files.items():
        top, *rest = path.parts or [_FOLDER]
        if top != _FOLDER:
            items[top][PurePosixPath(*rest or [top])] = file
    return dict(sorted(items.items()))


def _by_author(files: Files) -> list[HandIn]:
    items = _by_item(files)
    submitters, canvas = _from_gradescope(files), _from_canvas(items)
    names: dict[str, str] = {}  # by something that no two authors share
    handed_in: dict[str, dict[PurePosixPath, File]] = defaultdict(dict)
    for item, inside in items.items():
        key, name, loose = item, submitters.get(item, item), files.get(PurePosixPath(item))
        if parts := canvas.get(item):
            key = name = f"{parts['name']}_{parts['user']}"
            own = PurePosixPath(parts["file"] or parts["page"])
            inside = _before_canvas(own, loose) if loose else {own / x: inside[x] for x in inside}
        elif parts := _MOODLE.fullmatch(item):
            key = name = parts["who"]
            inside = {PurePosixPath(parts["file"] or item): loose} if loose else inside
        elif not _may_be_an_entry(item, files):
            if item != GRADESCOPE_METADATA.name:
                log.warning("%s is no folder, archive or Python file, so it is left out.", item)
            continue
        elif loose:
            name = PurePosixPath(item).stem
        names[key] = name
        handed_in[key] |= {x: file for x, file in inside.items() if file.size or x.name != _FOLDER}
    uses = Counter(names.values())
    return [
        HandIn(
            _readable(name if uses[name] == 1 or name == key else f"{name} ({key})"), handed_in[key]
        )
        for key, name in names.items()
    ]


def _from_canvas(names: Collection[str]) -> dict[str, re.Match[str]]:
    """Pick Canvas's names. Its files never share an id, unlike `hw_1_2025_a.py` and its like."""
    found = {name: parts for name in names if (parts := _CANVAS.fullmatch(name))}
    # A zip that has been unpacked beside itself is still one file.
    files = {name.removesuffix(".zip"): parts["upload"] for name, parts in found.items()}
    uses = Counter(filter(None, files.values()))
    return {name: parts for name, parts in found.items() if uses[parts["upload"]] < 2}


def _before_canvas(path: PurePosixPath, file: File) -> Files:
    """Undo the number in `helper-1.py`. Data has both names, since it may be `model-1.npz`."""
    plain = path.with_name(_CANVAS_ATTEMPT.sub("", path.stem) + path.suffix or path.name)
    return dict.fromkeys([plain] if path.suffix in (".py", ".zip") else [plain, path], file)


def _from_gradescope(files: Files) -> dict[str, str]:
    """Name each folder of a Gradescope export after its submitters and their ids."""
    if not (file := files.get(GRADESCOPE_METADATA)):
        return {}
    try:
        if file.size > MAX_METADATA:
            raise ValueError
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # which leaves 007 as text
        return {
            folder: ", ".join(
                "_".join(filter(None, (person[":name"], person.get(":sid"))))
                for person in submission[":submitters"]
            )
            or folder
            for folder, submission in yaml.load(file.read(), loader).items()
        }
    except (yaml.YAMLError, ArenaError, AttributeError, KeyError, TypeError, ValueError):
        log.warning("%s cannot be read, so entries go by their folders.", GRADESCOPE_METADATA)
        return {}


def _readable(name: str) -> str:
    """Join the accents that a Mac stores apart, and replace what cannot be printed."""
    return "".join(x if fits_a_label(x) else "?" for x in unicodedata.normalize("NFC", name))
