"""Debian's Firefox, driven by WebDriver BiDi. Playwright needs commands that it lacks."""

import asyncio
import json
import os
import re
import subprocess
from contextlib import closing, contextmanager
from itertools import count
from shutil import which

import pytest
from tornado.websocket import websocket_connect

from tests.support.commands import wait_until

FIREFOX = which("firefox-esr") or which("firefox")

needs_firefox = pytest.mark.skipif(
    not FIREFOX and not os.environ.get("CI"), reason="Firefox is not installed"
)

# It looks up no name, so it reaches only the loopback addresses that a test gives it.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "media.gmp-manager.updateEnabled": False,
}
RIGHT_ARROW, END = "\ue014", "\ue010"  # as WebDriver spells these keys


class Tab:
    def __init__(self, runner, socket):
        self.errors = []  # uncaught ones, and those written to the console
        self._runner, self._socket, self._numbers = runner, socket, count()
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        command = {"id": next(self._numbers), "method": method, "params": params}
        answer = self._runner.run(asyncio.wait_for(self._exchange(command), 120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        answer = self.send("script.evaluate", target={"context": self.context}, **script)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(x => x.textContent)"
        )

    def wait_for(self, selector, number=1):
        """Wait until just this many elements match."""
        wait_until(lambda: len(self.texts(selector)) == number)

    def click(self, selector):
        found = f"document.querySelector({selector!r})"
        self.evaluate(f"{found}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{found}.getBoundingClientRect()")
        middle = {"x": box["x"] + box["width"] // 2, "y": box["y"] + box["height"] // 2}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", **middle}, *presses])

    def press(self, key):
        self._perform("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    async def _exchange(self, command):
        await self._socket.write_message(json.dumps(command))
        while (message := json.loads(await self._socket.read_message()))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        return message


@contextmanager
def firefox_tab(home):
    """A tab of a new Firefox, which keeps its profile and everything else in this folder."""

    async def connect(address):
        return await websocket_connect(f"{address}/session")

    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in OFFLINE.items())
    (home / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", home, "--remote-debugging-port=0"]
    # With the second of these, Firefox would stop dead rather than connect beyond this machine.
    variables = {"HOME": str(home), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    output = {"stdout": subprocess.DEVNULL, "stderr": (log := home / "log").open("w")}
    with output["stderr"], subprocess.Popen(command, env=variables, **output) as process:
        try:
            wait_until(lambda: "listening on ws:" in log.read_text() or process.poll() is not None)
            address = re.search(r"ws://127\.0\.0\.1:\d+", log.read_text())
            assert address, log.read_text()
            with asyncio.Runner() as runner, closing(runner.run(connect(address[0]))) as socket:
                yield Tab(runner, socket)
        finally:
            process.terminate()
