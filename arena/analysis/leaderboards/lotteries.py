"""Iterated maximal lotteries: an order from what each bot wins from each other one.

A maximal lottery (Fishburn, 1984) is a mix of bots that no bot beats. Its members make the first
tier, and the rest are ranked again without them (Lanctot and others, 2023, "Evaluating agents using
social choice theory"). `leads` is always [bots, bots], and `leads[a, b] == -leads[b, a]`.
"""

import numpy as np
from numpy.typing import NDArray

from arena.analysis.leaderboards.estimates import Floats

Bots = NDArray[np.intp]


def tiers_of(leads: Floats) -> list[list[int]]:
    """Sort bots into tiers, best first, and each tier by its bots' shares of its lottery.

    Unlike in the paper, bots with the same results count as one, or they would split their share.
    """
    alike: dict[tuple[float, ...], list[int]] = {}
    for bot, row in enumerate(leads.tolist()):
        alike.setdefault(tuple(row), []).append(bot)
    copies = {bots[0]: bots for bots in alike.values()}
    left, tiers = np.array(list(copies)), []
    while len(left):
        tier = left[_smith_set(leads[np.ix_(left, left)])]
        tier = tier[_in_some_lottery(leads[np.ix_(tier, tier)])]
        by_share = np.argsort(-_shares(leads[np.ix_(tier, tier)]).round(9), kind="stable")
        tiers.append([copy for bot in tier[by_share] for copy in copies[bot]])
        left = np.setdiff1d(left, tier)
    return tiers


def _smith_set(leads: Floats) -> Bots:
    """Find the fewest bots that each beat all the rest. No lottery holds any other."""
    order = np.argsort(-(leads > 0).sum(axis=1), kind="stable")
    beats = leads[np.ix_(order, order)] > 0
    size = next(size for size in range(1, len(order) + 1) if beats[:size, size:].all())
    return np.sort(order[:size])


def _in_some_lottery(leads: Floats) -> Bots:
    """Find the bots that have a share in some maximal lottery. With ties there may be several.

    In one of them, every bot either has a share or loses to the mix (Tucker, 1956). The linear
    program finds it, by making the least of those shares and losses as large as it can.
    """
    bots = len(leads)
    if bots < 4 and np.array_equal(np.sign(leads).sum(axis=1), np.zeros(bots)):
        return np.arange(bots)  # one bot, a tie, or a circle of three
    from scipy.optimize import linprog  # slow to load

    leads, ones = _scaled(leads), np.ones((bots, 1))
    shares = linprog(
        c=[0] * bots + [-1],
        A_ub=np.block([[leads, 0 * ones], [leads - np.eye(bots), ones]]),
        b_ub=np.zeros(2 * bots),
        A_eq=[[1] * bots + [0]],
        b_eq=[1],
    ).x[:bots]
    return np.flatnonzero(shares > -leads @ shares)


def _shares(leads: Floats) -> Floats:
    """Solve for the mix with which all of a tier break even: the most even one, if several do."""
    equations = np.vstack([_scaled(leads), np.ones(len(leads))])
    shares: Floats = np.linalg.pinv(equations, 1e-12)[:, -1]
    return shares


def _scaled(leads: Floats) -> Floats:
    """Scale the largest lead to 1. One under a millionth of that is a tie: solvers fail on it."""
    scaled: Floats = leads / (np.abs(leads).max() or 1)
    return scaled * (np.abs(scaled) > 1e-6)
