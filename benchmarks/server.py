"""Readers of a busy server: `python -m benchmarks.server [DATABASE] [--seconds N]` (Linux).

Without a database, it first plays 1,000,000 hands as `benchmarks.scale` does. One that is given is
copied, and must have those hands as its tournament 1. Exit 1 means that the target was missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import chain
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np

from arena.games.actions import BETTING_MOVES
from arena.games.cards import RANKS
from arena.games.game import FLOP_STREETS
from arena.games.spot_words import HOLDINGS
from benchmarks.footprint import BOTS
from benchmarks.running import ARENA, print_header, print_row
from benchmarks.scale import HANDS, PAGES, million_hands

READERS = 50
TARGET = 0.3  # seconds, for the 95th percentile of each leaderboard route
STORED = 1  # the tournament with the million hands
SEARCH = "Hand search, API and page"
VARIED = 50_000  # searches, so many that hardly any is asked twice


class Answer(NamedTuple):
    kind: str
    seconds: float
    failed: bool


def paths_by_kind(running: int) -> dict[str, list[str]]:
    both = [f"/tournaments/{number}" for number in (STORED, running)]
    searches = [f"/tournaments/{STORED}/hands?{urlencode(filters)}" for filters in PAGES]
    hands = [f"/hands/{number}" for number in Random(1).sample(range(1, HANDS), 100)]
    return {
        "Leaderboard, API": [f"/api{each}/leaderboard" for each in both],
        "Leaderboard, page": [*both, "/"],
        SEARCH: [*searches, *(f"/api{each}" for each in searches)],
        "A hand, its frames and its page": [
            path for each in hands for path in (f"/api{each}", f"/api{each}/frames", each)
        ],
        "Statistics and charts": [
            *(f"/api{each}/stats" for each in both),
            *(f"/sections{each}/{name}" for each in both for name in ("crosstable", "winnings")),
        ],
        "Lists, progress and bots": [
            *(f"/api{each}" for each in both),
            *("/api/season", "/api/tournaments", "/api/bots", "/api/bots/equity/versions"),
            *("/bots", "/bots/equity"),
        ],
    }


def varied_searches(count: int) -> list[str]:
    """Make searches that all differ, as if people filled in a few fields of the form."""
    rng, searches = Random(1), dict[str, None]()
    while len(searches) < count:
        first, second = rng.sample(BOTS, 2)
        high, low = sorted(rng.sample(RANKS, 2), key=RANKS.index, reverse=True)
        street = rng.choice(list(FLOP_STREETS))
        held = HOLDINGS[1:5] if street == "preflop" else HOLDINGS[5:]
        fields = [
            {"opponent": second},
            {"position": rng.choice(["BTN", "BB"])},
            {"cards": rng.choice([f"{high}{low}s", f"{high}{low}", f"{low}{low}+"])},
            {"street": street},
            {rng.choice(["showdown", "all_in"]): rng.random() < 0.5},
            {rng.choice(["min_pot", "max_pot"]): rng.randint(2, 200)},
            rng.choice([{"min_result": rng.randint(1, 100)}, {"max_result": -rng.randint(1, 100)}]),
            {"street": street, "action": rng.choice(BETTING_MOVES), "holding": rng.choice(held)},
        ]
        filters = dict(ChainMap(*rng.sample(fields, rng.randint(1, 3))))
        filters |= {"bot": first} if rng.random() < 0.7 else {}
        filters |= {"sort": rng.choice(["id", "pot", "result"]), "reverse": rng.random() < 0.3}
        filters |= {"page": rng.choice([1, 1, 1, 2, 3])}
        searches[f"/tournaments/{STORED}/hands?{urlencode(filters)}"] = None
    return [rng.choice(["", "/api"]) + each for each in searches]


class Client:
    """The standard library's, since it leaves most of the machine to the server."""

    def __init__(self, port: int, token: str | None = None) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

    def call(self, path: str, body: object = None) -> Any:
        with closing(self._connection):
            method, sent = ("POST", json.dumps(body)) if body else ("GET", None)
            self._connection.request(method, path, sent, self._headers)
            return json.load(self._connection.getresponse())

    def timed(self, kind: str, path: str) -> Answer:
        began = time.perf_counter()
        try:
            self._connection.request("GET", path, headers=self._headers)
            (response := self._connection.getresponse()).read()
            failed = response.status != 200
        except (HTTPException, OSError):
            self._connection.close()
            failed = True
        return Answer(kind, time.perf_counter() - began, failed)

    def read_on(self, paths: dict[str, list[str]], rng: Random, seconds: float) -> list[Answer]:
        """Every kind is as likely as any other, and there is no pause between requests."""
        answers, end = [], time.perf_counter() + seconds
        while time.perf_counter() < end:
            kind = rng.choice(list(paths))
            answers.append(self.timed(kind, rng.choice(paths[kind])))
        return answers


