"""The solver, `deepstack` and AIVAT in Leduc: `python -m benchmarks.leduc`."""

import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import pyspiel

from arena import exploit
from arena.engine.luck.terms import unpack_terms
from arena.engine.matches.job import Job, Player
from arena.engine.matches.play import play_match
from arena.engine.seats.isolation import Isolation
from arena.plugins.finding import find_bot
from arena.tournaments.settings import Settings
from benchmarks.running import ARENA, print_header, print_row
from bots.deepstack.leduc.value_net import resolver_with
from bots.deepstack.player import DeepStack
from solvers.cfr import CHECK_EVERY, solve
from solvers.leduc import LEDUC, whole_strategy
from solvers.leduc_situations import exact_values, random_situations
from solvers.values import exploitability
from storage.records import MatchKey

TARGET = 0.001
TREE = LEDUC.whole[0]
FRESH = random_situations(10_000, np.random.default_rng(2))
AIVAT_HANDS = 100_000


def open_spiel_seconds(suit_isomorphism: bool) -> float:
    """Its looks at the exploitability are left out of its time, though not out of ours."""
    game = pyspiel.load_game("leduc_poker", {"suit_isomorphism": suit_isomorphism})
    solver, seconds = pyspiel.CFRPlusSolver(game), 0.0
    while pyspiel.exploitability(game, solver.average_policy()) > TARGET:
        began = time.process_time()
        for _ in range(CHECK_EVERY):
            solver.evaluate_and_update_policy()
        seconds += time.process_time() - began
    return seconds


def our_seconds(method: str) -> float:
    def run() -> None:
        solve(TREE, LEDUC.matchups, np.ones((2, 3)), 10**6, target=TARGET, method=method)

    return median(repeat(run, number=1, repeat=51, timer=time.process_time))


def solver_speed() -> None:
    peers = [open_spiel_seconds(False), open_spiel_seconds(True)]
    print_header(f"To {TARGET}", "Time", "Against OpenSpiel", "With `suit_isomorphism`")
    print_row("OpenSpiel's C++ CFR+", "", *(f"{seconds:.2f} s" for seconds in peers))
    for name, method in (("CFR+", "cfr+"), ("Discounted CFR", "dcfr")):
        ours = our_seconds(method)
        print_row(name, f"{ours * 1000:.1f} ms", *(f"{peer / ours:,.0f}×" for peer in peers))


def re_solvers() -> None:
    truth = exact_values(FRESH)

    def figures(**options: object) -> list[str]:
        error = np.mean((DeepStack(**options).strategy_for("leduc").net(FRESH) - truth) ** 2)
        bot = ",".join(["deepstack", *(f"{name}={value}" for name, value in options.items())])
        return [f"{error:.3f}", f"{exploit(bot, game='leduc').exploitability:.4f}"]

    print_header("`deepstack`", "Test MSE, chips²", "Exploitability, chips a hand")
    print_row("As shipped", *figures())
    print_row("`gadget=false`", *figures(gadget=False))
    print_row("`preset=classic`", *figures(preset="classic"))
    exact = whole_strategy(resolver_with(exact_values).strategy)
    print_row(
        "An exact solver for the net", "", f"{exploitability(TREE, LEDUC.matchups, exact):.4f}"
    )
    with TemporaryDirectory() as folder:
        for seed in (2, 3):
            out, began = Path(folder, f"{seed}.npz"), time.perf_counter()
            options = ["--game=leduc", f"--seed={seed}", f"--out={out}"]
            command = [ARENA, "train", "deepstack", *options]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            seconds = time.perf_counter() - began
            print_row(f"Retrained from seed {seed}, in {seconds:.0f} s", *figures(weights=out))


def aivat() -> None:
    """The first position's hands alone, with the terms at face value: no duplicate, and no fit."""
    rules, cfr = Settings.new({"game": "leduc"}).rules, find_bot("cfr")
    print_header("`cfr` against itself", "Mean, chips", "Standard deviation", "Cut by")
    names = {"Nobody publishes": 0, "The first publishes": 1, "Both publish": 2}
    for name, publishers in names.items():
        players = tuple(Player(seat, cfr, aivat=seat < publishers) for seat in range(2))
        deals = range(0, 2 * AIVAT_HANDS, 2)  # in which seat 0 is first
        seat = play_match(Job(MatchKey(0, 0, 0), rules, players, deals, "1", Isolation())).seats[0]
        won = np.array(seat.won)
        terms = unpack_terms(seat.luck_terms, len(won)).astype(float)
        rows = {"Real winnings": won} if not publishers else {}
        for label, chips in (rows | {name: won - rules.stack * terms[:2].sum(axis=0)}).items():
            mean = f"{chips.mean():.5f} ±{1.96 * chips.std() / len(chips) ** 0.5:.5f}"
            print_row(label, mean, f"{chips.std():.3f}", f"{1 - chips.std() / won.std():.2%}")


if __name__ == "__main__":
    solver_speed()
    aivat()
    re_solvers()
