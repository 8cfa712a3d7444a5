"""When a request's last byte reached this machine, which a busy server may notice much later."""

import asyncio
import socket
import struct
import sys
from contextlib import suppress
from datetime import datetime, timedelta

from fastapi import Request
from uvicorn.protocols.http.h11_impl import H11Protocol

from storage.events import now

_LAST_DATA_RECEIVED = struct.Struct("52xI")  # milliseconds ago, in Linux's `struct tcp_info`


class HttpWithSocket(H11Protocol):
    """HTTP that gives each request its connection, as `request.state.socket`."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = self.app_state | {"socket": transport.get_extra_info("socket")}


def arrival_of(request: Request) -> datetime:
    """Ask the kernel when a request that has been read whole arrived. Only Linux takes uploads."""
    moment, connection = now(), getattr(request.state, "socket", None)
    if connection and sys.platform == "linux":
        with suppress(OSError):  # the sender has hung up
            size = _LAST_DATA_RECEIVED.size
            told = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, size)
            moment -= timedelta(milliseconds=_LAST_DATA_RECEIVED.unpack(told)[0])
    return moment
