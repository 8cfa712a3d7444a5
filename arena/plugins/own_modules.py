"""Importing for a bot as its author's Python did, where the arena's would find something else."""

import builtins
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from os.path import exists, isfile
from pathlib import Path
from types import ModuleType
from typing import Any

import pypokerengine

from arena.plugins.files import COMMON_NAMES, OUR_FOLDER
from arena.plugins.imports import imports_in
from arena.plugins.libraries import choose_keras_backend
from arena.plugins.saves import watch_compiled_writers
from arena.plugins.spec import BotSpec

# Users' files load inside this package, so that one called random.py or arena.py shadows nothing.
PACKAGE = "_arena_bot"

_ENGINE = "pypokerengine"

_import = builtins.__import__


class OwnModules(MetaPathFinder, Loader):
    """A bot's `__import__`, and its last resort in `sys.meta_path`."""

    def __init__(self, spec: BotSpec) -> None:
        self._spec = spec
        self._folders = [Path(spec.root, name) for name in spec.layout.imports_from]
        self._namesakes = {
            name
            for name in COMMON_NAMES
            if self._own(name) and not Path(spec.root).samefile(OUR_FOLDER) and find_spec(name)
        }
        self.stand_ins: set[str] = set()  # the packages for which the stock engine stands

    def claim_names(self) -> None:
        """Import the installed namesakes, before the bot's folder on `sys.path` can hide them."""
        for name in self._namesakes:
            import_module(name)

    def import_(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        package, taken = name.partition(".")[0], fromlist or ()
        if level:
            return _import(name, globals, locals, taken, level)
        importer = self._own_file(globals)
        if importer and package in self._namesakes:
            return self._import_namesake(name, taken, importer)
        if package == "keras":
            choose_keras_backend()
        if importer and package == "tensorflow" and _needs_keras(importer):
            module = _import_from_keras(name, taken)
        else:
            module = _import(name, globals, locals, taken)
        if importer:
            watch_compiled_writers()
        return module

    def from_main(self, name: str) -> object:
        """Find a class that a pickle says is in `__main__`, as it was when the bot was trained."""
        main = f"{self._spec.root}/{self._spec.target}"
        for module in [*sys.modules.values()] if not name.startswith("__") else ():
            known = getattr(module, "__dict__", {})
            if known.get("__file__") == main and name in known:
                return known[name]
        raise AttributeError(f"module '__main__' has no attribute {name!r}")

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Offer what Python could not find: a namesake's module, or the stock engine."""
        package = fullname.partition(".")[0]
        if package in (*self._namesakes, _ENGINE):
            return ModuleSpec(fullname, self) if self._own(fullname) else None
        if package not in self.stand_ins and not self._is_a_renamed_engine(fullname):
            return None
        self.stand_ins.add(package)
        if not (stock := _stock_name(fullname)):
            raise ImportError(
                f"{fullname} is no part of PyPokerEngine, which stands in for the package "
                f"{package}. Put that copy of the engine beside the bot.",
                name=fullname,
            )
        is_package = hasattr(import_module(stock), "__path__")
        return ModuleSpec(fullname, None if is_package else self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        """Make a name stand for a module that has another, so that their classes are the same."""
        name = module.__name__
        is_stock = name.partition(".")[0] in self.stand_ins
        sys.modules[name] = import_module(_stock_name(name) if is_stock else self._own(name))

    def _import_namesake(self, name: str, taken: Sequence[str], importer: str) -> ModuleType:
        """Take each thing from the bot's own package if that has it, or else from the other."""
        own = self._own(name, but_not=importer)
        if taken and not own:
            return _import(name, fromlist=taken)
        if taken:
            module = _import(own, fromlist=taken)
            for each in taken:
                if each != "*" and not hasattr(module, each):
                    with suppress(ImportError, AttributeError):
                        setattr(module, each, getattr(_import(name, fromlist=[each]), each))
            return module
        package, _, inner = name.partition(".")
        top = import_module(self._own(package))
        if own:
            import_module(own)
            with suppress(ImportError):  # for pickle, which goes on to look in `sys.modules`
                import_module(name)
        else:
            import_module(name)
            part = inner.partition(".")[0]
            vars(top).setdefault(part, sys.modules[f"{package}.{part}"])
        return top

    def _own(self, name: str, but_not: str = "") -> str:
        """Give the name under which the bot's own module of this name loads, if it has one."""
        for folder in self._folders:
            stem = folder.joinpath(*name.split("."))
            is_package = stem.is_dir() and any(stem.rglob("*.py"))
            if is_package or (isfile(f"{stem}.py") and f"{stem}.py" != but_not):
                return ".".join([PACKAGE, *stem.relative_to(self._spec.root).parts])
        return ""

    def _own_file(self, namespace: Mapping[str, Any] | None) -> str:
        """Give the file of the module that is importing, if it is one of the bot's."""
        file, name = (str((namespace or {}).get(key)) for key in ("__file__", "__name__"))
        package = name.partition(".")[0]
        starts = tuple(f"{folder}/{package}" for folder in self._folders)
        return file if package == PACKAGE or file.startswith(starts) else ""

    def _is_a_renamed_engine(self, package: str) -> bool:
        """Whether the bot takes `BasePokerPlayer` from where this package would have it."""
        name = re.escape(package)
        use = re.compile(
            rf"\b(from +{name}\.players +import\b[^#]{{0,80}}?|{name}\.players\.)BasePokerPlayer\b"
        )
        files = (Path(self._spec.root, x) for x in self._spec.files if x.endswith(".py"))
        return any(exists(file) and use.search(file.read_text("latin-1")) for file in files)


def _stock_name(name: str) -> str:
    """Name the stock engine's module for a copy's. Copies often have `api` at their top."""
    parts = name.split(".")[1:]
    for inner in (parts, ["api", *parts]):
        stem = Path(pypokerengine.__file__).parent.joinpath(*inner)
        if stem.is_dir() or isfile(f"{stem}.py"):
            return ".".join([_ENGINE, *inner])
    return ""


def _needs_keras(file: str) -> bool:
    """Whether a file names Keras, and has no way of its own to do without a missing TensorFlow."""
    if find_spec("tensorflow"):
        return False
    wanted = (each for each in imports_in(Path(file)) if each.package == "tensorflow")
    return b"keras" in Path(file).read_bytes() and not all(each.is_optional for each in wanted)


def _import_from_keras(name: str, taken: Sequence[str]) -> ModuleType:
    """Serve `tensorflow.keras` with Keras itself. The rest of TensorFlow stays missing."""
    if not f"{name}.".startswith("tensorflow.keras.") and name != "tensorflow":
        return _import(name, fromlist=taken)
    choose_keras_backend()
    inner = name.partition(".")[2]
    module = _import(inner or "keras", fromlist=taken if inner else ())
    return module if inner and taken else _OnlyKeras("tensorflow")


class _OnlyKeras(ModuleType):
    def __getattr__(self, name: str) -> ModuleType:
        if name.startswith("__"):
            raise AttributeError(name)
        return import_module("keras" if name == "keras" else "tensorflow")
