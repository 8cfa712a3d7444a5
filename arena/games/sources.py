"""Where a game comes from, and loading it from there: an installed module, or one Python file."""

import re
import sys
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from arena.errors import ArenaError, did_you_mean
from arena.games.game import Game

MAX_FILE_BYTES = 2**20
MAX_NAME_LENGTH = 40


class GameSource(NamedTuple):
    """All that another process needs in order to load a game.

    A file travels as its code, so a worker or a sandbox needs no way to the folder that it is in.
    """

    place: str  # a module's name, or a file's absolute path
    attribute: str
    version: str = ""  # a hash of its code
    code: bytes | None = None  # a file's

    def __str__(self) -> str:
        return f"{self.place}:{self.attribute}" if self.attribute else self.place

    @property
    def is_file(self) -> bool:
        return self.code is not None

    @property
    def package(self) -> Path | None:
        """The folder or file of an installed game's top-level package."""
        found = None if self.is_file else find_spec(self.place.partition(".")[0])
        if found and found.submodule_search_locations:
            return Path(next(iter(found.submodule_search_locations)))
        return Path(found.origin) if found and found.origin and found.has_location else None


def file_source(text: str) -> GameSource:
    """Read `game.py` or `game.py:NAME`, without running it."""
    named = re.fullmatch(r"(.+):([^\W\d]\w*)", text)
    where, attribute = named.groups() if named else (text, "")
    path = Path(where).expanduser().resolve()
    if not path.is_file():
        raise ArenaError(f"There is no file {where}.")
    if path.suffix != ".py":
        raise ArenaError(f"{where} is not a Python file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ArenaError(f"{where} is over the limit of 1 MB for a game's file.")
    code = path.read_bytes()
    return GameSource(str(path), attribute, _hash(code), code)


def module_source(target: str) -> GameSource:
    """Find an entry point's `module:NAME`, without running it."""
    module, _, attribute = (part.strip() for part in target.partition(":"))
    return GameSource(module, attribute, installed_version(module))


@cache
def installed_version(module: str) -> str:
    """Hash all the Python in the package that has this module."""
    package = GameSource(module, "").package
    files = sorted(package.rglob("*.py")) if package and package.is_dir() else [package]
    return _hash(b"".join(path.read_bytes() for path in files if path))


def run(source: GameSource) -> dict[str, Game]:
    """Run a game's code, and return the games that it names, by attribute."""
    try:
        module = _run_file(source) if source.is_file else import_module(source.place)
    except (Exception, SystemExit) as error:
        raise ArenaError(_cause(error, source)) from error
    games = {key: value for key, value in vars(module).items() if isinstance(value, Game)}
    if not source.attribute:
        return games
    if source.attribute not in games:
        hint = did_you_mean(source.attribute, games) if games else ""
        raise ArenaError(f"it has no arena.Game called {source.attribute}. {hint}".strip())
    return {source.attribute: games[source.attribute]}


def _run_file(source: GameSource) -> ModuleType:
    # The name is the same in every process, so that a view of the game's own class can be pickled.
    if (name := f"_arena_game_{source.version}") not in sys.modules:
        sys.modules[name] = module = ModuleType(name)
        try:
            exec(compile(source.code or b"", source.place, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _cause(error: BaseException, source: GameSource) -> str:
    """Say in one line what went wrong, and where in a game's file."""
    from traceback import extract_tb

    lines = [x.lineno for x in extract_tb(error.__traceback__) if x.filename == source.place]
    said = " ".join(str(error).split()).rstrip(".")
    cause = f"{type(error).__name__}: {said}" + (f" (line {lines[-1]})." if lines else ".")
    missing = getattr(error, "name", None) if isinstance(error, ModuleNotFoundError) else None
    if source.is_file and missing and Path(source.place).with_name(f"{missing}.py").exists():
        cause += " A game's file must stand alone: make a package of a game that has several."
    return cause


def _hash(code: bytes) -> str:
    return sha256(code).hexdigest()[:16]
