"""Giving a bot its list of files and its version."""

import os
import shlex
import tomllib
from collections.abc import Collection
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.plugins.files import (
    MAX_FILES,
    OUR_FOLDER,
    files_under,
    files_used_by,
    hashes_of,
    version_of,
)
from arena.plugins.repositories import Reach, layout_of, reach_of
from arena.plugins.spec import BotSpec


def with_version(spec: BotSpec, secrets: Collection[Path] = ()) -> BotSpec:
    """Give a bot its files, never `secrets`, and version. An unreadable entry gets a `defect`."""
    if is_bundled(spec):
        return spec._replace(version=bundled_versions(spec)[-1])
    spec = spec.as_found
    try:
        found = _with_files(spec, *_files_of(spec), secrets)
        found = found._replace(version=version_of(found))
        if spec.kind in ("file", "folder") and (reach := reach_of(spec)):
            # The first release counted only its own folder, so one that played or was entered
            # then keeps that version.
            keeps_version = reach.loads_unaided or spec.version == found.version
            if not (keeps_version and len(reach.files) > MAX_FILES):
                return _in_its_repository(found, reach, secrets, keeps_version)
        return found
    except (ArenaError, OSError) as error:
        if not spec.is_submission:
            raise
        spec = spec._replace(files=(), defect=str(error))
        return spec._replace(version=version_of(spec))


def _with_files(
    spec: BotSpec, root: Path, paths: Collection[Path], secrets: Collection[Path]
) -> BotSpec:
    if len(paths) > MAX_FILES:
        raise ArenaError(f"{spec.label} has more than {MAX_FILES:,} files.")
    names = sorted(str(each.relative_to(root)) for each in paths if each.resolve() not in secrets)
    return spec._replace(root=str(root), files=tuple(names))


def _in_its_repository(
    found: BotSpec, reach: Reach, secrets: Collection[Path], keeps_version: bool
) -> BotSpec:
    """Move a bot's `root` up to its repository's, and add the files that it uses from there."""
    own = {Path(found.root, name) for name in found.files}
    layout = layout_of(reach)
    spec = found._replace(target=f"{layout.subfolder}/{found.target}", layout=layout)
    is_all_its_own = reach.top in reach.folders[0].parents[: found.depth]
    others = _whole(reach.top) if is_all_its_own else reach.files
    spec = _with_files(spec, reach.top, own.union(others), secrets)
    if keeps_version:
        return spec
    counted = [(os.path.relpath(x, layout.subfolder), digest) for x, digest in hashes_of(spec)]
    return spec._replace(version=version_of(found, counted))


def installed_at(module: str) -> Path | None:
    """The folder or file of a module's top-level package, which is found without running it."""
    found = find_spec(module.partition(".")[0])
    if found and found.submodule_search_locations:
        return Path(next(iter(found.submodule_search_locations)))
    return Path(found.origin) if found and found.origin and found.has_location else None


def is_bundled(spec: BotSpec) -> bool:
    """Whether it is one of ours, named by its entry point or by its class."""
    return spec.kind in ("bundled", "module") and spec.target in _bundled()["revisions"]


def bundled_versions(spec: BotSpec) -> list[str]:
    """List a bundled bot's version at each revision so far. Only a change of play adds one."""
    record = _bundled()
    # Named by its class, it counts as any installed package does: with every file.
    names = record["files"].get(spec.target, []) if spec.kind == "bundled" else record["sha256"]
    files = [(name, record["sha256"][name]) for name in names]
    later = [[("revision", str(n))] for n in range(2, record["revisions"][spec.target] + 1)]
    return [version_of(spec, files + revision) for revision in ([], *later)]


@cache
def _bundled() -> dict[str, Any]:
    return tomllib.loads((OUR_FOLDER / "bots/versions.toml").read_text(encoding="utf-8"))


def _files_of(spec: BotSpec) -> tuple[Path, Collection[Path]]:
    root = Path(spec.root)
    if spec.has_main_file:
        if not (main := root / spec.target).is_file():
            raise ArenaError(f"The file of the bot {spec.label!r} is gone: {main}")
        return root, files_used_by([main], root) if spec.kind == "file" else _whole(root)
    if spec.kind == "command":
        words = (Path(os.path.normpath(root / word)) for word in shlex.split(spec.target))
        named = [path for path in words if root in path.parents and os.path.isfile(path)]
        own_folders = {path.parent for path in named if not path.is_symlink()} - {root}
        beside = [file for folder in own_folders for file in _whole(folder)]
        return root, files_used_by(named, root).union(beside)
    if spec.kind == "object":
        return root, files_used_by([root / name for name in spec.files], root)
    package = installed_at(spec.target)
    if package is None:
        return Path("/"), []  # its seat will report the failed import
    return package.parent, _whole(package) if package.is_dir() else [package]


def _whole(folder: Path) -> list[Path]:
    return list(islice(files_under(folder), MAX_FILES + 1))
