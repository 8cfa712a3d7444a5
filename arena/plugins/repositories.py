"""A bot in a subfolder of its repository: what it uses from above. Nothing here runs its code."""

import ast
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import PathFinder
from itertools import takewhile
from os.path import isfile, normpath
from pathlib import Path
from typing import NamedTuple

from arena.plugins.files import (
    COMMON_NAMES,
    OUR_FOLDER,
    files_used_by,
    names_in,
    syntax_of,
)
from arena.plugins.spec import BotSpec, Layout

_MARKS_OF_A_ROOT = (".git", "pyproject.toml", "setup.py", "requirements.txt")


class Reach(NamedTuple):
    """How far a bot's code reaches from its own folder."""

    folders: list[Path]  # that it imports from, with its own first
    top: Path  # which holds them all
    files: set[Path]
    finds_its_own_way: bool  # it edits `sys.path`, or its repository is installed


class _Import(NamedTuple):
    module: str
    names: Sequence[str] = ()
    level: int = 0

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    def is_in(self, folder: Path) -> bool:
        stem = folder.joinpath(*self.module.split("."))
        stems = [stem, *(stem / name for name in self.names)]
        return any(isfile(f"{each}.py") or isfile(each / "__init__.py") for each in stems)


def reach_of(spec: BotSpec) -> Reach | None:
    """Follow a bot's imports into the folders above it. Give nothing if none leads there."""
    own = Path(spec.root)
    if not (above := _folders_above(spec)):
        return None
    main, folders, top = own / spec.target, [own], own
    files, read = files_used_by([main], own), set[Path]()
    finds_its_own_way = any(map(_edits_the_path, files))
    while unread := sorted(path for path in files - read if path.suffix == ".py"):
        read.update(unread)
        known = len(folders)
        for file in unread:
            nearby = [*above, *_named_folders(file, above)] if _edits_the_path(file) else above
            for wanted in _imports_in(file):
                if (home := _home_of(wanted, file, folders, nearby)) and home not in folders:
                    folders.append(home)
                    if not wanted.level and _installed_in(wanted.package) == home.resolve():
                        finds_its_own_way = True
        if len(folders) > known:
            top = Path(os.path.commonpath(folders))
            packages = (x / "__init__.py" for x in main.parents if top in x.parents)
            starts = [main, *filter(isfile, packages)]
            files = files_used_by(starts, top, folders, top if _is_a_root(top) else own)
    return Reach(folders, top, files, finds_its_own_way) if top != own else None


def layout_of(reach: Reach) -> Layout:
    """Lay a bot out as it would be run: from the root, unless it finds its own way there."""
    folders = reach.folders if reach.finds_its_own_way else reach.folders[::-1]
    own, runs_in, *imports_from = (
        "/".join(folder.relative_to(reach.top).parts)
        for folder in (reach.folders[0], _folder_to_run_in(reach), *folders)
    )
    return Layout(own, tuple(imports_from), runs_in)


def withheld_from(spec: BotSpec, hidden: Iterable[Path | str]) -> list[str]:
    """List the files that a bot names and no sandbox gives it: a rival's, or the organiser's."""
    root = Path(spec.root).resolve()
    own = root / spec.layout.subfolder
    its_own = {own, *own.parents, root / spec.target, Path(spec.home or own).resolve()}
    rivals = {Path(path).resolve() for path in hidden} - its_own
    if spec.layout.subfolder:  # it can reach a rival's helpers, so whole folders are the rival's
        territory = [own, *own.parents][spec.depth]
        rivals |= {x for path in rivals for x in path.parents if not x.is_relative_to(own)}
        rivals -= its_own
        if spec.is_submission:
            rivals |= {root / x for x in spec.files if territory not in (root / x).parents}
    return [name for name in spec.files if rivals & {root / name, *(root / name).parents}]


