"""The hands that one coordinator can store: `python -m benchmarks.storing` (needs PostgreSQL).

Matches are played once and stored over and over, so no time goes to the bots. PostgreSQL is a new
server on loopback, with its default settings. The two databases take turns, so that a busy spell
does not fall on one of them.
"""

import pickle
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from arena.tournaments.starting import prepared
from benchmarks.running import print_header, print_row
from storage.database import Database
from storage.matches import save_match
from tests.support.postgres import running_postgres

HANDS, TURNS = 300_000, 10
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


def store(database: Database, sent: bytes, turn: int) -> np.ndarray:
    """Take one turn, and return the hands stored and what the three clocks show for them."""
    server = None
    if database.location.startswith("postgresql"):
        with database.browsing() as browser:
            server = psutil.Process(browser.fetch("SELECT pg_backend_pid()")[0][0])
    stored, began = 0, clocks(server)
    while stored < HANDS // TURNS:
        match = pickle.loads(sent)
        stored += len(match.hands)
        key = match.key._replace(first_deal=turn * HANDS + stored)
        save_match(database, 1, match._replace(key=key))
    return np.array([stored, *(clocks(server) - began)])


def clocks(server: psutil.Process | None) -> np.ndarray:
    """Read the wall clock, the coordinator's CPU time, and that with its server process's."""
    own, servers = time.process_time(), sum(server.cpu_times()[:2]) if server else 0
    return np.array([time.perf_counter(), own, own + servers])


def main() -> None:
    print_header("Hands stored a second", "Seats", "Clock", "Coordinator's CPU", "With server's")
    with TemporaryDirectory() as folder, running_postgres() as server:
        for seats in TABLES:
            places = [str(Path(folder, f"{seats}.db")), server.new_database()]
            sent, _ = [first_match(db, seats) for db in places]
            with closing(Database(places[0])) as file, closing(Database(places[1])) as served:
                turns = [[store(x, sent, turn) for x in (file, served)] for turn in range(TURNS)]
            totals = np.sum(turns, axis=0)
            sqlite, postgres = totals[:, :1] / totals[:, 1:]
            print_row("SQLite", seats, *(f"{x:,.0f}" for x in sqlite))
            print_row("PostgreSQL", seats, *(f"{x:,.0f}" for x in postgres))
            print_row("PostgreSQL over SQLite", seats, *(f"{x:.2f}" for x in postgres / sqlite))


if __name__ == "__main__":
    main()
