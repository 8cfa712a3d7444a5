"""A folder of submissions: one file or one subfolder each."""

import logging
import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from arena.errors import ArenaError
from arena.plugins import left_out
from arena.plugins.classes import Class, Hierarchy
from arena.plugins.files import files_used_by, is_clutter
from arena.plugins.programs import is_a_program, program_in
from arena.plugins.spec import MANIFEST, BotSpec

log = logging.getLogger("arena")

MAX_DEPTH = 4  # of a main file inside its submission

Heirs = dict[Class, set[Path]]  # for each class, the files whose bots descend from it


def bots_in(folder: Path, as_one: bool = False) -> list[BotSpec]:
    """The submissions in a folder, unless the folder is one bot itself.

    With `as_one`, it is read as one author's, whose main file stands for any others.
    """
    if is_a_program(folder):
        return [program_in(folder)]
    code = Hierarchy([folder, *_subfolders(folder)])
    files, has_main = _bot_files(folder, code), _has_a_main_bot_py(folder, code)
    if as_one and has_main and folder / "bot.py" in files:
        return [folder_as_one_bot(folder)]
    if as_one and files and not has_main:
        files = _main_files(folder, code)
    mains = {path: found for path in _subfolders(folder) if (found := _main_files(path, code))}
    libraries = _libraries(folder, files, mains, code)
    entries = [path for path in (*files, *mains) if path not in libraries]
    loose = [path for path in entries if path in files]
    if (folder / "pyproject.toml").is_file() and not loose and len(entries) == 1:
        return [folder_as_one_bot(folder)]
    others = sorted({*folder.iterdir()} - {*entries})
    if has_main and len(entries) == len(loose) <= 1:
        _warn(left_out.wrong_ending(path, code) for path in others)
        return [folder_as_one_bot(folder)]
    used = files_used_by(loose, folder)
    _warn(libraries[x] if x in libraries else left_out.explain(x, code, used) for x in others)
    if not entries:
        raise ArenaError(f"There are no bots in the folder {folder}.")
    specs = [BotSpec(path.stem, "file", path.name, root=str(folder)) for path in loose]
    specs += [_as_one_bot(path, mains[path]) for path in entries if path in mains]
    return sorted(spec._replace(is_submission=True) for spec in specs)


def folder_as_one_bot(folder: Path) -> BotSpec:
    return _as_one_bot(folder, main_files(folder))


def main_files(submission: Path) -> list[Path]:
    """The files that could be its main one, likeliest first."""
    return _main_files(submission, Hierarchy())


def sole_main_file(folder: Path) -> str:
    """Name the main file of what somebody handed in, where no guess may stand in for it."""
    candidates = [str(path.relative_to(folder)) for path in main_files(folder)]
    if not candidates:
        raise ArenaError(
            "No file has a class that extends arena.Bot or BasePokerPlayer. "
            f"A bot in another language needs a {MANIFEST}, as `arena new --language` writes."
        )
    if len(candidates) > 1:
        listed = ", ".join(candidates[:5])
        has_programs = any(name.endswith(MANIFEST) for name in candidates)
        advice = "Send only one" if has_programs else "Call the one that plays bot.py"
        raise ArenaError(f"There are several bots ({listed}). {advice}.")
    return candidates[0]


def _as_one_bot(folder: Path, mains: list[Path]) -> BotSpec:
    main, *others = mains
    if others:
        name = main.relative_to(folder)
        log.warning("%s has several bots and no bot.py: %s plays.", folder, name)
    if main.name == MANIFEST:
        return program_in(main.parent)._replace(label=folder.name)
    depth = len(main.parent.relative_to(folder).parts)
    return BotSpec(folder.name, "folder", main.name, root=str(main.parent), depth=depth)


def _main_files(submission: Path, code: Hierarchy, depth: int = 1) -> list[Path]:
    if is_a_program(submission):
        return [submission / MANIFEST]
    if _has_a_main_bot_py(submission, code):
        return [submission / "bot.py"]
    if files := _bot_files(submission, code):
        likely, heirs = (submission.name, "main", "player"), _heirs(files, code)
        # Only one can play, so a bot that another extends gives way, unless its name says not.
        bases = [
            path
            for path in files
            if _is_extended(path, heirs, code)
            and (path.stem not in likely or _is_meant_as_a_base(path, code))
        ]
        files = [path for path in files if path not in bases]
        return sorted(files, key=lambda path: (*likely, path.stem).index(path.stem))
    if _is_package(submission) and _holds_a_bot(submission / "__init__.py", code, False):
        return [submission / "__init__.py"]
    inner = _subfolders(submission) if depth < MAX_DEPTH else []  # as archives unpack
    return [main for path in inner for main in _main_files(path, code, depth + 1)]


