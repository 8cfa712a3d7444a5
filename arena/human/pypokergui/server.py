"""A tornado application in place of PyPokerGUI's own, which listens on every interface."""

import asyncio
import socket
from threading import Thread
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.web import Application, RequestHandler, StaticFileHandler
from xstatic.pkg import bootswatch, jquery

from arena._support.listening import Address
from arena.human.pypokergui.handlers import PageHandler, Socket
from arena.human.pypokergui.patches import OUR_FOLDER, THEIR_FOLDER, PatchingLoader
from arena.human.pypokergui.room import Room
from arena.human.pypokergui.settings import GuiSettings

MAX_MESSAGE_BYTES = 2**16


def open_room(terms: GuiSettings, listener: socket.socket, address: Address) -> Room:
    """Open the room, and serve it from another thread until the process ends."""
    loop = asyncio.new_event_loop()
    room = Room(terms, loop)
    server = HTTPServer(_Site(room, address), max_body_size=MAX_MESSAGE_BYTES)
    listener.setblocking(False)
    loop.call_soon(server.add_socket, listener)
    Thread(target=loop.run_forever, daemon=True).start()
    return room


class _Site(Application):
    def __init__(self, room: Room, address: Address) -> None:
        super().__init__(
            [
                (r"/", PageHandler, {"room": room}),
                (r"/pokersocket", Socket, {"room": room}),
                (r"/arena/(.*)", StaticFileHandler, {"path": str(OUR_FOLDER / "static")}),
                (r"/bootswatch/(.*)", StaticFileHandler, {"path": bootswatch.BASE_DIR}),
                (r"/jquery/(.*)", StaticFileHandler, {"path": jquery.BASE_DIR}),
            ],
            static_path=str(THEIR_FOLDER / "static"),
            template_loader=PatchingLoader(),
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            log_function=lambda handler: None,
        )
        self._address = address

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> Any:
        """Route a request unless it is for another site. Websockets and files come here too."""
        headers = request.headers
        if reason := self._address.refusal(headers.get("Host"), headers.get("Origin")):
            return self.get_handler_delegate(request, _Refusal, {"reason": reason})
        return super().find_handler(request, **kwargs)


class _Refusal(RequestHandler):
    def initialize(self, reason: str) -> None:
        self._reason = reason

    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(self._reason)
