"""What a newcomer's first `arena tournament` does: `python -m benchmarks.bare [cold | SEED...]`.

`cold` times one run with no kernel compiled. The seeds, 1 to 10 by default, check whom it names.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from arena import read_leaderboard
from benchmarks.running import ARENA, print_header, print_row, with_margin

BEST = "deepstack"
MOST_SECONDS, LEAST_SHARE_OF_SEEDS = 120, 0.8
COLUMNS, LINES = 80, 24


def play(seed: str, folder: str, **environment: str) -> tuple[float, list[str]]:
    """Play in a folder. Returns the seconds, and what a terminal would be left showing."""
    began = time.perf_counter()
    run = subprocess.run(
        [ARENA, "tournament", "--seed", seed],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    notes = [line for line in run.stderr.splitlines() if not line[:1].isdigit() or "seed" in line]
    return time.perf_counter() - began, notes + run.stdout.splitlines()


def cold() -> list[str]:
    """Time a first run, and list what is wrong with it."""
    with TemporaryDirectory() as folder:
        seconds, lines = play("1", folder, NUMBA_CACHE_DIR=folder)
    print(*lines, sep="\n")
    print_header("First run", "Seconds", "Lines")
    print_row("`arena tournament`", f"{seconds:.0f}", len(lines))
    checks = {
        f"It took over {MOST_SECONDS} seconds.": seconds > MOST_SECONDS,
        "It warned.": any("warning" in line.lower() for line in lines),
        "It overran the screen.": len(lines) > LINES or max(map(len, lines)) > COLUMNS,
    }
    return [miss for miss, is_missed in checks.items() if is_missed]


def named(seeds: list[str]) -> list[str]:
    """Show whom each seed names, and say if that is too seldom the best bot."""
    print_header("Seed", "Best head to head", "Sure", f"`{BEST}`'s least lead, bb/100", "Seconds")
    right = 0
    for seed in seeds:
        with TemporaryDirectory() as folder:
            seconds, _ = play(seed, folder)
            board = read_leaderboard(Path(folder, "arena.db"), rank_by="adjusted")
        best = board.head_to_head
        rival, least = min(board.crosstable[BEST].items(), key=lambda cell: cell[1].lead)
        lead = f"{with_margin(vars(least))} over `{rival}`"
        print_row(seed, f"`{best.bot}`", f"{best.sure:.0%}", lead, f"{seconds:.0f}")
        right += best.bot == BEST
    print(f"\n{BEST} is named on {right} of {len(seeds)} seeds.")
    return ["That is too few."] * (right < LEAST_SHARE_OF_SEEDS * len(seeds))


def main() -> None:
    asked = sys.argv[1:] or ["cold", *map(str, range(1, 11))]
    seeds = [each for each in asked if each != "cold"]
    misses = (cold() if "cold" in asked else []) + (named(seeds) if seeds else [])
    sys.exit(" ".join(misses) or None)


if __name__ == "__main__":
    main()
