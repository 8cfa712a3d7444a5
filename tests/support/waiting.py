"""A slow service on the loopback address that counts its callers, and a bot that asks it."""

from contextlib import contextmanager
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Condition, Thread

from tests.support.bots import write

PATIENCE = 1.5  # seconds, which is less than a bot's usual time limit


class Service(ThreadingTCPServer):
    """Answers nobody until `gather` callers wait at once, or one has waited long."""

    request_queue_size = 128
    daemon_threads = True

    def __init__(self, gather):
        super().__init__(("127.0.0.1", 0), _Answering)
        self.gather, self.change = gather, Condition()
        self.questions = self.at_once = self.most_at_once = 0
        self._hangs_at = None

    @property
    def is_hanging(self):
        return self._hangs_at is not None and self.questions > self._hangs_at

    def hang_after(self, questions):
        with self.change:
            self._hangs_at = questions and self.questions + questions
            self.change.notify_all()


class _Answering(StreamRequestHandler):
    def handle(self):
        server = self.server
        with server.change:
            server.questions += 1
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
            server.change.notify_all()
            server.change.wait_for(lambda: server.most_at_once >= server.gather, PATIENCE)
            server.change.wait_for(lambda: not server.is_hanging)
            server.at_once -= 1


@contextmanager
def service(gather=1):
    with Service(gather) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.hang_after(None)
            server.shutdown()


def asking(server, declared=""):
    """Write a bot that waits for the service before each action."""
    bot = f"""
        import socket
        from arena import *

        class Asking(Bot):
            waits = True
            {declared}

            def act(self, view):
                with socket.create_connection({server.server_address}) as connection:
                    connection.recv(1)
                return self.rng.choice([FOLD, CALL, CALL])
    """
    return write("asking.py", bot)
