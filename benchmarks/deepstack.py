"""`deepstack` in hold'em: `python -m benchmarks.deepstack [speed] [net] [heads-up] [six]`."""

import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from arena import MatchInfo, load_weights
from arena.games import GAMES
from arena.games.holdem import STREETS
from arena.games.rules import Rules
from benchmarks.running import print_header, print_row, standing, with_margin
from bots.deepstack import player
from bots.equity import Equity

OPPONENTS = {"equity": 2000, "sixnet": 2000, "qlambda": 1000, "bluffer": 400, "random": 400}
OPPONENTS |= {"caller": 200}
SIX_SEAT_HANDS = 3000
TIMED_HANDS = {"fast": 300, "strong": 100}
TEST_SITUATIONS = 200


def timed(strength: str) -> tuple[dict[str, list[float]], float]:
    """Against `equity`, with nothing remembered at the start."""
    game, rules, rng = GAMES["holdem"], Rules("holdem", 2, 1000, 5, 10, 0), Random(1)
    bots, seconds = [player.DeepStack(strength=strength), Equity()], defaultdict(list)
    bots[0].rng = rng
    bots[0].start_match(MatchInfo(rules, 0, TIMED_HANDS[strength]))
    for deal in range(TIMED_HANDS[strength]):
        seats = (deal % 2, 1 - deal % 2)
        hand = game.start(rules.setup(seats), game.shuffle(rng.getrandbits(256), 2))
        while hand.actor is not None:
            view, began = hand.view(), time.process_time()
            hand.apply(bots[seats[view.position]].act(view))
            if not seats[view.position]:
                seconds[view.street].append(time.process_time() - began)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def speed() -> None:
    print_header("ms a decision", *map(str.title, STREETS), "All", "Slowest", "Peak memory")
    for strength in TIMED_HANDS:
        with ProcessPoolExecutor(1) as fresh:
            seconds, megabytes = fresh.submit(timed, strength).result()
        every = np.concatenate([*seconds.values()])
        figures = [*(np.mean(seconds[street]) for street in STREETS), every.mean(), every.max()]
        print_row(f"`{strength}`", *(f"{1000 * x:,.0f}" for x in figures), f"{megabytes:.0f} MB")


def net() -> None:
    from bots.deepstack.holdem.examples import ExampleJob, is_held_out
    from bots.deepstack.holdem.settings import STRENGTHS, TEACHING
    from bots.deepstack.holdem.value_nets import ValueNets
    from solvers.holdem.buckets import bucketed
    from solvers.holdem.lookahead import LeafValuer
    from solvers.holdem.situations import Watched, solved_gains

    path = Path(player.__file__).with_name("default-holdem.npz")
    nets, errors = ValueNets(load_weights(path, player.DeepStack).arrays), []
    job = ExampleJob(nets.arrays, 0.5, np.random.default_rng(1), 1)
    preflop = job.from_preflop(nets, solves=4)
    while len(errors) < TEST_SITUATIONS:
        flop, buckets = job.random_flop()
        watched = Watched(nets.net("before_turn"), flop, job.rng)
        start = job.mixed(preflop, flop, buckets, 2)
        solved_gains(flop, start, TEACHING[3], LeafValuer(watched, buckets))
        for cards in filter(is_held_out, ((*flop.cards, card) for card in flop.unseen)):
            turn, buckets = bucketed(cards)
            start = job.mixed(watched, turn, buckets, 1)
            truth, ranges = solved_gains(turn, start, STRENGTHS["strong"][4]), start.on(turn)
            wrong_by = abs(nets.net("turn")(buckets, ranges, start.depths) - truth)
            by = (np.average(x, weights=w) for x in (wrong_by, abs(truth)) for w in (ranges, None))
            errors.append([*by])
    means, margins = np.mean(errors, axis=0), 1.96 * np.std(errors, axis=0) / len(errors) ** 0.5
    cells = [f"{mean:.3f} ±{margin:.3f}" for mean, margin in zip(means, margins, strict=True)]
    print_header("Mean absolute error, pots", "Over the ranges", "Over all hands alike")
    print_row("The turn net", *cells[:2])
    print_row("Equity alone", *cells[2:])


def print_winnings(label: str, row: dict[str, Any]) -> None:
    adjusted = with_margin({"ci95": row["adjusted_ci95"]})
    print_row(label, adjusted, with_margin(row), f"{row['hands']:,}")


def heads_up() -> None:
    print_header("Against", "Adjusted for luck, bb/100", "Real, bb/100", "Hands")
    for opponent, hands in OPPONENTS.items():
        row = standing("deepstack", opponent, "--hands", hands, "--aivat")
        print_winnings(f"`{opponent}`", row)


def six() -> None:
    field = [opponent for opponent in OPPONENTS if opponent != "caller"]
    row = standing("deepstack", *field, "--seats", 6, "--hands", SIX_SEAT_HANDS)
    print_winnings("All but `caller`, at six seats", row)


if __name__ == "__main__":
    parts = {"speed": speed, "net": net, "heads-up": heads_up, "six": six}
    for name in sys.argv[1:] or parts:
        parts[name]()
