"""The protocol's lines, without its comments."""

import socket
from collections.abc import Iterator

MAX_LINE = 2**14


def lines_from(connection: socket.socket) -> Iterator[str]:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with connection.makefile("rb") as stream:
        while data := stream.readline(MAX_LINE):
            if (line := data.decode(errors="replace").strip()) and line[0] not in "#;":
                yield line
