"""Answers from 1,000,000 hands: `python -m benchmarks.scale [DATABASE]` (Linux).

Without a database, it first plays those hands among the four bundled bots. One that is given is
copied, and must have such hands as its tournament 1.
"""

import os
import shlex
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat

from arena.hands.search.finding import find_hands
from benchmarks.footprint import BOTS
from benchmarks.running import ARENA, print_header, print_row

HANDS = 1_000_000
RUNS = 3  # each figure is their median

PAGES = (
    {},
    {"bot": "equity", "position": "BTN", "cards": "TT+,AKs", "street": "river"},
    {"bot": "equity", "opponent": "caller", "page": 50},
    {"sort": "pot"},
    {"bot": "equity", "sort": "result", "reverse": True},
    {"cards": "72o", "sort": "result"},
    {"bot": "equity", "cards": "AA", "max_result": -100},
    {"bot": "equity", "street": "river", "action": "call", "facing": "bet", "holding": "no-pair"},
    {"min_result": 0.01, "max_result": 0.02},  # nothing matches, so every seat is read
)


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes for one run of `arena`."""
    command = [ARENA, *map(str, arguments)]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {shlex.join(command)}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def figures(*arguments: object, before_each: Callable[[], object] = list) -> tuple[str, int]:
    runs = []
    for _ in range(RUNS):
        before_each()
        runs.append(measure(*arguments))
    seconds, megabytes = map(median, zip(*runs, strict=True))
    return f"{seconds:.2f}", round(megabytes)


def million_hands(database: Path, given: str | None) -> None:
    """Fill a new database, and leave it as this release's `arena tournament` would."""
    if not given:
        measure("tournament", *BOTS, "--hands", -(-HANDS // 6), "--seed=1", f"--db={database}")
        return
    source = sqlite3.connect(f"{Path(given).resolve().as_uri()}?mode=ro", uri=True)
    with closing(source), closing(sqlite3.connect(database)) as copy:
        source.backup(copy)
    # No match is left to play, but what another release kept is counted again.
    measure("tournament", "--resume", "--tournament=1", f"--db={database}")


def forget_stats(database: Path) -> None:
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("DELETE FROM kept_stats")


def flags_of(options: dict[str, object]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


def main() -> None:
    with TemporaryDirectory() as folder:
        database, report = Path(folder, "arena.db"), Path(folder, "report.html")
        million_hands(database, next(iter(sys.argv[1:]), None))
        db = f"--db={database}"

        print_header("Command", "Seconds", "Peak MB")
        pages = [["hands", *flags_of(options)] for options in PAGES]
        for command in (*pages, ["stats"]):
            print_row(f"`arena {' '.join(command)}`", *figures(*command, db))
        afresh = figures("stats", db, before_each=partial(forget_stats, database))
        print_row("`arena stats`, with none kept", *afresh)
        cost = figures("report", "--out", report, db)
        print_row(f"`arena report` ({report.stat().st_size / 1e6:.1f} MB)", *cost)

        # These come last, since a command's peak memory starts from that of its parent.
        print_header("Query alone", "Seconds")
        for command, options in zip(pages, PAGES, strict=True):
            query = partial(find_hands, db=database, limit=20, **options)
            seconds = median(repeat(query, number=1, repeat=RUNS))
            print_row(f"`arena {' '.join(command)}`", f"{seconds:.3f}")


if __name__ == "__main__":
    main()
