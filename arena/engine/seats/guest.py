"""Somebody else's bot in the arena's own process: `--isolation none`."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.bot import MatchInfo
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.randomness import seed_globals
from arena.engine.seats.seat import MAX_OUTPUT, Answer
from arena.engine.seats.strategies import Opinion, Strategy, Values
from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.views import Outcome, View
from arena.plugins.files import OUR_PACKAGES
from arena.plugins.loading import PACKAGE
from arena.plugins.spec import BotSpec, Profile


class GuestSeat(DirectSeat):
    def __init__(self, spec: BotSpec) -> None:
        super().__init__(spec)
        self._capture = _Capture()
        self._output = io.TextIOWrapper(self._capture, "utf-8", "replace", write_through=True)

    def open(self, seed: int) -> None:
        super().open(seed)
        folder = self.spec.root if self.spec.has_folder else ""
        self._room = _Room(folder, self._output)

    def profile(self) -> Profile:
        with self._room:
            return super().profile()

    def start(self, match: MatchInfo) -> None:
        seed_globals(self._seed)
        with self._room:
            super().start(match)

    def act(self, view: AnyView) -> Action:
        with self._room:
            return super().act(view)

    def act_many(self, views: Sequence[AnyView], may_draw: bool) -> list[Answer] | None:
        with self._room:
            return super().act_many(views, may_draw)

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        with self._room:
            return super().strategy(view, holes)

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        with self._room:
            return super().values(view, holes)

    def judge(self, view: View, action: Action, holes: Sequence[Cards]) -> Opinion:
        with self._room:
            return super().judge(view, action, holes)

    def end_hand(self, outcome: Outcome) -> None:
        with self._room:
            super().end_hand(outcome)

    def take_output(self) -> str:
        data, self._capture.data = self._capture.data, b""
        return data.decode(errors="replace")


class _Capture(io.BytesIO):
    data = b""

    def write(self, data: Any) -> int:
        if len(self.data) <= MAX_OUTPUT:
            self.data += data[: MAX_OUTPUT + 1]
        return len(data)


class _Room:
    """A context in which the process has this bot's folder, sibling modules and output stream."""

    def __init__(self, folder: str, output: io.TextIOWrapper) -> None:
        self._folder = folder
        self._output = output
        self._modules: dict[str, ModuleType] = {}
        self._home = Path.cwd()

    def __enter__(self) -> None:
        self._outside = sys.stdout, sys.stderr, sys.breakpointhook
        sys.stdout = sys.stderr = self._output
        sys.breakpointhook = self._break
        if self._folder:
            os.chdir(self._folder)
            sys.path.append(self._folder)
            sys.modules.update(self._modules)
            self._module_count = len(sys.modules)

    def __exit__(self, *_: object) -> None:
        sys.stdout, sys.stderr, sys.breakpointhook = self._outside
        if self._folder:
            if len(sys.modules) != self._module_count:
                newest = list(sys.modules.items())[self._module_count - len(self._modules) :]
                self._modules = {name: each for name, each in newest if self._owns(name, each)}
            for name in self._modules:
                sys.modules.pop(name, None)
            if self._folder in sys.path:
                del sys.path[-1 - sys.path[::-1].index(self._folder)]
            os.chdir(self._home)

    def _owns(self, name: str, module: ModuleType) -> bool:
        top = name.partition(".")[0]
        if top == PACKAGE:
            return True
        known = getattr(module, "__dict__", {})  # asking a lazy module would import it
        place = known.get("__file__") or next(iter(known.get("__path__") or ()), "")
        return top not in OUR_PACKAGES and str(place).startswith(f"{self._folder}/{top}")

    def _break(self, *_: object, **__: object) -> None:
        """Give the terminal back, and stop at a bot's `breakpoint()`."""
        import pdb

        sys.stdout, sys.stderr, _hook = self._outside
        pdb.Pdb().set_trace(sys._getframe(1))
