"""Taking a file as the body of a request."""

from collections.abc import Callable

from fastapi import Request

_BYTES = {"schema": {"type": "string", "format": "binary"}}
FILE_AS_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}}


async def body_of(request: Request, check_size: Callable[[int], None]) -> bytes:
    """Read a body, and stop as soon as `check_size` refuses what is announced or has come."""
    check_size(int(request.headers.get("content-length", 0)))
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        check_size(len(content))
    return bytes(content)
