"""Luck terms: the parts of a value function, each as it changed by chance in one hand.

Every term has mean zero, so any multiple of it can be taken from a result without bias. That holds
even if the terms of one tournament came from different releases. They are in stacks.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# The first two terms: the pot times the change in equity, after an all-in and before one. They are
# worth about their face value, and the others nothing until hands show otherwise. In a one-card
# game they are the two that come from the equilibrium's values.
ALL_IN, EQUITY = 0, 1

# A publisher's terms come after the 14 that everyone has. Four of them add up to AIVAT as its paper
# has it: its own cards at a showdown, the two above for its range, and its draws by its own values.
PUBLISHED = 14
AIVAT = [PUBLISHED, PUBLISHED + 4 + ALL_IN, PUBLISHED + 4 + EQUITY, PUBLISHED + 29]


def values_of(prospects: Floats, pot: ArrayLike, behind: ArrayLike, rounds: ArrayLike) -> Floats:
    """Value prospects [3, ...] as [11, ...], with chips `behind` for this many more `rounds`.

    What is still to be bet may follow the stacks, the pot or both. The factors give every term
    a coefficient of about the same size, which is what the fit assumes.
    """
    pot, behind = np.asarray(pot), np.asarray(behind)
    middling = np.sqrt(pot * behind)
    to_come = (behind / 5, middling, middling * (np.asarray(rounds) - 2) / 2)
    in_the_pot = [prospects[0] * pot * (behind == 0), prospects[0] * pot * (behind > 0)]
    return np.concatenate([in_the_pot, *(prospects * chips for chips in to_come)])


def values_of_holes(prospects: Floats) -> Floats:
    """Value prospects as [3, ...] before any betting, when only the stacks give a scale."""
    return prospects / 2


def pack_terms(terms: Floats) -> bytes:
    """Pack [terms, deals] as half-precision floats, which round by one part in 2,000 at most.

    Compression would save a quarter, and double the time that a leaderboard takes to read them.
    """
    return terms.astype("<f2").tobytes()


def rounded_fairly(terms: Floats, rng: np.random.Generator) -> Floats:
    """Round to half precision, up or down with the chances that keep each term's mean.

    Where the same few values come up again and again, rounding to the nearest would be a bias.
    """
    near = terms.astype(np.float16)
    far = np.nextafter(near, np.where(terms > near, np.inf, -np.inf).astype(np.float16))
    chance_of_far = (terms - near) / (far - near)
    return np.where(rng.random(terms.shape) < chance_of_far, far, near).astype(float)


def unpack_terms(packed: bytes, deals: int) -> NDArray[np.float16]:
    return np.frombuffer(packed, "<f2").reshape(-1, deals)
