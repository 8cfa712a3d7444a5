"""What isolation costs other people's bots: `python -m benchmarks.seats` (Linux).

Every bot is the one that `arena new` writes, and everything runs on one core.
"""

import argparse
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.running import ARENA, print_header, print_row, tournament

TARGETS = {"process": 2, "sandbox": 2.5}  # times as long as `--isolation none`
SECONDS_BETWEEN_SAMPLES = 1


def starter_bots(folder: Path, count: int) -> Path:
    subprocess.run([ARENA, "new", "starter.py"], cwd=folder, check=True, capture_output=True)
    source = (folder / "starter.py").read_text()
    (field := folder / f"field_of_{count}").mkdir()
    for number in range(count):  # no two alike, so that none is taken for a copy
        (field / f"bot{number}.py").write_text(f"{source}\n# Number {number}\n")
    (folder / "starter.py").unlink()
    return field


def megabytes_in_use() -> float:
    """Add up all of our descendants' memory, counting a shared page once (PSS)."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def compare_isolation(field: Path, bots: int, hands: int) -> None:
    options = (field, "--hands", hands, "--workers", 1, "--isolation")
    tournament(*options, "none", "--hands", 2)  # so that no run pays for compiling
    unisolated = tournament(*options, "none").seconds
    print_header(f"{bots} bots, {hands:,} hands a table", "Seconds", "Over `none`", "Target")
    print_row("`none`", f"{unisolated:.1f}", "", "")
    for level, target in TARGETS.items():
        seconds = tournament(*options, level).seconds
        print_row(f"`{level}`", f"{seconds:.1f}", f"{seconds / unisolated:.2f}×", f"{target}×")


def play_a_class(field: Path, bots: int, hands: int) -> None:
    options = (field, "--hands", hands, "--workers", 1, "--isolation", "sandbox")
    peak = 0.0
    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(tournament, *options)
        while not wait([playing], SECONDS_BETWEEN_SAMPLES).done:
            peak = max(peak, megabytes_in_use())
    run = playing.result()
    print_header(f"{bots} bots in sandboxes, {hands:,} hands a table", "Measured", "Target")
    print_row("Hands", f"{run.leaderboard['hands']:,}", "")
    print_row("Minutes", f"{run.seconds / 60:.1f}", 10)
    print_row("Peak memory, MB", f"{peak:,.0f}", "1,024")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = {"nargs": 2, "type": int, "metavar": ("BOTS", "HANDS")}
    parser.add_argument(
        "--small", default=(8, 1000), help="the field to compare levels on", **sizes
    )
    parser.add_argument("--large", default=(60, 200), help="the field to put in sandboxes", **sizes)
    chosen = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for measure, (bots, hands) in ((compare_isolation, chosen.small), (play_a_class, chosen.large)):
        with TemporaryDirectory() as folder:
            measure(starter_bots(Path(folder), bots), bots, hands)


if __name__ == "__main__":
    main()
