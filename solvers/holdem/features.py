"""What a value net is shown of a situation.

A situation is two ranges over a board's buckets, and the stack in pots. Each bucket is described by
how it stands against both ranges, and not by its cards, so one net serves every board.
"""

import numpy as np

from solvers.holdem.buckets import Buckets

SHALLOWEST, DEEPEST = 0.2, 60  # stacks in pots. Any other is shown as the nearest of these
FLOOR = 0.002  # the part of every range that is all hands alike

SHARE, JOINT, DEPTH = range(3)  # the features that the net reads by name
FEATURES = 16


def shares_of(reach: np.ndarray, everything: np.ndarray | float) -> np.ndarray:
    """Scale ranges to add up to 1, with the floor under them."""
    floored = reach / (reach.sum(axis=-1, keepdims=True) + 1e-30) + FLOOR * everything
    shares: np.ndarray = floored / floored.sum(axis=-1, keepdims=True)
    return shares


def features_of(buckets: Buckets, reach: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """Build [n, 2, buckets, FEATURES] from reach [n, 2, buckets] and stacks in pots [n]."""
    chances, edges, outlook = buckets.chances, buckets.edges, buckets.outlook
    count, _, size = reach.shape
    shares = shares_of(reach, buckets.sizes).reshape(-1, size)
    below = shares.cumsum(axis=1) - shares / 2
    top = shares * np.square(below * below)
    top /= top.sum(axis=1, keepdims=True)
    bins = shares @ outlook
    beaten = bins.cumsum(axis=1) - bins / 2  # on the river, by a hand in each bin
    met = shares @ chances + 1e-6
    met_top = top @ chances + 1e-6
    edge, edge_top = -(shares @ edges) / met, -(top @ edges) / met_top
    by_power = []
    for _ in range(4):  # the chance of beating one hand from the range, then 3, 9 and 27
        by_power.append(beaten @ outlook.T)
        beaten = np.maximum(beaten * beaten * beaten, 1e-9)

    def own(rows: np.ndarray) -> np.ndarray:
        return rows.reshape(count, 2, size)

    def versus(rows: np.ndarray) -> np.ndarray:
        return own(rows)[:, ::-1]

    joint = own(shares) * versus(met)
    features = np.empty((count, 2, size, FEATURES), np.float32)
    columns = (
        own(shares),
        joint / joint.sum(axis=2, keepdims=True),
        np.log(np.clip(depths, SHALLOWEST, DEEPEST))[:, None, None] / 2,
        np.array([[-1], [1]]),
        *map(versus, (edge, edge_top, below, met_top, *by_power)),
        *map(own, (edge, below, by_power[1], by_power[3])),
    )
    for index, column in enumerate(columns):
        features[..., index] = column
    return features
