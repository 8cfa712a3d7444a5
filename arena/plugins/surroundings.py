"""What a bot's code finds round it: its folder, its own modules, and files that it may save."""

import builtins
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.plugins.files import OUR_PACKAGES
from arena.plugins.own_modules import PACKAGE, OwnModules
from arena.plugins.saves import Saves
from arena.plugins.spec import BotSpec


class Surroundings:
    """A bot's own process enters them for good. Ours enters and leaves them at each call."""

    def __init__(self, spec: BotSpec) -> None:
        self._spec = spec
        self._modules: dict[str, ModuleType] = {}
        self._finder = OwnModules(spec)
        self._folder = str(Path(spec.root, spec.layout.runs_in))
        self._outside = os.curdir  # the folder to go back to
        swaps: list[tuple[ModuleType, str, Any]] = [(builtins, "__import__", self._finder.import_)]
        if spec.has_folder:
            saves = Saves(spec.root)
            swaps += [(builtins, "open", saves.open), (io, "open", saves.open)]
            swaps += [(os, "rename", saves.rename), (os, "replace", saves.replace)]
            own = (str(Path(spec.root, name)) for name in spec.layout.imports_from)
            swaps += [(sys, "path", [*sys.path, *own])]
            swaps += [(sys.modules["__main__"], "__getattr__", self._finder.from_main)]
            self._finder.claim_names()
        self._places = [(vars(module), name) for module, name, _ in swaps]
        self._values = [value for _, _, value in swaps]

    def enter(self) -> None:
        self._outer_path = sys.path
        self._swap()
        if self._spec.has_folder:
            with suppress(OSError):  # if the bot has removed it, its import will fail
                self._outside = os.getcwd()  # noqa: PTH109 (a Path is too slow for every call)
                os.chdir(self._folder)
            sys.meta_path.append(self._finder)
            sys.modules.update(self._modules)
            self._module_count = len(sys.modules)

    def leave(self) -> None:
        if self._spec.has_folder:
            if len(sys.modules) != self._module_count:
                newest = list(sys.modules.items())[self._module_count - len(self._modules) :]
                self._modules = {name: each for name, each in newest if self._owns(name, each)}
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.meta_path.remove(self._finder)
            os.chdir(self._outside)
        self._swap()

    def _swap(self) -> None:
        """Exchange the bot's values for those that are in place. None stands for no value."""
        replaced = []
        for (names, name), value in zip(self._places, self._values, strict=True):
            replaced.append(names.get(name))
            if value is None:
                names.pop(name, None)
            else:
                names[name] = value
        self._values = replaced

    def _owns(self, name: str, module: ModuleType) -> bool:
        known = getattr(module, "__dict__", {})  # asking a lazy module would import it
        top = name.partition(".")[0]
        if top in self._finder.stand_ins or str(known.get("__name__", name)).startswith(PACKAGE):
            return True
        place = known.get("__file__") or next(iter(known.get("__path__") or ()), "")
        folders = {Path(self._spec.root, name) for name in self._spec.layout.imports_from}
        folders |= {Path(x).absolute() for x in sys.path if x not in self._outer_path}
        starts = tuple(os.path.normpath(folder / top) for folder in folders)
        return top not in OUR_PACKAGES and os.path.normpath(str(place)).startswith(starts)