def _has_a_main_bot_py(folder: Path, code: Hierarchy) -> bool:
    """Whether it has a `bot.py` that is more than a base class for the files beside it."""
    return (path := folder / "bot.py").is_file() and not (
        _is_meant_as_a_base(path, code)
        and _is_extended(path, _heirs(_bot_files(folder, code), code), code)
    )


def _libraries(
    folder: Path, files: list[Path], mains: dict[Path, list[Path]], code: Hierarchy
) -> dict[Path, str]:
    """The files and subfolders whose bots are only there to be built on, each with its warning."""
    inner = [main for each in mains.values() for main in each if main.name != MANIFEST]
    heirs = _heirs([*files, *inner], code)
    imported, libraries = _imported_in(folder, code), {}
    for path, sources in ({file: [file] for file in files} | mains).items():
        if sources[0].name == MANIFEST:
            continue
        if all(_is_a_shared_base(source, heirs, code) for source in sources):
            built_on_it = {x for bot in code.bots_in(sources[0]) for x in heirs[bot]}
            libraries[path] = left_out.base_class(path, built_on_it)
        elif (
            path.name in imported
            and not (path / "bot.py").is_file()
            and (_is_package(path) or not code.bots_in(sources[0]))
        ):
            libraries[path] = left_out.library(path)
    return libraries


def _heirs(files: Iterable[Path], code: Hierarchy) -> Heirs:
    """Map each class to the files of the bots that extend it and that nothing else extends."""
    lines = [code.ancestry(bot) for file in files for bot in code.bots_in(file)]
    extended = {ancestor for _, *ancestors in lines for ancestor in ancestors}
    heirs = defaultdict(set)
    for bot, *ancestors in lines:
        for ancestor in ancestors if bot not in extended else ():
            heirs[ancestor].add(bot.file)
    return dict(heirs)


def _is_extended(file: Path, heirs: Heirs, code: Hierarchy) -> bool:
    bots = code.bots_in(file)
    return bool(bots) and all(bot in heirs for bot in bots)


def _is_a_shared_base(file: Path, heirs: Heirs, code: Hierarchy) -> bool:
    """Say whether a file is only a base. A whole bot plays beside variants that act themselves."""
    if not _is_extended(file, heirs, code):
        return False
    is_a_base = all(not x.decides or _share_an_act(heirs[x], code) for x in code.bots_in(file))
    sets_itself_up = "setup_ai" in code.module(file).functions
    return _is_meant_as_a_base(file, code) or (is_a_base and not sets_itself_up)


def _share_an_act(files: Collection[Path], code: Hierarchy) -> bool:
    """Whether these are several, and at least one has no `act` but what it inherits."""
    return len(files) > 1 and not all(bot.decides for x in files for bot in code.bots_in(x))


def _is_meant_as_a_base(file: Path, code: Hierarchy) -> bool:
    bots = code.bots_in(file)
    return all(x.is_abstract or x.is_named_as_a_base or not code.can_act(x) for x in bots)


def _bot_files(folder: Path, code: Hierarchy) -> list[Path]:
    """Python files that hold a bot, or that are too broken to tell; not those that only help."""
    imported = _imported_in(folder, code)
    return [
        path
        for path in _python_files(folder)
        if not path.name.startswith(left_out.NEVER_ENTRIES)
        and _holds_a_bot(path, code, is_imported=path.stem in imported)
    ]


def _holds_a_bot(file: Path, code: Hierarchy, is_imported: bool) -> bool:
    module = code.module(file)
    if is_imported:  # a helper, unless it can play by itself
        return "setup_ai" in module.functions or any(map(code.can_act, code.bots_in(file)))
    return not module.is_readable or code.looks_like_a_bot(file)


def _imported_in(folder: Path, code: Hierarchy) -> Collection[str]:
    """The modules that its files import, whether or not by way of the folder's own name."""
    return {
        name.lstrip(".").partition(".")[0]
        for path in _python_files(folder)
        for targets in code.module(path).imports.values()
        for target in targets
        for name in (target, target.removeprefix(f"{folder.name}."))
    } - sys.stdlib_module_names


def _warn(messages: Iterable[str]) -> None:
    for message in filter(None, messages):
        log.warning("%s", message)


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _python_files(folder: Path) -> list[Path]:
    return [path for path in _listing(folder) if path.suffix == ".py" and path.is_file()]


def _subfolders(folder: Path) -> list[Path]:
    return [x for x in _listing(folder) if x.is_dir() and os.access(x, os.R_OK | os.X_OK)]


def _listing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_clutter(path))
