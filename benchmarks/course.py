"""A class at its deadline: `python -m benchmarks.course [--teams N] [--hands N]` (Linux).

Every team uploads in the last minute, and keeps its page open until it has its final marks. The
server is killed once a third of them have. Then a copy of the database, made at the deadline, is
marked without a break, and must give the same marks. Exit 1 means that a target was missed.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import httpx
import numpy as np

from benchmarks.running import ARENA, print_header, print_row
from benchmarks.seats import cpu_seconds

TEAMS = 60
BASELINES = [{"bot": "caller", "pass_mark": 0}, {"bot": "equity", "pass_mark": 0}]
LAST_MINUTE, LAST_MOMENT = 60, 1  # seconds before the deadline
PAGE_SECONDS = 2  # how often an open page fetches itself
MARKS_TARGET, PAGE_TARGET = 15 * 60, 0.3  # seconds; the latter is for the 95th percentile
MARKS = "/api/assignments/1/marks?limit=200"

BOT = """
import numpy as np

from arena import CALL, FOLD, Bot, raise_to
from arena.odds import equity, pot_odds


class Mine(Bot):
    def act(self, view):
        share = equity(view.hole, view.board, opponents=view.opponents, rng=self.rng)
        if view.can_raise and share > {strong:.2f}:
            return raise_to(view.pot_raise(float(np.clip({size:.2f} * share, 0.3, 2))))
        return CALL if share >= pot_odds(view) + {caution:.2f} else FOLD
"""


class Server:
    """`arena serve` with its defaults. After a kill it comes back on the same port."""

    def __init__(self, database: Path, organiser: str = "") -> None:
        self._database, self._port, self.organiser = database, "0", organiser
        self.is_up = Event()
        self._start()
        # The server may close an idle connection just as it is used again, and httpx won't retry.
        fresh = httpx.Limits(max_keepalive_connections=0)
        url = f"http://127.0.0.1:{self._port}"
        self._client = httpx.Client(base_url=url, limits=fresh, trust_env=False)

    def ask(self, method: str, path: str, token: str = "", **options: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {token or self.organiser}"}
        answer = self._client.request(method, path, headers=headers, timeout=600, **options)
        return answer.raise_for_status()

    def marks(self) -> list[dict[str, Any]]:
        return list(self.ask("GET", MARKS).json()["items"])

    def kill_and_restart(self) -> None:
        self.is_up.clear()
        self._process.kill()
        self._process.wait()
        self._start()

    def close(self) -> None:
        self.is_up.clear()
        self._process.terminate()
        self._process.wait()

    def _start(self) -> None:
        command = [ARENA, "serve", f"--port={self._port}", f"--db={self._database}"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        for line in self._process.stdout or ():
            if token := re.search(r"organiser-\w+", line):
                self.organiser = token[0]
            if port := re.search(r"Serving at \S+:(\d+)", line):
                self._port = port[1]
                return self.is_up.set()
        return sys.exit("The server did not start.")


class Rush:
    """The teams and their teacher, and how long the server kept each of them waiting."""

    def __init__(self, server: Server, teams: int, hands: int | None) -> None:
        self._server = server
        names = [{"name": f"Team {number + 1}"} for number in range(teams)]
        self.tokens = [server.ask("POST", "/api/teams", json=x).json()["token"] for x in names]
        terms = {"title": "Homework", "baselines": BASELINES, "settings": {"hands": hands}}
        server.ask("POST", "/api/assignments", json=terms)
        self.deadline = time.time() + LAST_MINUTE
        due = datetime.fromtimestamp(self.deadline, UTC).isoformat()
        server.ask("PATCH", "/api/assignments/1", json={"deadline": due})
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.sent_at: list[float] = []
        self.is_over = Event()

    def take_part(self, team: int) -> int:
        """Upload, as late as people do, and watch the page. Return the upload's number."""
        rng, token = Random(team), self.tokens[team]
        style = {"strong": rng.uniform(0.55, 0.9), "size": rng.uniform(0.5, 2)}
        bot = BOT.format(**style, caution=rng.uniform(-0.1, 0.25))
        early = LAST_MOMENT + (LAST_MINUTE - LAST_MOMENT) * rng.random() ** 2
        time.sleep(max(self.deadline - early - time.time(), 0))
        path, traced = "/api/submissions?filename=bot.py", {"trace": self._note_sending}
        sent = self._timed("An upload", "POST", path, token, content=bot, extensions=traced)
        self.watch("A team's page", token, lambda page: "You passed" in page)
        return int(sent.json()["id"])

    def watch(self, kind: str, token: str, is_done: Callable[[str], bool]) -> None:
        """Keep the assignment's page open. It may fail only while the server is down."""
        while not self.is_over.wait(PAGE_SECONDS):
            if self._server.is_up.is_set():
                try:
                    if is_done(self._timed(kind, "GET", "/assignments/1", token).text):
                        return
                except httpx.TransportError:
                    if self._server.is_up.is_set():
                        raise

    def _note_sending(self, step: str, _: object) -> None:
        """Tell the teams' own slowness, on a busy machine, from the server's."""
        if step == "http11.send_request_body.complete":
            self.sent_at.append(time.time())

    def _timed(self, kind: str, *request: str, **options: Any) -> httpx.Response:
        began = time.perf_counter()
        answer = self._server.ask(*request, **options)
        self.waits[kind].append(time.perf_counter() - began)
        return answer


