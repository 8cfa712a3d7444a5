"""Where a server listens, and which requests are meant for it."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from arena.errors import ArenaError

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host or LOOPBACK, port), family=family, backlog=1024)
    except (OSError, OverflowError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise ArenaError(f"Cannot listen on {host}, port {port}: {reason.rstrip('.')}.") from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class Address:
    """A server's own address, which tells its requests from those that a page elsewhere sends.

    The first shows in the Origin header, and the second in the Host header.
    """

    def __init__(self, listener: socket.socket, host: str, public_url: str | None = None) -> None:
        ip, port = listener.getsockname()[:2]
        self._on_every_interface = ip_address(ip).is_unspecified
        name = LOOPBACK if self._on_every_interface else host or ip
        self.local_url = f"http://{f'[{name}]' if ':' in name else name}:{port}"
        self.url = _origin_of(public_url) if public_url else self.local_url
        self._names = {"localhost", LOOPBACK, "::1", ip, name.lower(), urlsplit(self.url).hostname}

    def refusal(self, host: str | None, origin: str | None) -> str | None:
        """Say why a request with these headers is not for this server, if it is not."""
        if not self._is_own(host or ""):
            return "This server does not answer to that host name."
        # Where the site has TLS, anyone on the network could have written its plain-HTTP twin.
        direct = None if self.url == f"https://{host}" else f"http://{host}"
        if origin not in (None, self.url, direct):
            return "This server takes no requests from other sites."
        return None

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or (self._on_every_interface and bool(ip_address(name)))
        except ValueError:
            return False


def _origin_of(url: str) -> str:
    """Return a URL's origin, as a browser writes it."""
    try:
        parts = urlsplit(url.strip().lower())
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.port != 0 and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual_port}')}"
    except (KeyError, ValueError):
        pass
    raise ArenaError(f"{url!r} is not a site's address, such as https://poker.example.org.")
