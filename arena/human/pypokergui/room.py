"""The one table that every open tab shows, between the dealer's thread and the server's.

Its state belongs to the server's thread. The dealer posts scenes to it and waits on queues.
"""

from asyncio import AbstractEventLoop
from collections.abc import Mapping
from queue import SimpleQueue
from typing import Protocol

from pypokerengine.engine.message_builder import MessageBuilder

from arena.errors import ArenaError
from arena.games.actions import Action
from arena.human.person import YOU
from arena.human.pypokergui.forms import chosen_name, declared_action
from arena.human.pypokergui.scenes import Scene
from arena.human.pypokergui.settings import GuiSettings


class Tab(Protocol):
    def draw_waiting_room(self, problem: str = "") -> None: ...

    def draw_table(self) -> None: ...

    def draw_scene(self, scene: Scene, turn: int, problem: str = "") -> None: ...


class Room:
    def __init__(self, terms: GuiSettings, loop: AbstractEventLoop) -> None:
        self.terms = terms
        self.name: str | None = None  # the person's, once registered
        self._loop = loop
        self._tabs: set[Tab] = set()
        self._has_opened = self._is_playing = False
        self._scenes: list[Scene] = []  # the last that drew the table, and any since
        self._turn = 0  # an answer names its question, so a late one cannot answer the next
        self._starts: SimpleQueue[str] = SimpleQueue()
        self._answers: SimpleQueue[Action] = SimpleQueue()

    # For the dealer's thread.

    def wait_for_start(self) -> str:
        """Wait for the person to start a game, and return their name."""
        return self._starts.get()

    def show(self, scene: Scene) -> None:
        self._loop.call_soon_threadsafe(self._stage, scene)

    def ask(self, scene: Scene) -> Action:
        self.show(scene)
        return self._answers.get()

    # For the server's thread.

    def enter(self, tab: Tab) -> None:
        self._tabs.add(tab)
        if not self._has_opened:
            tab.draw_waiting_room()
            return
        tab.draw_table()
        for scene in self._scenes:
            tab.draw_scene(scene, self._turn)

    def leave(self, tab: Tab) -> None:
        self._tabs.discard(tab)

    def hear(self, tab: Tab, form: Mapping[str, str]) -> None:
        """Take a tab's message, unless it is out of date, as from a second click."""
        match form.get("type"):
            case "action_new_member" if not self._has_opened:
                self._register(tab, form.get("name", ""))
            case "action_start_game" if not self._is_playing:
                typed = "" if self._has_opened else form.get("name", "").strip()
                if not typed or self._register(tab, typed):
                    self._start()
            case "action_declare_action" if self._scenes and form.get("turn") == str(self._turn):
                self._answer(tab, form.get("action", ""), form.get("amount", ""))

    def _register(self, tab: Tab, typed: str) -> bool:
        """Take this name for the person, or tell the tab why not and return False."""
        try:
            self.name = chosen_name(typed, [bot.label for bot in self.terms.table.opponents])
        except ArenaError as error:
            tab.draw_waiting_room(str(error))
            return False
        for each in self._tabs:
            each.draw_waiting_room()
        return True

    def _start(self) -> None:
        self._has_opened = self._is_playing = True
        self._scenes.clear()
        for tab in self._tabs:
            tab.draw_table()
        self._starts.put(self.name or YOU.label)

    def _answer(self, tab: Tab, kind: str, amount: str) -> None:
        scene = self._scenes[-1]
        if scene.question is None:
            return
        try:
            action = declared_action(kind, amount, scene.question)
        except ArenaError as error:
            tab.draw_scene(scene, self._turn, str(error))
            return
        self._stage(scene._replace(question=None))
        self._answers.put(action)

    def _stage(self, scene: Scene) -> None:
        if "round_state" in scene.message:
            self._scenes.clear()
        self._scenes.append(scene)
        self._turn += scene.question is not None
        self._is_playing = scene.message["message_type"] != MessageBuilder.GAME_RESULT_MESSAGE
        for tab in self._tabs:
            tab.draw_scene(scene, self._turn)