@contextmanager
def serving(database: Path) -> Iterator[tuple[int, str]]:
    """Its port, and the organiser's token."""
    command = [ARENA, "serve", "--port=0", "--new-token", f"--db={database}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(process.stdout.readline() for _ in range(3))
            yield int(re.search(r":(\d+) ", said)[1]), re.search(r"organiser-\w+", said)[0]
        finally:
            process.terminate()


def crowd(port: int, team: str, paths: dict[str, list[str]], seconds: float) -> list[Answer]:
    """Half of the readers send a team's token, which is looked up each time."""

    def read(reader: int) -> list[Answer]:
        return Client(port, team if reader % 2 else None).read_on(paths, Random(reader), seconds)

    with ThreadPoolExecutor(READERS) as readers:
        return list(chain.from_iterable(readers.map(read, range(READERS))))


def print_first_readers(visitor: Client) -> bool:
    """Time the first request for the million hands' figures, and say whether each was answered."""
    print_header("The first reader after a start", "Seconds")
    answers = [
        visitor.timed(kind, f"/api/tournaments/{STORED}/{name}")
        for kind, name in (("Leaderboard", "leaderboard"), ("Statistics", "stats"))
    ]
    for answer in answers:
        print_row(answer.kind, f"{answer.seconds:.2f}")
    return not any(answer.failed for answer in answers)


def print_times(kinds: Iterable[str], answers: list[Answer]) -> bool:
    """Print each kind's times, and say whether they meet the target."""
    by_kind, is_met = defaultdict(list), True
    for answer in answers:
        by_kind[answer.kind].append(answer)
    print_header("Route", "Requests", "Errors", "Median ms", "95% ms")
    for kind in filter(by_kind.get, kinds):
        median, slow = np.percentile([each.seconds for each in by_kind[kind]], [50, 95])
        errors = sum(each.failed for each in by_kind[kind])
        times = (f"{1000 * seconds:,.0f}" for seconds in (median, slow))
        print_row(kind, f"{len(by_kind[kind]):,}", errors, *times)
        is_met &= not errors and (slow < TARGET or not kind.startswith("Leaderboard"))
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", nargs="?")
    parser.add_argument("--seconds", type=float, default=60, help="for each of the three mixes")
    chosen = parser.parse_args()
    with TemporaryDirectory() as folder:
        million_hands(database := Path(folder, "arena.db"), chosen.database)
        load = os.getloadavg()[0]
        with serving(database) as (port, token):
            organiser, visitor = Client(port, token), Client(port)
            team = organiser.call("/api/teams", {"name": "Readers"})["token"]
            endless = {"bots": BOTS, "settings": {"hands": HANDS}}
            running = organiser.call("/api/tournaments", endless)["id"]
            paths, progress = paths_by_kind(running), f"/api/tournaments/{running}"
            is_met = print_first_readers(visitor)
            for kind, some in paths.items():  # so that no figure is counted during the timing
                for path in some:
                    visitor.timed(kind, path)

            # In a mix most readers end up waiting for a search, so leaderboards get a rush too.
            rush = {kind: some for kind, some in paths.items() if kind.startswith("Leaderboard")}
            varied = paths | {SEARCH: varied_searches(VARIED)}
            for title, asked in (("Anything", paths), ("Varied", varied), ("Leaderboards", rush)):
                print(f"\n{title}:")
                before = organiser.call(progress)["hands"]
                is_met &= print_times(asked, crowd(port, team, asked, chosen.seconds))
                is_met &= (played := organiser.call(progress)["hands"] - before) > 0
                print(f"\nMeanwhile the server played {played:,} hands.")
    print(f"The machine's load before it started was {load:.1f}.")
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
