"""What `act_many` gains a Keras bot, whole commands on one core: `python -m benchmarks.batches`."""

import argparse
import os
import resource
from pathlib import Path

from benchmarks.running import print_header, print_row, tournament

NET = Path(__file__).with_name("players") / "net.py"
CALLS = {"`model(x)`": "false", "`model.predict_on_batch(x)`": "true"}


def measure(bot: str, hands: int) -> tuple[float, float]:
    """Play against `caller`, and return the seconds of CPU and the bot's bb/100."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = tournament(f"net={NET}:{bot}", "caller", "--hands", hands, "--workers=1")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    (row,) = (each for each in run.leaderboard["standings"] if each["bot"] == "net")
    assert not row["faults"], row
    return sum(after[:2]) - sum(before[:2]), row["bb_per_100"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=20_000)
    hands = parser.parse_args().hands
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print_header(f"{hands:,} hands", "`act`, s", "`act_many`, s", "Times faster", "bb/100 of each")
    for call, compiled in CALLS.items():
        batched, its_rate = measure(f"InBatches,compiled={compiled}", hands)
        single, rate = measure(f"OneAtATime,compiled={compiled}", hands)
        seconds = f"{single:.1f}", f"{batched:.1f}"
        print_row(call, *seconds, f"{single / batched:.1f}×", f"{rate:+.1f}, {its_rate:+.1f}")


if __name__ == "__main__":
    main()
