"""Disk and waiting times: `python -m benchmarks.footprint` (Linux)."""

import subprocess
import time
from itertools import combinations
from statistics import median

from benchmarks.running import ARENA, print_header, print_row, tournament

BOTS = ("random", "bluffer", "caller", "equity")


def seconds_for_help() -> float:
    began = time.perf_counter()
    subprocess.run([ARENA, "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    print_header("Heads-up pairing", "Bytes a hand")
    for pair in (*combinations(BOTS, 2), ("bluffer", "bluffer")):
        run = tournament(*pair, "--hands", 50_000)
        print_row(" and ".join(pair), round(run.database_bytes / run.leaderboard["hands"]))

    print_header("Command", "Seconds")
    print_row("`arena --help`", f"{median(seconds_for_help() for _ in range(9)):.2f}")


if __name__ == "__main__":
    main()
