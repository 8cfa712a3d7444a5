"""The value net: one small net that all buckets share, with a summary of both ranges.

It gives a bucket's gain: what the betting to come adds to its showdown value, in pots, given that
it is held. With weights of zero, every hand is therefore checked down.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from solvers.holdem.buckets import Buckets
from solvers.holdem.features import DEPTH, FEATURES, JOINT, SHARE, features_of

WIDTH, SUMMARY = 48, 64

# From reach [n, 2, hands] and stacks in pots [n], to gains [n, 2, hands].
Valuer = Callable[[Buckets, np.ndarray, np.ndarray], np.ndarray]


def shapes_of(buckets: int) -> list[tuple[int, ...]]:
    """List the weights' shapes, in the order that `gains_of` takes them."""
    return [
        (FEATURES, WIDTH), (buckets, WIDTH),
        (2 * WIDTH, SUMMARY), (SUMMARY,), (SUMMARY, WIDTH),
        (WIDTH, WIDTH), (WIDTH,), (WIDTH, WIDTH), (WIDTH,), (WIDTH, 1),
    ]  # fmt: skip


def gains_of(weights: Sequence[Any], features: Any, ops: Any = np) -> Any:
    """Run the net, giving [n, 2, buckets]. `ops` is numpy, or `keras.ops` to train it."""
    first, by_bucket, pooling, pooling_bias, telling, second, bias, third, third_bias, last = (
        weights
    )
    hidden = ops.maximum(features @ first + by_bucket, 0)
    ranges = features[:, :, None, :, SHARE] @ hidden
    both = ops.concatenate([ranges, ops.flip(ranges, axis=1)], axis=3)
    summary = ops.maximum(both @ pooling + pooling_bias, 0) @ telling
    hidden = ops.maximum(hidden @ second + (summary + bias), 0)
    hidden = hidden + ops.maximum(hidden @ third + third_bias, 0)
    gains = (hidden @ last)[..., 0] * ops.log1p(ops.exp(2 * features[..., DEPTH]))
    # The zero-sum layer: what one range gains, the other loses.
    return gains - ops.sum(gains * features[..., JOINT], axis=(1, 2), keepdims=True) / 2


def valuer_of(weights: Sequence[np.ndarray]) -> Valuer:
    def gains(buckets: Buckets, reach: np.ndarray, depths: np.ndarray) -> np.ndarray:
        features = features_of(buckets, buckets.totals(reach), depths)
        return buckets.by_hand(gains_of(weights, features))

    return gains
