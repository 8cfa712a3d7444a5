"""PyPokerGUI's page and its websocket, drawn by its own `message_manager`."""

import json
from contextlib import suppress
from typing import Any

from pypokergui.server import message_manager
from pypokergui.server.game_manager import GameManager
from tornado.web import RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from arena.human.pypokergui.forms import raise_sizes
from arena.human.pypokergui.room import Room
from arena.human.pypokergui.scenes import Scene

_PERSON = "person"  # a uuid
_UNSUPPORTED_DATA = 1003
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "form-action 'none'; frame-ancestors 'none'"
)


class _RoomHandler(RequestHandler):
    def initialize(self, room: Room) -> None:
        self.room = room

    def xsrf_form_html(self) -> str:
        """Return no token: no form is posted, and the websocket is guarded by its Origin."""
        return ""

    def lobby(self) -> Any:
        """The rules and the players, as the waiting room reads them. It deals no hand."""
        terms, manager = self.room.terms, GameManager()
        rules = terms.table.settings.rules
        manager.define_rule(terms.hands, rules.stack, rules.small_blind, rules.ante, {})
        for bot in terms.table.opponents:
            manager.join_ai_player(bot.label, None)
        if self.room.name:
            manager.join_human_player(self.room.name, _PERSON)
        return manager


class PageHandler(_RoomHandler):
    def get(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.render("index.html", config=self.lobby(), registered=False)


class Socket(_RoomHandler, WebSocketHandler):
    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        self.room.enter(self)

    def on_close(self) -> None:
        self.room.leave(self)

    def on_message(self, message: str | bytes) -> None:
        try:
            form = json.loads(message)
        except (ValueError, RecursionError):
            form = None
        if isinstance(form, dict) and all(isinstance(value, str) for value in form.values()):
            self.room.hear(self, form)
        else:
            self.close(_UNSUPPORTED_DATA, "That is not one of PyPokerGUI's forms.")

    def draw_waiting_room(self, problem: str = "") -> None:
        frame = message_manager._gen_config_update_message(self, self.lobby(), _PERSON)
        self._send(frame | {"problem": problem})

    def draw_table(self) -> None:
        self._send(message_manager._gen_start_game_message(self, self.lobby(), _PERSON))

    def draw_scene(self, scene: Scene, turn: int, problem: str = "") -> None:
        frame = message_manager._gen_game_update_message(self, {"message": scene.message})
        frame["notes_html"] = self.render_string("notes.html", notes=scene.notes).decode()
        if view := scene.question:
            frame["question"] = {
                "turn": turn,
                "sizes": raise_sizes(view) if view.can_raise else "",
                "only_size": view.can_raise and view.min_raise_to == view.max_raise_to,
            }
        self._send(frame | {"problem": problem})

    def _send(self, frame: dict[str, Any]) -> None:
        with suppress(WebSocketClosedError):
            # A tab may close at any moment, and asyncio logs a failure that nobody has read.
            self.write_message(frame).add_done_callback(lambda sent: sent.exception())
