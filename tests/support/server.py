"""The real `arena serve`, on a loopback port."""

import re
from contextlib import contextmanager

import httpx
from markupsafe import Markup

from tests.support.commands import start, wait_until


class Server:
    def __init__(self, process, organiser=None):
        self.process, self.organiser = process, organiser  # the latter is a token
        self.greeting = ""
        for line in process.stdout:
            self.greeting += line
            if found := re.search(r"organiser-\w+", line):
                self.organiser = found[0]
            if found := re.search(r"Serving at (\S+)", line):
                self.url = found[1]
                self._client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
                return
        raise AssertionError(process.stderr.read())

    def request(self, method, path, token=None, headers=(), **options):
        """Never with a cookie from an earlier answer."""
        self._client.cookies.clear()
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return self._client.request(method, path, headers=bearer | dict(headers), **options)

    def get(self, path, token=None, **query):
        answer = self.request("GET", path, token, params=query or None)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def page(self, path, token=None):
        """Its text, without the markup."""
        answer = self.request("GET", path, token)
        assert answer.status_code == 200, answer.text
        return " ".join(Markup(answer.text).striptags().split())

    def organise(self, method, path, **body):
        answer = self.request(method, path, self.organiser, json=body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def team(self, name):
        """Its token."""
        return self.organise("POST", "/api/teams", name=name)["token"]

    def upload(self, token, content, filename="bot.py", **query):
        query["filename"] = filename
        return self.request("POST", "/api/submissions", token, params=query, content=content)

    def submit(self, token, content, filename="bot.py", **query):
        """The submission, once it has been checked."""
        answer = self.upload(token, content, filename, **query)
        assert answer.status_code == 202, answer.text
        path = f"/api/submissions/{answer.json()['id']}"
        wait_until(lambda: self.get(path, token)["state"] != "waiting")
        return self.get(path, token)

    def finished(self, number, *bots):
        """The tournament, once it has these bots and no match left to play."""

        def has_finished():
            now = self.get(f"/api/tournaments/{number}", self.organiser)
            assert now["state"] != "failed", now["error"]
            return now["state"] == "finished" and set(bots) <= set(now["bots"])

        wait_until(has_finished, seconds=180)
        return self.get(f"/api/tournaments/{number}", self.organiser)


@contextmanager
def serving(*arguments, organiser=None, workers=1, **options):
    """Unless the test has killed it, it must stop cleanly, and have logged no traceback."""
    workers_flag = [f"--workers={workers}"] if workers else []
    with start("serve", "--port=0", *workers_flag, *arguments, **options) as process:
        try:
            yield (server := Server(process, organiser))
        finally:
            was_running = process.poll() is None
            process.terminate()
            _, errors = process.communicate(timeout=60)
        server.errors = errors
        assert not was_running or (process.returncode, "Traceback" in errors) == (0, False), errors