def _folder_to_run_in(reach: Reach) -> Path:
    """Choose the bot's own folder or the root: the one from which its paths lead to something."""
    own, top = reach.folders[0], reach.top
    paths = set(_paths_in(file for file in reach.files if own in file.parents))
    from_own, from_top = (
        {x for x in paths if isfile(folder / x) or ("/" in x and _is_a_folder((folder / x).parent))}
        for folder in (own, top)
    )
    if bool(from_own - from_top) != bool(from_top - from_own):
        return own if from_own - from_top else top
    return own if reach.finds_its_own_way else top


def _is_a_folder(path: Path) -> bool:
    return os.access(f"{path}/", os.F_OK)  # which raises nothing, whatever the string was


def _folders_above(spec: BotSpec) -> list[Path]:
    """List those that could be its repository's root, nearest first."""
    own = Path(spec.root)
    if spec.upload:
        return list(own.parents[: spec.depth])
    home = Path(os.path.expanduser("~")).resolve()
    everybodys = {home, *home.parents, Path(tempfile.gettempdir()).resolve()}
    steps = takewhile(
        lambda step: not os.path.exists(step / ".git") and step.parent.resolve() not in everybodys,
        (own, *own.parents),
    )
    return [step.parent for step in steps]


def _is_a_root(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in _MARKS_OF_A_ROOT)


def _home_of(wanted: _Import, file: Path, known: list[Path], nearby: list[Path]) -> Path | None:
    """Find the folder that an import needs, unless a known one or an installed package serves."""
    if wanted.level:
        base = next(iter(file.parents[wanted.level - 1 :]), None)
        return base if base and base in nearby and wanted.is_in(base) else None
    is_everywhere = wanted.package in sys.stdlib_module_names or wanted.package == "arena"
    if is_everywhere or any(map(wanted.is_in, (file.parent, *known))):
        return None
    if not (home := next(filter(wanted.is_in, nearby), None)):
        return None
    if wanted.package in COMMON_NAMES:
        return None if _is_ours(wanted) else home
    return home if _installed_in(wanted.package) in (None, home.resolve()) else None


def _is_ours(wanted: _Import) -> bool:
    """Whether the arena has this module, with all that is taken from it."""
    stem = OUR_FOLDER.joinpath(*wanted.module.split("."))
    if not (tree := syntax_of(Path(f"{stem}.py")) or syntax_of(stem / "__init__.py")):
        return False
    defined = {"*", *(path.stem for path in stem.glob("*"))}
    defined |= {getattr(node, "name", None) or getattr(node, "id", "") for node in ast.walk(tree)}
    return defined.issuperset(wanted.names)


def _installed_in(package: str) -> Path | None:
    """Find the folder from which a seat imports a package. It has not our script's on its path."""
    start = next((n for n, entry in enumerate(sys.path) if entry.endswith(".zip")), 0)
    path = [*filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)), *sys.path[start:]]
    for finder in sys.meta_path:
        found = finder.find_spec(package, path if finder is PathFinder else None)
        if found and found.origin:
            file = Path(found.origin).resolve()
            return file.parents[file.stem == "__init__"]
    return None


def _imports_in(file: Path) -> Iterator[_Import]:
    tree = syntax_of(file)
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Import(aliases):
                yield from (_Import(alias.name) for alias in aliases)
            case ast.ImportFrom(module, aliases, level):
                yield _Import(module or "", [alias.name for alias in aliases], level)


def _edits_the_path(file: Path) -> bool:
    try:
        source = file.read_bytes() if file.suffix == ".py" else b""
    except OSError:
        return False  # its seat will report why
    return b"sys.path" in source or b"from sys import path" in source


def _named_folders(file: Path, above: list[Path]) -> list[Path]:
    """Find the folders that a file may put on `sys.path`, such as `../lib`."""
    named = {Path(normpath(base / x)) for x in _paths_in([file]) for base in (file.parent, *above)}
    outside = (x for x in named if above[-1] in x.parents and not x.is_relative_to(file.parent))
    return sorted(x for x in outside if _is_a_folder(x))


def _paths_in(files: Iterable[Path]) -> Iterator[str]:
    names = (name for file in files if file.suffix == ".py" for name in names_in(file))
    return (name.lstrip("/") for name in names if not name.endswith(".py"))
