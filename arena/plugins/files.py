"""Which files make up a bot, and the version that they add up to. Nothing here runs its code."""

import ast
import hashlib
import os
import re
import shlex
import warnings
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from arena._support.zips import SOURCE_SUFFIXES
from arena.plugins.saves import hashes_before_saving
from arena.plugins.spec import MANIFEST, BotSpec

OUR_PACKAGES = ("arena", "bots", "solvers", "storage")
OUR_FOLDER = Path(__file__).parents[2]  # which holds those packages
# Names that authors give to their own packages, though an installed one has them too.
COMMON_NAMES = ("bots", "solvers", "storage", "examples")
MAX_FILES = 10_000
MAX_SOURCE_BYTES = 2**20  # a longer file is not searched for the files that it uses

# Written while a bot runs, so no part of what it is.
_BY_PRODUCTS = (".pyc", ".log", ".db-wal", ".db-shm")


def is_clutter(path: Path) -> bool:
    return (
        path.name.startswith(".")
        or path.name in ("__pycache__", "__MACOSX")
        or path.name.endswith(_BY_PRODUCTS)
        or os.path.exists(path / "pyvenv.cfg")
    )


def files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(Path(parent, name))]
        paths = (Path(parent, name) for name in names)
        yield from (path for path in paths if path.is_file() and not is_clutter(path))


def syntax_of(path: Path) -> ast.Module | None:
    try:
        if not path.is_file() or path.stat().st_size > MAX_SOURCE_BYTES:
            return None
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None  # its seat will report why


def files_used_by(
    starts: Collection[Path], root: Path, bases: Collection[Path] = (), own: Path | None = None
) -> set[Path]:
    """Find `starts`, and whatever in `root` they import or name in a string, and so on.

    A name may start from `bases` too. Outside `own`, to name a folder is not to name all in it.
    The search stops once it is past `MAX_FILES`.
    """
    found, unread = set(starts), list(starts)
    while unread and len(found) <= MAX_FILES:
        path = unread.pop()
        names = names_in(path)
        # A leading slash goes, for `dirname(__file__) + "/weights.json"`.
        places = (base / x.lstrip("/") for x in names for base in {path.parent, root, *bases})
        for place in {Path(os.path.normpath(place)) for place in places}:
            if root in place.parents and place != path.parent and not is_clutter(place):
                is_file = os.path.isfile(place)
                new = set([place] if is_file else islice(files_under(place), MAX_FILES + 1)) - found
                if own:
                    new = {x for x in new if _may_take(x, root, own, is_file or x.name in names)}
                found |= new
                unread += new
    return found


def _may_take(file: Path, root: Path, own: Path, is_named: bool) -> bool:
    is_hidden = any(part.startswith(".") for part in file.relative_to(root).parts)
    return (is_named or own in file.parents) and not is_hidden


def names_in(path: Path) -> set[str]:
    """Find what may be paths in a script: its strings, and the files of its imports."""
    return {name for name in _names_in(path) if name.isprintable() and len(name) < 200}


def _names_in(path: Path) -> Iterator[str]:
    if path.suffix == ".sh" and path.stat().st_size <= MAX_SOURCE_BYTES:
        yield from re.findall(r"[\w./-]+", path.read_text(errors="replace"))
    tree = syntax_of(path) if path.suffix == ".py" else None
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    yield from _module_files(alias.name)
            case ast.ImportFrom(module, aliases, level):
                for alias in aliases:
                    files = _module_files(f"{module}.{alias.name}" if module else alias.name)
                    yield from ("../" * max(level - 1, 0) + file for file in files)
            case ast.Constant(str(text)):
                yield text


def _module_files(dotted: str) -> Iterator[str]:
    parts = dotted.split(".")
    for depth in range(1, len(parts) + 1):
        stem = "/".join(parts[:depth])
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def version_of(spec: BotSpec, files: list[tuple[str, str]] | None = None) -> str:
    """Hash a bot's code, data and options. Moving or relabelling it does not change the hash.

    `files` are names and digests that stand for the bot's own files, which are then not read.
    """
    options = [(name, _content_or_self(value)) for name, value in spec.options]
    if files is None:
        files = hashes_of(spec)
    words = shlex.split(spec.target) if spec.kind == "command" else [spec.target]
    identity = repr(([*map(_content_or_self, words)], spec.attribute, options, files))
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def hashes_of(spec: BotSpec) -> list[tuple[str, str]]:
    """Hash a bot's files as they were before it saved any, leaving out those that it made."""
    before = {} if spec.upload else hashes_before_saving(spec.root)
    hashes = ((x, before[x] if x in before else _content(Path(spec.root, x))) for x in spec.files)
    return [(name, digest) for name, digest in hashes if digest]


def code_stamp(spec: BotSpec) -> list[str]:
    """Stamp a bot's code, to notice an edit. It is cheap enough to ask for at every match."""
    endings = (MANIFEST, *SOURCE_SUFFIXES) if spec.is_program else (".py",)
    paths = [Path(spec.root, name) for name in spec.files if name.endswith(endings)]
    return [_content(path) if os.access(path, os.R_OK) else "" for path in paths]


def named_files(spec: BotSpec) -> list[Path]:
    """Files outside `spec.files` that the bot's options or command name by an absolute path."""
    words = shlex.split(spec.target) if spec.kind == "command" else []
    values = [*words, *(value for _, value in spec.options)]
    return [Path(str(value)) for value in values if _is_file(value)]


def _is_file(value: object) -> bool:
    return isinstance(value, str) and value.startswith("/") and os.path.isfile(value)


def _content_or_self(value: object) -> object:
    return _content(Path(str(value))) if _is_file(value) else value


def _content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
