"""The jobs that make the nets' examples. Each is plain data, and can run on any worker."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bots.deepstack.holdem.settings import TEACHING
from bots.deepstack.holdem.threads import one_thread
from bots.deepstack.holdem.value_nets import ValueNets
from solvers.holdem.betting import Spot
from solvers.holdem.boards import Board
from solvers.holdem.buckets import Buckets, bucketed
from solvers.holdem.lookahead import LeafValuer, look_ahead
from solvers.holdem.situations import (
    Situations,
    Watched,
    examples_of,
    mean_gains,
    random_situations,
    solved_gains,
)

TURNS_A_FLOP = 20
FLOPS_A_MEAN, SITUATIONS_A_MEAN = 40, 200  # for the net before the flop

Examples = dict[str, np.ndarray]  # by net. See `examples_of`


def is_held_out(turn: Sequence[int]) -> bool:
    """Say whether a board is in the tenth, in any suits, that is kept to test the net."""
    return sum(card // 4 for card in turn) % 10 == 0


class ExampleJob(NamedTuple):
    arrays: Mapping[str, np.ndarray]  # the `ValueNets` so far
    visited: float
    rng: np.random.Generator
    size: int

    @one_thread
    def on_one_flop(self) -> Examples:
        """Make examples from `size` turn solves, led up to by half as many flop solves."""
        nets = ValueNets(self.arrays)
        flop, buckets = self.random_flop()
        flops = self.mixed(self.from_preflop(nets), flop, buckets, -(-self.size // 2))
        watched = Watched(nets.net("before_turn"), flop, self.rng)
        gains = solved_gains(flop, flops, TEACHING[3], LeafValuer(watched, buckets))
        examples = {"flop": examples_of(flop, buckets, flops, gains)}

        turns = [bucketed([*flop.cards, card]) for card in flop.unseen]
        ends = self.mixed(watched, flop, buckets, 2 * self.size)
        gains = mean_gains(flop, ends, turns, nets.net("turn"))
        examples["before_turn"] = examples_of(flop, buckets, ends, gains)

        usable, solved = [each for each in turns if not is_held_out(each[0].cards)], []
        for index in self.rng.permutation(len(usable))[: self.size]:
            turn, buckets = usable[index]
            start = self.mixed(watched, turn, buckets, 1)
            solved.append(examples_of(turn, buckets, start, solved_gains(turn, start, TEACHING[4])))
        return examples | {"turn": np.concatenate(solved)}

    @one_thread
    def before_the_flop(self) -> Examples:
        """Make examples from the flop net's mean over `size` flops. Fitting many evens out luck."""
        nets = ValueNets(self.arrays)
        preflop, count = nets.preflop, SITUATIONS_A_MEAN * self.size // FLOPS_A_MEAN
        ends = self.mixed(self.from_preflop(nets, solves=4), preflop, preflop.buckets, count)
        flops = (self.random_flop() for _ in range(self.size))
        gains = mean_gains(preflop, ends, flops, nets.net("flop"))
        return {"before_flop": examples_of(preflop, preflop.buckets, ends, gains)}

    def random_flop(self) -> tuple[Board, Buckets]:
        return bucketed(self.rng.choice(52, 3, replace=False).tolist())

    def from_preflop(self, nets: ValueNets, solves: int = 1) -> Watched:
        """Solve before the flop and note what the net is asked, mostly at about 100 big blinds."""
        preflop = nets.preflop
        watched = Watched(nets.net("before_flop"), preflop, self.rng)
        for blinds in self.rng.lognormal(np.log(80), 0.6, solves).clip(8, 400):
            root = Spot(0, round(100 * blinds), 100, bets=(100, 50), actor=1)
            everything = np.ones((2, len(preflop.hands)), np.float32)
            look_ahead(preflop, root, everything, TEACHING[0], LeafValuer(watched, preflop.buckets))
        return watched

    def mixed(self, watched: Watched, board: Board, buckets: Buckets, count: int) -> Situations:
        visited = self.rng.binomial(count, self.visited)
        others = random_situations(board, buckets, count - visited, self.rng)
        return watched.sample(visited).joined(others)
