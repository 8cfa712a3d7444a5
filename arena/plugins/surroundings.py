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
        self._path = [str(Path(spec.root, name)) for name in spec.layout.imports_from]
        self._folder = str(Path(spec.root, spec.layout.runs_in))
        self._outside = Path()  # the current folder to go back to
        self._swaps: list[tuple[ModuleType, str, Any]] = [
            (builtins, "__import__", self._finder.import_)
        ]
        if spec.has_folder:
            saves = Saves(spec.root)
            self._swaps += [(builtins, "open", saves.open), (io, "open", saves.open)]
            self._swaps += [(os, "rename", saves.rename), (os, "replace", saves.replace)]
            self._finder.claim_names()

    def enter(self) -> None:
        self._swap()
        if self._spec.has_folder:
            with suppress(OSError):  # if the bot has removed it, its import will fail
                self._outside = Path.cwd()
                os.chdir(self._folder)
            sys.path += self._path
            sys.meta_path.append(self._finder)
            sys.modules.update(self._modules)
            self._module_count = len(sys.modules)

    def leave(self) -> None:
        self._swap()
        if not self._spec.has_folder:
            return
        if len(sys.modules) != self._module_count:
            newest = list(sys.modules.items())[self._module_count - len(self._modules) :]
            self._modules = {name: each for name, each in newest if self._owns(name, each)}
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.meta_path.remove(self._finder)
        for folder in self._path:
            if folder in sys.path:
                del sys.path[-1 - sys.path[::-1].index(folder)]
        os.chdir(self._outside)

    def _swap(self) -> None:
        """Exchange the bot's functions for those that are in place."""
        for number, (module, name, function) in enumerate(self._swaps):
            self._swaps[number] = module, name, getattr(module, name)
            setattr(module, name, function)

    def _owns(self, name: str, module: ModuleType) -> bool:
        known = getattr(module, "__dict__", {})  # asking a lazy module would import it
        top = name.partition(".")[0]
        if top in self._finder.stand_ins or str(known.get("__name__", name)).startswith(PACKAGE):
            return True
        place = known.get("__file__") or next(iter(known.get("__path__") or ()), "")
        starts = tuple(f"{folder}/{top}" for folder in self._path)
        return top not in OUR_PACKAGES and str(place).startswith(starts)
