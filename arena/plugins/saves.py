"""The files that a bot writes as it plays, such as a table that it learns.

A version stands for what the author wrote. So before a bot first writes a file, its seat notes in
the bot's folder what that file was, and versions go by the note.
"""

import hashlib
import json
import os
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from io import FileIO
from pathlib import Path
from types import ModuleType
from typing import Any

NOTES = ".arena-saves"  # lines of JSON: a file's name, and its hash, or "" if the bot made it

_open, _rename, _replace = open, os.rename, os.replace


def hashes_before_saving(root: str) -> dict[str, str]:
    """Read what each file that a bot has written was before. Code is never let off."""
    hashes: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):
        if os.path.isfile(notes := Path(root, NOTES)):
            with _open(notes, "rb") as lines:
                for name, digest in map(json.loads, lines):
                    hashes.setdefault(str(name), str(digest))  # two seats may both have noted it
    return {name: digest for name, digest in hashes.items() if not name.endswith(".py")}


class Saves:
    """What a bot gets in place of `open`, `os.rename` and `os.replace`."""

    def __init__(self, root: str) -> None:
        self._root = os.path.realpath(root)
        self._noted: set[str] = set()
        self._opened: set[str] = set()
        self._databases: dict[str, str] = {}  # each one's hash when it was first connected to

    def open(self, file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        """Open a file. One that is being rewritten changes only when it is closed."""
        if not (path := self._own(file)):
            return _open(file, mode, *arguments, **options)
        # A log is opened once and may never be closed. A table has been read or saved before.
        is_rewritten = "w" in mode and path in self._opened and os.path.isfile(path)
        self._opened.add(path)
        if not set(mode).isdisjoint("wax+"):
            self._note(path)
            with suppress(OSError):  # a copy of the bot's files lacks its empty folders
                Path(path).parent.mkdir(parents=True, exist_ok=True)
        if is_rewritten and os.access(path, os.W_OK) and os.access(Path(path).parent, os.W_OK):
            return _draft_of(path, mode, *arguments, **options)
        return _open(file, mode, *arguments, **options)

    def rename(self, src: Any, dst: Any, **options: Any) -> None:
        self._note(self._own(dst))
        _rename(src, dst, **options)

    def replace(self, src: Any, dst: Any, **options: Any) -> None:
        self._note(self._own(dst))
        _replace(src, dst, **options)

    def watch_database(self, file: object) -> Callable[[], None] | None:
        """Give what to call before SQLite writes to a file. One that it only reads still counts."""
        if file in ("", ":memory:") or not (path := self._own(file)):
            return None
        if path not in self._databases:  # now, since closing a file drops SQLite's locks on it
            try:
                self._databases[path] = _hash_of(path)
            except OSError:  # SQLite will say what is wrong
                return None

        def note() -> None:
            self._note(path, self._databases[path])
            for ending in ("-journal", "-wal", "-shm"):
                self._note(path + ending, "")

        return note

    def _own(self, file: object) -> str:
        """Give a file's full path if it is in the bot's folder, and no part of a hidden one."""
        if not isinstance(file, str | os.PathLike):
            return ""
        path = os.path.realpath(os.fsdecode(file))
        inside = path.removeprefix(self._root)
        is_own = inside != path and inside.startswith("/")
        return path if is_own and "/." not in inside and "/__pycache__/" not in inside else ""

    def _note(self, path: str, digest: str | None = None) -> None:
        if not path or path in self._noted:
            return
        self._noted.add(path)
        if (name := os.path.relpath(path, self._root)) in hashes_before_saving(self._root):
            return
        with suppress(OSError):  # the bot's own attempt will say what is wrong
            digest = _hash_of(path) if digest is None else digest
            with _open(Path(self._root, NOTES), "a") as notes:
                notes.write(json.dumps([name, digest]) + "\n")


def _hash_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with _open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def watch_compiled_writers() -> None:
    """Have files noted by what the bot has imported of PyTorch, h5py (for Keras) and `sqlite3`."""
    torch, hdf5 = sys.modules.get("torch"), getattr(sys.modules.get("h5py"), "File", None)
    for owner, name, mode in ((torch, "save", "w"), (hdf5, "__init__", "r")):
        writer = getattr(owner, name, None)
        if owner and writer and not hasattr(writer, "opens_first"):
            setattr(owner, name, _opening_first(writer, mode))
    sqlite = sys.modules.get("sqlite3")
    if sqlite and (connect := getattr(sqlite, "connect", None)) and not hasattr(connect, "notes"):
        vars(sqlite)["connect"] = _noting_writes(sqlite)


def _opening_first(writer: Callable[..., Any], default_mode: str) -> Callable[..., Any]:
    """Wrap a function whose second argument is a file, and whose third may be a mode."""

    @wraps(writer)
    def write(*arguments: Any, **options: Any) -> Any:
        mode = options.get("mode", arguments[2] if len(arguments) > 2 else default_mode)
        if mode == "w" and len(arguments) > 1 and isinstance(arguments[1], str | os.PathLike):
            with suppress(OSError):  # the writer will say what is wrong
                Path(arguments[1]).open("ab").close()
        return writer(*arguments, **options)

    vars(write)["opens_first"] = True
    return write


def _noting_writes(sqlite: ModuleType) -> Callable[..., Any]:
    """Wrap `sqlite3.connect`. Outside a bot's surroundings it does nothing more."""
    # To make or drop a table is also to write, to the table of tables.
    writes = (sqlite.SQLITE_INSERT, sqlite.SQLITE_UPDATE, sqlite.SQLITE_DELETE)

    @wraps(plain := sqlite.connect)
    def connect(database: Any, *arguments: Any, **options: Any) -> Any:
        saves = getattr(open, "__self__", None)
        is_watched = isinstance(saves, Saves) and not options.get("uri")
        note = saves.watch_database(database) if saves and is_watched else None

        def allow(action: int, *_: object) -> Any:
            if note and action in writes:
                note()
            return sqlite.SQLITE_OK

        connection = plain(database, *arguments, **options)
        if note:
            connection.set_authorizer(allow)
        return connection

    vars(connect)["notes"] = True
    return connect


def _draft_of(path: str, *arguments: Any, **options: Any) -> Any:
    """Open a file that takes the place of `path` when closed.

    The same bot plays other matches at the same time, and must never read half of its table.
    """
    folder, name = os.path.split(path)
    draft = f"{folder}/.{name[:50]}.{os.urandom(6).hex()}"
    opened = _open(draft, *arguments, **options)
    buffer = getattr(opened, "buffer", opened)
    raw = getattr(buffer, "raw", buffer)
    raw_if_alive = weakref.ref(raw)  # so that dropping the file still closes it at once

    def close() -> None:
        if file := raw_if_alive():
            FileIO.close(file)
        with suppress(FileNotFoundError):  # it was closed before
            _replace(draft, path)

    Path(draft).chmod(Path(path).stat().st_mode)
    raw.name, raw.close = path, close
    return opened
