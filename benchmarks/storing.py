"""The hands that one coordinator can store: `python -m benchmarks.storing` (needs PostgreSQL).

Matches are played once and stored over and over, so no time goes to the bots. PostgreSQL is a new
server on loopback, with its default settings. The two databases take turns, so that a busy spell
does not fall on one of them.

A coordinator stores together all the matches that are waiting. That is one at a time while it keeps
up with its workers, and two for each worker once it cannot.
"""

import gc
import pickle
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from arena.tournaments.starting import prepared
from benchmarks.running import print_header, print_row
from storage.database import Database
from storage.matches import save_matches
from tests.support.postgres import running_postgres

HANDS, TURNS = 160_000, 10
WAITING = (1, 8)  # matches. It takes about four workers to keep a coordinator busy
TABLES = {2: ("random", "bluffer"), 6: ("random", "bluffer", "caller") * 2}


def first_match(db: str, seats: int) -> bytes:
    """Start a tournament, and return its first match as a worker would send it."""
    options = {"db": db, "seats": seats, "hands": 6000, "seed": 1, "workers": 1}
    bots = [f"bot{seat}={name}" for seat, name in enumerate(TABLES[seats])]
    with (
        prepared(bots, None, False, options) as (tournament, workers),
        tournament.matches_as_played(workers) as matches,
    ):
        return pickle.dumps(next(matches))


def store(database: Database, sent: bytes, waiting: int, deals: Iterator[int]) -> np.ndarray:
    """Take one turn, and return the hands stored and what the three clocks show for them."""
    server = None
    if database.location.startswith("postgresql"):
        with database.browsing() as browser:
            server = psutil.Process(browser.fetch("SELECT pg_backend_pid()")[0][0])
    stored, began = 0, clocks(server)
    while stored < HANDS // TURNS:
        matches = [pickle.loads(sent) for _ in range(waiting)]
        stored += sum(len(match.hands) for match in matches)
        new = (x._replace(key=x.key._replace(first_deal=next(deals))) for x in matches)
        save_matches(database, 1, *new)
    return np.array([stored, *(clocks(server) - began)])


def clocks(server: psutil.Process | None) -> np.ndarray:
    """Read the wall clock, the coordinator's CPU time, and that with its server process's."""
    own, servers = time.process_time(), sum(server.cpu_times()[:2]) if server else 0
    return np.array([time.perf_counter(), own, own + servers])


def compare(places: list[str], seats: int) -> None:
    sent, _ = [first_match(db, seats) for db in places]
    deals = count(HANDS)  # so that no match is taken for one that is stored
    with closing(Database(places[0])) as file, closing(Database(places[1])) as served:
        turns = [
            [[store(x, sent, waiting, deals) for x in (file, served)] for waiting in WAITING]
            for _ in range(TURNS)
        ]
    for waiting, totals in zip(WAITING, np.sum(turns, axis=0), strict=True):
        sqlite, postgres = totals[:, :1] / totals[:, 1:]
        case = (seats, waiting)
        print_row("SQLite", *case, *(f"{x:,.0f}" for x in sqlite))
        print_row("PostgreSQL", *case, *(f"{x:,.0f}" for x in postgres))
        print_row("PostgreSQL over SQLite", *case, *(f"{x:.2f}" for x in postgres / sqlite))


def main() -> None:
    gc.set_threshold(20_000)  # as the `arena` command does
    by = ("By the clock", "By the coordinator's CPU", "With the server's")
    print_header("Hands stored a second", "Seats", "Matches waiting", *by)
    with TemporaryDirectory() as folder, running_postgres() as server:
        for seats in TABLES:
            compare([str(Path(folder, f"{seats}.db")), server.new_database()], seats)


if __name__ == "__main__":
    main()
