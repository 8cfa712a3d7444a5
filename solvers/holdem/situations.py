"""Situations for the value nets to learn from: two ranges on a board, and the stack in pots."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from solvers.holdem.betting import Spot
from solvers.holdem.boards import Board
from solvers.holdem.buckets import BINS, Buckets
from solvers.holdem.features import DEEPEST, SHALLOWEST, features_of, shares_of
from solvers.holdem.hands import CARDS
from solvers.holdem.lookahead import Effort, LeafValuer, look_ahead
from solvers.holdem.nets import Valuer

POT, BIG_BLIND = 1000, 20
WAVES = 6


class Situations(NamedTuple):
    ranges: np.ndarray  # [n, 2, 1326]
    depths: np.ndarray  # [n]

    def joined(self, other: "Situations") -> "Situations":
        return Situations(*map(np.concatenate, zip(self, other, strict=True)))

    def on(self, board: Board) -> np.ndarray:
        """The ranges as a net and a solve take them."""
        return shares_of(board.narrowed(self.ranges), 1 / len(board.hands))


def random_situations(
    board: Board, buckets: Buckets, count: int, rng: np.random.Generator
) -> Situations:
    """Draw ranges, each the top of a smooth random landscape over strength, draws and ranks."""
    bins = np.arange(BINS)
    mean = buckets.outlook @ bins
    spread = np.sqrt(abs(buckets.outlook @ bins**2 - mean**2))
    (high, low), suits = CARDS[board.hands].T // 4, CARDS[board.hands].T % 4
    traits = np.array([*buckets.by_hand(np.array([mean, spread])), high, low, np.equal(*suits)])
    traits = (traits.T - traits.mean(axis=1)) / (traits.std(axis=1) + 1e-6)
    ranges = np.empty((2 * count, len(traits)), np.float32)
    for each in ranges:
        waves = rng.normal(0, (1.5, 0.7, 0.5, 0.4, 0.3), (WAVES, 5))
        height = np.cos(traits @ waves.T + rng.uniform(0, 2 * np.pi, WAVES)).sum(axis=1)
        height += rng.normal(0.7, 1.2) * traits[:, 0]
        level = np.quantile(height, 1 - _log_uniform(0.05, 1, rng))
        each[:] = expit((height - level) / _log_uniform(0.05, 1.5, rng))
    depths = [_log_uniform(SHALLOWEST, DEEPEST, rng) for _ in range(count)]
    return Situations(
        board.widened(ranges.reshape(count, 2, len(traits))), np.array(depths, np.float32)
    )


class Watched:
    """A valuer that keeps some of what it is asked: the situations that a re-solver meets."""

    def __init__(self, valuer: Valuer, board: Board, rng: np.random.Generator) -> None:
        self._valuer, self._board, self._rng = valuer, board, rng
        self._asked: list[tuple[np.ndarray, float]] = []

    def __call__(self, buckets: Buckets, reach: np.ndarray, depths: np.ndarray) -> np.ndarray:
        odds = np.cbrt(reach.sum(axis=2, dtype=float).prod(axis=1)) + 1e-9  # rare lines count too
        leaf = self._rng.choice(len(odds), p=odds / odds.sum())
        self._asked.append((reach[leaf].copy(), depths[leaf]))
        return self._valuer(buckets, reach, depths)

    def sample(self, count: int) -> Situations:
        """Sample what was asked.

        Some are an average of a few, as an average strategy's ranges are.
        """
        ranges, depths = map(np.array, zip(*self._asked, strict=True))
        rows = self._rng.choice(len(depths), count)
        mixed = np.empty((count, *ranges.shape[1:]), np.float32)
        for each, row in zip(mixed, rows, strict=True):
            alike = self._rng.choice(np.flatnonzero(depths == depths[row]), 4)
            each[:] = ranges[row] if self._rng.random() < 0.5 else ranges[alike].mean(axis=0)
        return Situations(self._board.widened(mixed), depths[rows])


def solved_gains(
    board: Board, situations: Situations, effort: Effort, estimate: LeafValuer | None = None
) -> np.ndarray:
    """Solve for gains [n, 2, hands] at the start of this board's betting round."""
    gains = []
    for ranges, depth in zip(situations.on(board), situations.depths, strict=True):
        root = Spot(POT, round(POT * float(depth)), BIG_BLIND)
        solved = look_ahead(board, root, ranges, effort, estimate)
        theirs = np.ascontiguousarray(solved.ranges(root)[::-1])
        values = solved.solution.values[:, 0] / POT - board.shown(theirs) / 2
        gains.append(values / board.met(theirs))
    return np.array(gains, np.float32).reshape(-1, 2, len(board.hands))


def mean_gains(
    board: Board, situations: Situations, later: Iterable[tuple[Board, Buckets]], valuer: Valuer
) -> np.ndarray:
    """Average a net's gains over these later boards, as [n, 2, hands] before the next cards."""
    ranges = shares_of(situations.ranges, 1 / len(CARDS))
    totals, chances = np.zeros_like(ranges), np.zeros_like(ranges)
    for each, buckets in later:
        reach = each.narrowed(ranges)
        met = each.met(reach.reshape(-1, len(each.hands))).reshape(reach.shape)[:, ::-1]
        totals += each.widened(met * valuer(buckets, reach, situations.depths))
        chances += each.widened(met)
    return board.narrowed(totals / (chances + 1e-30))


def examples_of(
    board: Board, buckets: Buckets, situations: Situations, gains: np.ndarray
) -> np.ndarray:
    """Build examples [n, 2, buckets, features + 2], with each bucket's gain and its loss weight."""
    ranges = situations.on(board)
    features = features_of(buckets, buckets.totals(ranges), situations.depths)
    weights = 0.7 * ranges + 0.3 / len(board.hands)  # a hand outside the range must know its worth
    totals = buckets.totals(weights)
    targets = buckets.totals(gains * weights) / (totals + 1e-30)
    return np.concatenate([features, np.stack([targets, totals], -1)], -1, dtype=np.float16)


def _log_uniform(low: float, high: float, rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
