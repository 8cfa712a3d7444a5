"""Why something in a folder of submissions is no entry. An empty text is nothing to warn of."""

import os
import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from arena._support.zips import SOURCE_SUFFIXES
from arena.plugins.classes import BOT_FUNCTIONS, Hierarchy
from arena.plugins.files import MAX_SOURCE_BYTES, files_under, is_clutter
from arena.plugins.spec import MANIFEST

NEVER_ENTRIES = ("_", "test_")  # as the start of a file's name
MAX_SEARCHED = 200  # files in a subfolder that has no main file
MAX_LISTED = 3

ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
_BOT_FUNCTION = re.compile(rf"\bdef ({'|'.join(BOT_FUNCTIONS)})\(".encode())


def explain(path: Path, code: Hierarchy, used: Collection[Path]) -> str:
    """Say why a path is no entry. `used` are the files that the entries import or name."""
    if is_clutter(path):
        is_hidden_bot = path.suffix == ".py" and code.looks_like_a_bot(path)
        return _because(path, "is hidden", "To enter it, rename it.") if is_hidden_bot else ""
    if not os.access(path, os.R_OK | os.X_OK * path.is_dir()):
        return _because(path, "cannot be read" if path.exists() else "is a link to nothing")
    if path.is_dir():
        return _explain_folder(path, code, used)
    if path.name.startswith(NEVER_ENTRIES):
        return "" if path in used else _misnamed(path, code)
    if path.suffix == ".py" and (code.bots_in(path) or not code.module(path).is_readable):
        return library(path)  # or it would be an entry
    if (misnamed := wrong_ending(path, code)) or path in used:
        return misnamed
    if path.suffix.lower() in ARCHIVES:
        return _because(path, "is an archive", "To enter it, unpack it.")
    if path.suffix.lower() == ".ipynb":
        return _because(path, "is a notebook", "To enter it, export it as a .py file.")
    if path.suffix == ".py":
        reason = "defines no class that is seen to extend arena.Bot or BasePokerPlayer"
        return _because(path, reason, "If `arena check` passes it, name it beside the folder.")
    return ""


def base_class(path: Path, heirs: Collection[Path]) -> str:
    names = sorted(os.path.relpath(heir, path.parent) for heir in heirs)
    listed = ", ".join(names[:MAX_LISTED]) + ", …" * (len(names) > MAX_LISTED)
    return (
        f"{path} holds a base class of {listed}, so it counts as a library, not a bot. "
        "To enter it too, name it beside the folder."
    )


def library(path: Path) -> str:
    return f"{path} is imported by another file, so it counts as a library, not a bot."


def wrong_ending(path: Path, code: Hierarchy) -> str:
    """Warn of a bot that was saved as `mine.txt`, `mine.PY` or the like."""
    if path.suffix in (".py", ".ipynb", ".md") or is_clutter(path) or not os.path.isfile(path):
        return ""
    if path.suffix.lower() == ".py" or _has_a_bots_code(path, code):
        return _because(path, "has a name that does not end in .py", "To enter it, rename it.")
    return ""


def _misnamed(path: Path, code: Hierarchy) -> str:
    start = next((each for each in NEVER_ENTRIES if path.name.startswith(each)), None)
    if start and path.suffix == ".py" and _has_a_bots_code(path, code):
        return _because(path, f"has a name that starts with {start}", "To enter it, rename it.")
    return wrong_ending(path, code)


def _explain_folder(folder: Path, code: Hierarchy, used: Collection[Path]) -> str:
    files = sorted(islice(files_under(folder), MAX_SEARCHED))
    if any(file in used for file in files):
        return ""
    for file in files:
        if misnamed := _misnamed(file, code):
            return misnamed
    if bot := next((x for x in files if x.suffix == ".py" and code.looks_like_a_bot(x)), None):
        return _because(folder, f"has no main file near its top, only {bot.relative_to(folder)}")
    if (kinds := {x.suffix.lower() for x in files}) & {*SOURCE_SUFFIXES} and ".py" not in kinds:
        return _because(folder, f"has code in another language, but no {MANIFEST}")
    return _because(folder, "has no Python file that defines a bot")


def _has_a_bots_code(file: Path, code: Hierarchy) -> bool:
    """Look for a bot in a file. A syntax error does not hide it, and data is not parsed."""
    if not os.access(file, os.R_OK) or file.stat().st_size > MAX_SOURCE_BYTES:
        return False
    text = file.read_bytes()
    return bool(_BOT_FUNCTION.search(text) or (b"class " in text and code.bots_in(file)))


def _because(path: Path, reason: str, advice: str = "") -> str:
    return f"{path} {reason}, so it is left out. {advice}".strip()
