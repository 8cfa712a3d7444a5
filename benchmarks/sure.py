"""How often `--until-sure` is wrong, and how many hands it saves: `python -m benchmarks.sure`.

Results are simulated, so that the true order is known. The rounds, the tally and the rule that
stops are the tournament's own. The baseline is an even schedule on the same results: all tables
play every round, until the same rule is sure. An argument multiplies the number of runs.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arena.analysis.leaderboards.doubts import Question
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.analysis.leaderboards.tally import Tally, Uneven
from arena.tournaments.rounds import Rounds
from arena.tournaments.settings import Settings
from arena.tournaments.tables import round_robin
from benchmarks.running import print_header, print_row

DEVIATION = 1000  # bb/100, of one deal at one table: about that of no-limit hold'em in duplicate
SHARED = 0.3  # of that variance: how a bot fares with a deal's cards, whoever it plays
STEPS = -40.0 * np.arange(20)  # bb/100


def normal(rng, shape):
    return rng.standard_normal(shape)


def heavy_tails(rng, shape):
    return rng.standard_t(3, shape) / np.sqrt(3)


def rarely_stacked(rng, shape):
    """Wins a little on 99 deals in 100, and loses it all on the other."""
    return (0.01 - (rng.random(shape) < 0.01)) / np.sqrt(0.01 * 0.99)


class Field(NamedTuple):
    """A bot expects its strength, less the mean of its opponents'. The first is the strongest."""

    strengths: np.ndarray
    most_deals: int = 50_000
    noise: Callable = normal
    wildness: np.ndarray | float = 1  # by bot, a factor for its deviation
    seats: int = 2


FIELDS = {
    "Evenly spaced, 40 bb/100 apart": Field(STEPS),
    "The top two 15 apart": Field(np.r_[15, STEPS[:-1]], 100_000),
    "The top two tied": Field(np.r_[0, STEPS[:-1]], 20_000),
    "Deviations from 0.3 to 3 times": Field(STEPS, wildness=np.resize([1, 3, 0.3, 2, 0.5], 20)),
    "Heavy tails": Field(STEPS, noise=heavy_tails),
    "Rare large losses": Field(STEPS, noise=rarely_stacked, wildness=0.5),
}
HEAD_TO_HEAD = {
    name: FIELDS[name]
    for name in ("Evenly spaced, 40 bb/100 apart", "The top two tied", "Heavy tails")
}
# Where a wrong winner is likeliest: ties, and few pairs to share the risk among.
TIES = {
    "2 bots, tied": Field(np.zeros(2), 20_000),
    "2 bots, tied, rare large losses": Field(np.zeros(2), 20_000, rarely_stacked, np.r_[1, 0.05]),
    "3 bots, tied, rare large losses": Field(
        np.zeros(3), 20_000, rarely_stacked, np.r_[1, 0.05, 0.05]
    ),
    "4 bots, tied, heavy tails": Field(np.zeros(4), 20_000, heavy_tails, np.r_[0.3, 1, 1, 3]),
}
OTHERS = {
    "20 bots, tied": Field(0 * STEPS, 2000),
    "20 bots, evenly spaced, six seats": Field(STEPS, seats=6),
}


class Outcome(NamedTuple):
    winner: int | None  # if it became sure
    hands: int


