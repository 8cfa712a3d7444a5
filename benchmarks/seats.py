"""What isolation costs other people's bots: `python -m benchmarks.seats [PART]` (Linux).

Everything runs on one core. Times are the CPU time of every process, as the kernel's task clock
counts it, since `getrusage` misses those that end with their sandbox.
"""

import argparse
import ctypes
import os
import platform
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import psutil

from arena import MatchInfo
from arena.engine.seats.isolation import Isolation
from arena.games.rules import Rules
from arena.plugins.finding import find_bot
from arena.plugins.versions import with_version
from benchmarks.running import ARENA, print_header, print_row, tournament

TARGETS = {"process": 2, "sandbox": 2.5}  # times as long as `--isolation none`
STARTS = 10
SECONDS_BETWEEN_SAMPLES = 1
PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}  # the system call's number

# What is added to the starter bot, by the library that it needs.
ADDITIONS = {
    "The starter bot": ("arena", ""),
    "With scikit-learn": ("sklearn", "import sklearn.ensemble"),
    "With PyTorch": ("torch", "import torch"),
    "With a PyTorch layer, called once": (
        "torch",
        "import torch\ntorch.nn.Linear(8, 3)(torch.ones(8))",
    ),
    "With Keras": ("keras", "import keras"),
    "With a Keras layer, called once": (
        "keras",
        "import keras\nkeras.layers.Dense(3)(keras.ops.ones((1, 8)))",
    ),
}


@cache
def _task_clock() -> int:
    """Open a counter that every process started from now on adds to. See perf_event_open(2)."""
    software, task_clock, inherit, exclude_kernel, size = 1, 1, 0b10, 0b100000, 64
    flags = inherit | exclude_kernel  # which needs fewer rights, and this clock ignores
    event = struct.pack("IIQ24xQ16x", software, size, task_clock, flags)
    counter = ctypes.CDLL(None).syscall(PERF_EVENT_OPEN[platform.machine()], event, 0, -1, -1, 0)
    if counter < 0:
        sys.exit("This needs the kernel's counters: sudo sysctl kernel.perf_event_paranoid=2")
    return counter


def cpu_seconds() -> float:
    return int.from_bytes(os.read(_task_clock(), 8), sys.byteorder) / 1e9


def megabytes_in_use() -> float:
    """Add up all of our descendants' memory, counting a shared page once (PSS)."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def starter_bots(folder: Path, additions: list[str]) -> list[Path]:
    """Write the bot that `arena new` writes, once with each addition."""
    subprocess.run([ARENA, "new", "bot0.py"], cwd=folder, check=True, capture_output=True)
    source = (folder / "bot0.py").read_text()
    bots = [folder / f"bot{number}.py" for number in range(len(additions))]
    for bot, addition in zip(bots, additions, strict=True):
        bot.write_text(f"{source}\n{addition}\n")
    return bots


def field_of(folder: Path, bots: int) -> Path:
    (field := folder / f"field_of_{bots}").mkdir()
    starter_bots(field, [f"# {number}, so that none is a copy" for number in range(bots)])
    return field


def milliseconds_to_start(bot: Path, level: str) -> float:
    """Time a seat from its opening to its end, leaving out the first, which starts a server."""
    spec, times = with_version(find_bot(str(bot))), []
    for _ in range(1 + STARTS):
        began = cpu_seconds()
        with closing(Isolation(level).seat_for(spec)) as seat:
            seat.open(seed=1)
            seat.start(MatchInfo(Rules("holdem", 2, 1000, 5, 10, 0), seat=0, hands=1))
        times.append(1000 * (cpu_seconds() - began))
    return sum(times[1:]) / STARTS


def time_starts(folder: Path) -> None:
    rows = {title: code for title, (library, code) in ADDITIONS.items() if find_spec(library)}
    print_header("Milliseconds a seat", "Process", "Sandbox")
    for title, bot in zip(rows, starter_bots(folder, list(rows.values())), strict=True):
        print_row(title, *(f"{milliseconds_to_start(bot, level):,.0f}" for level in TARGETS))


def compare_isolation(folder: Path, bots: int = 8, hands: int = 1000) -> None:
    options = (field_of(folder, bots), "--hands", hands, "--workers", 1, "--isolation")
    tournament(*options, "none", "--hands", 2)  # so that no run pays for compiling
    print_header(f"{bots} bots, {hands:,} hands a table", "Seconds", "Over `none`", "Target")
    seconds = {}
    for level in ("none", *TARGETS):
        began = cpu_seconds()
        standings = tournament(*options, level).leaderboard["standings"]
        seconds[level] = cpu_seconds() - began
        assert not any(row["faults"] for row in standings), standings
        ratio, target = seconds[level] / seconds["none"], TARGETS.get(level)
        print_row(
            f"`{level}`", f"{seconds[level]:.1f}", f"{ratio:.2f}×", f"{target}×" if target else ""
        )


def play_a_class(folder: Path, bots: int = 60, hands: int = 200) -> None:
    print_header(f"Sandboxes, {hands:,} hands a table", "Hands", "Faults", "Minutes", "Peak MB")
    for count in (max(bots // 10, 2), bots):
        options = (field_of(folder, count), "--hands", hands, "--workers=1", "--isolation=sandbox")
        peak, began = 0.0, cpu_seconds() - process_time()  # sampling is no part of the work
        with ThreadPoolExecutor(1) as thread:
            playing = thread.submit(tournament, *options)
            while not wait([playing], SECONDS_BETWEEN_SAMPLES).done:
                peak = max(peak, megabytes_in_use())
        minutes, board = (cpu_seconds() - process_time() - began) / 60, playing.result().leaderboard
        faults = sum(row["faults"] for row in board["standings"])
        print_row(f"{count} bots", f"{board['hands']:,}", faults, f"{minutes:.1f}", f"{peak:,.0f}")


def main() -> None:
    parts = {"levels": compare_isolation, "class": play_a_class, "starts": time_starts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("size", nargs="*", type=int, help="other numbers of bots and of hands")
    chosen = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for name in [chosen.part] if chosen.part else parts:
        with TemporaryDirectory() as folder:
            parts[name](Path(folder), *chosen.size)


if __name__ == "__main__":
    main()