def wait_for_marks(server: Server, teams: int, marked_at: dict[str, float]) -> list[dict[str, Any]]:
    """Wait until so many teams have nothing more to wait for, and note when each got there."""
    while True:
        marks = server.marks()
        for each in marks:
            if each["status"] not in ("open", "marking"):
                marked_at.setdefault(each["name"], time.time())
        if len(marked_at) >= teams:
            return marks
        time.sleep(PAGE_SECONDS)


def main(folder: Path, teams: int, hands: int | None) -> bool:
    database, copy, began = folder / "arena.db", folder / "copy.db", cpu_seconds()
    marked_at: dict[str, float] = {}
    with closing(Server(database)) as server, ThreadPoolExecutor(teams + 1) as threads:
        rush = Rush(server, teams, hands)
        try:
            uploads = threads.map(rush.take_part, range(teams))
            teacher = threads.submit(rush.watch, "The marks page", "", lambda _: False)
            time.sleep(rush.deadline - time.time())
            while len(rush.waits["An upload"]) < teams and time.time() < rush.deadline + 60:
                time.sleep(0.1)
            subprocess.run([ARENA, "copy", database, copy], check=True, capture_output=True)
            wait_for_marks(server, max(teams // 3, 1), marked_at)
            unmarked = teams - len(marked_at)
            server.kill_and_restart()
            marks = wait_for_marks(server, teams, marked_at)
        finally:
            rush.is_over.set()
        teacher.result()
        counted = set(uploads) & {each["submission"] for each in marks if each["final"]}
    cpu, own, load = cpu_seconds() - began, time.process_time(), os.getloadavg()[1]

    print_header("Request", "Count", "Median ms", "95% ms", "99% ms", "Most ms")
    for kind, waits in rush.waits.items():
        percentiles = 1000 * np.percentile(waits, [50, 95, 99, 100])
        print_row(kind, f"{len(waits):,}", *(f"{each:,.0f}" for each in percentiles))
    delays = [moment - rush.deadline for moment in marked_at.values()]
    finals = [mark for each in marks for mark in each["final"]]
    verdicts, played = Counter(x["verdict"] for x in finals), sum(x["hands"] for x in finals)
    in_time = sum(moment <= rush.deadline for moment in rush.sent_at)
    print(f"\n{in_time} uploads were sent in time, and {len(counted)} counted.")
    print(f"{unmarked} teams had no marks yet at the kill.")
    print(f"After the deadline, marks took {np.median(delays):.0f} s, at most {max(delays):.0f} s.")
    print(f"The verdicts are {dict(verdicts)}, from {played:,} hands.")
    print(f"CPU: {cpu - own:.0f} s, and {own:.0f} s for visitors. Load: {load:.1f}.", flush=True)

    with closing(Server(copy, server.organiser)) as unbroken:
        again = wait_for_marks(unbroken, teams, {})
    same = sum(first == second for first, second in zip(marks, again, strict=True))
    print(f"Without the kill, {same} of {teams} teams' marks are the same in every figure.")
    are_quick = all(np.percentile(x, 95) < PAGE_TARGET for x in rush.waits.values())
    is_whole = len(counted) == same == teams and unmarked > 0
    return is_whole and max(delays) < MARKS_TARGET and are_quick


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=TEAMS)
    parser.add_argument("--hands", type=int, help="The most for a mark, if not the usual.")
    with TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch), **vars(parser.parse_args())))
