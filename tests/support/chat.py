"""A scripted OpenAI-compatible server on loopback."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import NamedTuple
from zlib import crc32

USAGE = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}


class Answer(NamedTuple):
    body: object
    status: int = 200  # or 0 to hang up
    headers: dict | None = None


def saying(content, ending="stop", usage=USAGE, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": ending}
    return Answer({"choices": [choice], "usage": usage})


def playing(action, amount=0, reasoning="Because."):
    return saying(json.dumps({"reasoning": reasoning, "action": action, "amount": amount}))


def failing(status, message="Try later", code=None, wait="0"):
    error = {"message": message, "type": "error", "param": None, "code": code}
    return Answer({"error": error}, status, {"Retry-After": wait} if wait else {})


def prompt_of(request):
    return request["messages"][0]["content"]


def by_the_prompt(request):
    """Any legal action, and always the same one for the same prompt."""
    prompt = prompt_of(request)
    offered = [line.split('"') for line in prompt.splitlines() if line.startswith('- "')]
    _, action, rest = offered[crc32(prompt.encode()) % len(offered)]
    least = next((int(word) for word in rest.split() if word.isdigit()), 0)
    cards = prompt.partition("Cards: ")[2].partition("\n")[0]
    return playing(action, least, f"I hold <b>{cards}</b>.")


class ChatServer(ThreadingHTTPServer):
    """Gives the answers of its `script` in order, and then asks `otherwise` for each."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bot = f"llm,model=tiny,url={self.url}"
        self.script, self.otherwise = [], by_the_prompt
        self.requests, self.keys, self.lock = [], set(), Lock()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.requests.append(request)
            self.server.keys.add(self.headers["Authorization"])
            answer = self.server.script.pop(0) if self.server.script else self.server.otherwise
        body, status, headers = answer(request) if callable(answer) else answer
        if status:
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(OSError):  # the bot may have given up
                self.send_response(status if self.path == "/v1/chat/completions" else 404)
                for name, value in ((headers or {}) | {"Content-Length": len(data)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    with ChatServer() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
