"""Somebody else's bot in the arena's own process: `--isolation none`."""

import io
import sys
from collections.abc import Sequence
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
from arena.plugins.spec import BotSpec, Profile
from arena.plugins.surroundings import Surroundings


class GuestSeat(DirectSeat):
    def __init__(self, spec: BotSpec) -> None:
        super().__init__(spec)
        self._capture = _Capture()
        self._output = io.TextIOWrapper(self._capture, "utf-8", "replace", write_through=True)

    def open(self, seed: int) -> None:
        super().open(seed)
        self._room = _Room(self.spec, self._output)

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
    """A context in which the process has this bot's surroundings and output stream."""

    def __init__(self, spec: BotSpec, output: io.TextIOWrapper) -> None:
        self._surroundings = Surroundings(spec)
        self._output = output

    def __enter__(self) -> None:
        self._outside = sys.stdout, sys.stderr, sys.breakpointhook
        sys.stdout = sys.stderr = self._output
        sys.breakpointhook = self._break
        self._surroundings.enter()

    def __exit__(self, *_: object) -> None:
        sys.stdout, sys.stderr, sys.breakpointhook = self._outside
        self._surroundings.leave()

    def _break(self, *_: object, **__: object) -> None:
        """Give the terminal back, and stop at a bot's `breakpoint()`."""
        import pdb

        sys.stdout, sys.stderr, _hook = self._outside
        pdb.Pdb().set_trace(sys._getframe(1))
