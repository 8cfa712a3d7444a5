"""What `--in-flight` gains a bot that mostly waits, on one core: `python -m benchmarks.waiting`."""

import argparse
import os
from pathlib import Path

from benchmarks.running import print_header, print_row, tournament

SLEEPER = Path(__file__).with_name("players") / "sleeper.py"
IN_FLIGHT = (1, 16, 64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=1280)
    hands = parser.parse_args().hands
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print_header(f"`--in-flight`, {hands:,} hands", "Seconds", "Times faster")
    alone = None
    for matches in IN_FLIGHT:
        run = tournament(SLEEPER, "caller", f"--hands={hands}", f"--in-flight={matches}")
        alone = alone or run
        assert run.leaderboard["standings"] == alone.leaderboard["standings"]
        print_row(matches, f"{run.seconds:.1f}", f"{alone.seconds / run.seconds:.1f}×")


if __name__ == "__main__":
    main()
