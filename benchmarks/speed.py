"""Speed on one core: `python -m benchmarks.speed [engines] [hosting] [odds] [--rounds N]`.

It needs Linux. Times are CPU seconds, so other work does not count, though it slows the core.
"""

import argparse
import ctypes
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import IO

from pypokerengine.utils import card_utils

from arena import odds
from benchmarks.peers import PEERS, stock
from benchmarks.running import ARENA, print_header, print_row

WORK = [("random", 2), ("random", 6), ("caller", 2), ("caller", 6)]
STOCK = "Stock `start_poker`"
NATIVE = {"random": "random", "caller": "caller"}
STOCK_PLAYERS = Path(__file__).parent / "players" / "stock.py"
PR_SET_CHILD_SUBREAPER = 36  # from Linux's prctl.h

Measure = Callable[[str, int], float]


def peer(play: Callable[[str, int, int], None], policy: str, seats: int) -> float:
    """Imports are left out of a peer's time, though not out of ours."""
    play(policy, seats, 1)
    # Every ratio hangs on the stock figure, so that gets a longer run.
    hands = 12_000 // seats**2 * {"open_spiel": 10, "dealer": 10, "stock": 2}.get(play.__name__, 1)
    began = time.process_time()
    play(policy, seats, hands)
    return hands / (time.process_time() - began)


def arena(bots: dict[str, str], isolation: str, seat_hands: int, policy: str, seats: int) -> float:
    entrants = [f"bot{seat}={bots[policy]}" for seat in range(seats)]
    options = [f"--seats={seats}", f"--hands={seat_hands // seats}", f"--isolation={isolation}"]
    command = [ARENA, "tournament", *entrants, *options, "--workers=1", "--seed=1", "--json"]
    with TemporaryDirectory() as folder, Path(folder, "board").open("w+") as board:
        seconds = cpu_seconds([*command, f"--db={folder}/arena.db"], board)
        board.seek(0)
        leaderboard = json.load(board)
    if any(row["faults"] for row in leaderboard["standings"]):
        sys.exit(f"A bot had faults in: {' '.join(command)}")
    return leaderboard["hands"] / seconds


def cpu_seconds(command: list[str], output: IO[str]) -> float:
    """Run a command, and add up its processes' time, even that of those that outlive a parent."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    seconds = 0.0
    process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
    with process, suppress(ChildProcessError):
        while True:
            _, _, usage = os.wait4(-1, 0)
            seconds += usage.ru_utime + usage.ru_stime
    return seconds


def compare(title: str, measures: dict[str, Measure], rounds: int) -> None:
    """Print each measure's median speed, and its ratio to the stock engine's."""
    measures = {STOCK: partial(peer, stock), **measures}
    speeds: dict[str, list[list[float]]] = {name: [[] for _ in WORK] for name in measures}
    for _ in range(rounds):  # interleaved, so that a busy spell does not fall on one engine
        for column, work in enumerate(WORK):
            for name, measure in measures.items():
                speeds[name][column].append(measure(*work))
    print_header(title, *(f"`{policy}`, {seats} seats" for policy, seats in WORK))
    for name, columns in speeds.items():
        pairs = zip(map(median, columns), map(median, speeds[STOCK]), strict=True)
        print_row(name, *(f"{ours:,.0f} ({ours / base:.1f}×)" for ours, base in pairs))


def engines(rounds: int) -> None:
    measures: dict[str, Measure] = {name: partial(peer, play) for name, play in PEERS.items()}
    measures["Arena, the whole command"] = partial(arena, NATIVE, "auto", 400_000)
    compare("Hands a second", measures, rounds)


def hosting(rounds: int) -> None:
    hosted = {"random": f"{STOCK_PLAYERS}:RandomPlayer", "caller": f"{STOCK_PLAYERS}:CallingPlayer"}
    listening = {policy: bot.removesuffix("Player") + "Listener" for policy, bot in hosted.items()}
    measures: dict[str, Measure] = {
        "`BasePokerPlayer`s": partial(arena, hosted, "none", 100_000),
        "The same, taking every message": partial(arena, listening, "none", 40_000),
        "The first, in child processes": partial(arena, hosted, "process", 30_000),
        "Native bots in child processes": partial(arena, NATIVE, "process", 60_000),
        "The same, in sandboxes": partial(arena, NATIVE, "sandbox", 60_000),
    }
    compare("Hands a second, the whole command", measures, rounds)


def samples_a_second(estimate: Callable[..., float], board: list[str], calls: int) -> float:
    cards = card_utils.gen_cards(["SA", "HQ"]), card_utils.gen_cards(board)
    estimate(1000, 2, *cards)
    return (
        1000
        * calls
        / timeit(lambda: estimate(1000, 2, *cards), timer=time.process_time, number=calls)
    )


def win_rates() -> None:
    print_header("Win-rate samples a second, 1,000 a call", "Stock", "`arena.odds`")
    for street, board in (("Before the flop", []), ("On the flop", ["D5", "H9", "SK"])):
        base = samples_a_second(card_utils.estimate_hole_card_win_rate, board, calls=20)
        ours = samples_a_second(odds.estimate_hole_card_win_rate, board, calls=10_000)
        print_row(street, f"{base:,.0f}", f"{ours:,.0f} ({ours / base:.0f}×)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["engines", "hosting", "odds"])
    parser.add_argument("--rounds", type=int, default=3)
    chosen = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    arena(NATIVE, "process", 4, "random", 2)  # so that no round pays for compiling
    parts = {
        "engines": partial(engines, chosen.rounds),
        "hosting": partial(hosting, chosen.rounds),
        "odds": win_rates,
    }
    for name in chosen.parts:
        parts[name]()


if __name__ == "__main__":
    main()
