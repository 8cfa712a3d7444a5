"""A bot in a subfolder of its repository: what it uses from above. Nothing here runs its code."""

import ast
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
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
from arena.plugins.imports import Import, imports_in
from arena.plugins.spec import BotSpec, Layout

_MARKS_OF_A_ROOT = (".git", "pyproject.toml", "setup.py", "requirements.txt", "README.md")


class Reach(NamedTuple):
    """How far a bot's code reaches from its own folder."""

    folders: list[Path]  # that it imports from, with its own first
    top: Path  # which holds them all
    files: set[Path]
    loads_unaided: bool  # as it does if it edits `sys.path`, or imports from above only later


def reach_of(spec: BotSpec) -> Reach | None:
    """Follow a bot's imports and paths into the folders above it, if any leads there."""
    own = Path(spec.root)
    if not (above := _folders_above(spec)):
        return None
    main, folders, top = own / spec.target, [own], own
    files, read = files_used_by([main], own), set[Path]()
    edits_the_path, is_needed = any(map(_edits_the_path, files)), _cannot_load_alone(main, above)
    while unread := sorted(path for path in files - read if path.suffix == ".py"):
        read.update(unread)
        known = len(folders)
        for file in unread:
            nearby = [*above, *_named_folders(file, above)] if _edits_the_path(file) else above
            for wanted in imports_in(file):
                if wanted.is_optional and not (is_needed or edits_the_path):
                    continue
                if (home := _home_of(wanted, file, folders, nearby)) and home not in folders:
                    folders.append(home)
        if len(folders) == 1:
            folders += _home_of_its_data(files, own, above)
        if len(folders) > known:
            top = Path(os.path.commonpath(folders))
            packages = (x / "__init__.py" for x in main.parents if top in x.parents)
            starts = [main, *filter(isfile, packages)]
            files = files_used_by(starts, top, folders, top if _is_a_root(top) else own)
    loads_unaided = not is_needed or (edits_the_path and not spec.upload)
    return Reach(folders, top, files, loads_unaided) if top != own else None


def layout_of(reach: Reach) -> Layout:
    """Lay a bot out as it would be run: from the root, unless it loads without that."""
    folders = reach.folders if reach.loads_unaided else reach.folders[::-1]
    own, runs_in, *imports_from = (
        "/".join(folder.relative_to(reach.top).parts)
        for folder in (reach.folders[0], _folder_to_run_in(reach), *folders)
    )
    return Layout(own, tuple(imports_from), runs_in)


@lru_cache(maxsize=16)
def resolved(paths: tuple[Path | str, ...], folder: Path) -> tuple[Path, ...]:
    """Resolve an event's paths once, or each seat would start more slowly as the field grows."""
    return tuple((folder / path).resolve() for path in paths)


def withheld_from(spec: BotSpec, hidden: Iterable[Path | str]) -> list[str]:
    """List the files that a bot names and no sandbox gives it: a rival's, or the organiser's."""
    root = Path(spec.root).resolve()
    own = root / spec.layout.subfolder
    its_own = {own, *own.parents, root / spec.target, Path(spec.home or own).resolve()}
    others = set(resolved(tuple(hidden), Path.cwd())) - its_own
    if spec.layout.subfolder:  # it can reach a rival's helpers, so whole folders are the rival's
        others |= {x for path in others for x in path.parents if not x.is_relative_to(own)}
        others -= its_own
        entry = [own, *own.parents][spec.depth]
        outside = [root / name for name in spec.files if entry not in (root / name).parents]
        if spec.is_submission:
            others.update(outside)
        elif not _is_a_root(root):  # it may be any folder of the user's
            others.update(path for path in outside if path.suffix != ".py")
    return [name for name in spec.files if others & {root / name, *(root / name).parents}]


def withholding_in_words(spec: BotSpec, file: str) -> str:
    """Say that a bot will not get a file, and what to do if its root only lacks a mark."""
    whose = "outside its own folder" if spec.layout.subfolder else "a rival's file"
    words = f"{spec.label} refers to {file}, {whose}, and will not get it."
    if spec.layout.subfolder and not spec.is_submission and not _is_a_root(Path(spec.root)):
        words += f" If {spec.root} is its repository, mark that with a README.md."
    return words


def _cannot_load_alone(main: Path, above: list[Path]) -> bool:
    """Whether the bot is sure to import something, as it loads, that only a folder above has."""
    files = [main]
    for file in files:
        for wanted in (each for each in imports_in(file) if each.is_sure):
            home = _home_of(wanted, file, [main.parent], above)
            if home and (wanted.level or _installed_in(wanted.package) != home.resolve()):
                return True
            files += {*wanted.files_in(file.parent), *wanted.files_in(main.parent)} - {*files}
    return False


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
    return own if reach.loads_unaided else top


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


def _home_of(wanted: Import, file: Path, known: list[Path], nearby: list[Path]) -> Path | None:
    """Find the folder that an import needs, unless a known one or an installed package serves."""
    if wanted.level:
        base = next(iter(file.parents[wanted.level - 1 :]), None)
        return base if base and base in nearby and wanted.files_in(base) else None
    is_everywhere = wanted.package in sys.stdlib_module_names or wanted.package == "arena"
    if is_everywhere or any(map(wanted.files_in, (file.parent, *known))):
        return None
    if not (home := next(filter(wanted.files_in, nearby), None)):
        return None
    if wanted.package in COMMON_NAMES:
        return None if _is_ours(wanted) else home
    return home if _installed_in(wanted.package) in (None, home.resolve()) else None


def _home_of_its_data(files: set[Path], own: Path, above: list[Path]) -> list[Path]:
    """Find the nearest folder above that a path needs, as `agents/q.pkl` and `../q.pkl` do."""
    paths = [x for x in _paths_in(files) if "/" in x]
    for folder in above:
        for path in paths:
            file = Path(normpath(own / path if isfile(own / path) else folder / path))
            is_at_hand = isfile(own / path) and own in file.parents
            if isfile(file) and folder in file.parents and not is_at_hand:
                return [folder]
    return []


def _is_ours(wanted: Import) -> bool:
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