def simulate(field: Field, rank_by: str, seed: int, evenly: bool = False) -> Outcome:
    bots, seats = len(field.strengths), field.seats
    settings = Settings.new({"seats": seats, "hands": seats * field.most_deals})
    settings = replace(settings, until_sure=True, longest_run=field.most_deals)
    tables, runs = dict(enumerate(round_robin(bots, seats))), settings.runs()
    deviations = DEVIATION * np.broadcast_to(field.wildness, bots)[:, None]

    @cache
    def with_the_cards(run: int) -> np.ndarray:
        return field.noise(np.random.default_rng([seed, run]), (bots, len(runs[run])))

    def play(table: int, run: int) -> np.ndarray:
        """Make up winnings [members, deals], summed over the rotations."""
        members, rng = list(tables[table]), np.random.default_rng([seed, run, 1 + table])
        luck = np.sqrt(SHARED) * with_the_cards(run)[members]
        luck += np.sqrt(1 - SHARED) * field.noise(rng, luck.shape)
        form = field.strengths[members, None] + luck * deviations[members] / np.sqrt(2)
        return (form - form.mean(axis=0)) * seats**2 / (seats - 1)

    question, rounds = Question(settings.rules, rank_by), Rounds(settings.rounds(), tables)
    won = {table: np.zeros((seats, 0)) for table in tables}
    while True:
        for table, last in rounds.deals_at.items():
            if (first := won[table].shape[1]) < last:
                new = (play(table, run) for run, x in enumerate(runs) if first <= x.start < last)
                won[table] = np.hstack([won[table], *new])
        # Heads-up every table is played, so nothing is left to the seating, which is slow to judge.
        tally = Tally(tables, bots, seats > 2, Uneven(rounds.deals_at, question.stopping(bots)))
        add = tally.add_to_margins if rank_by == "head-to-head" else tally.add_to_rates
        # With one seat order, runs that the same tables played may as well be added at once.
        ends = {0, *rounds.deals_at.values(), *(run.stop for run in runs if seats > 2)}
        for run, (first, last) in enumerate(pairwise(sorted(ends))):
            if playing := {x: won[x][:, first:last] for x in tables if last <= rounds.deals_at[x]}:
                add(playing, run % len(seat_orders(seats)))
        doubts = question.doubts(tally, range(bots))
        if not rounds.extend_for([tables] if evenly and doubts else doubts):
            hands = seats * sum(rounds.deals_at.values())
            return Outcome(None if doubts else _winner(tally, rank_by), hands)


def _winner(tally: Tally, rank_by: str) -> int | None:
    if rank_by != "head-to-head":
        return int(tally.rates(tally.is_corrected(False)).means.argmax())
    bots = range(tally.bots)
    leads = ([tally.margin(bot, other) for other in bots] for bot in bots)
    # A circle that is sure is as wrong as a wrong winner, since these fields have none.
    return next((bot for bot, row in enumerate(leads) if all(x.mean > 0 for x in row if x)), -1)


def is_wrong(outcome: Outcome, field: Field) -> bool:
    """In a tie for first place, any winner is a wrong one."""
    is_tied = field.strengths[0] == field.strengths[1]
    return outcome.winner is not None and (outcome.winner != 0 or is_tied)


def measure(name: str, field: Field, rank_by: str, runs: int) -> None:
    outcomes = [simulate(field, rank_by, seed) for seed in range(runs)]
    seeds = range(min(max(runs // 4, 2), 20))  # those that are also played evenly
    even = np.array([simulate(field, rank_by, seed, evenly=True).hands for seed in seeds])
    hands = np.array([outcomes[seed].hands for seed in seeds])
    samples = np.random.default_rng(0).integers(len(seeds), size=(1000, len(seeds)))
    low, high = np.quantile(hands[samples].sum(axis=1) / even[samples].sum(axis=1), [0.025, 0.975])
    print_row(
        name,
        runs,
        sum(x.winner is not None for x in outcomes),
        sum(is_wrong(x, field) for x in outcomes),
        f"{hands.sum() / even.sum():.2f} ({low:.2f} to {high:.2f})",
    )


def main(times: float = 1) -> None:
    for title, fields, rank_by, runs in (
        ("20 bots, by winnings", FIELDS, "winnings", 60),
        ("Small fields", TIES, "winnings", 400),
        ("20 bots, head to head", HEAD_TO_HEAD, "head-to-head", 20),
        ("Large fields that save less", OTHERS, "winnings", 12),
    ):
        print_header(title, "Runs", "Sure", "Wrong", "Hands, over an even schedule's (95%)")
        for name, field in fields.items():
            measure(name, field, rank_by, round(runs * times))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
