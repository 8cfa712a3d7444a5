"""The nets, one for each street.

A net first sums up what both players see. That summary then steers a second part, which sees one
hand. It gives the chance of each choice, and what each is worth to either player with that hand.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena import ArenaError
from bots.deepstack.instant.lines import CHOICES, SPOT_FEATURES, STREET_FEATURES, Line, features_of
from bots.nets import listed
from solvers.holdem.readings import BOARD_FEATURES, FEATURES_BY_STREET, board_features

STREETS = ("preflop", "flop", "turn", "river")
SUMMARY, WIDTH = 128, 128
OUTPUTS = 3 * CHOICES


def spot_features(line: Line, cards: tuple[int, ...]) -> np.ndarray:
    return np.concatenate([features_of(line), *board_features(cards)])


def shapes_of(street: int) -> list[tuple[int, ...]]:
    """List the weights' shapes, in the order that `outputs_of` takes them."""
    spot = SPOT_FEATURES + STREET_FEATURES * (street + 1) + BOARD_FEATURES * street
    return [
        (spot, SUMMARY), (SUMMARY,), (SUMMARY, SUMMARY), (SUMMARY,),
        (SUMMARY, 3 * WIDTH + OUTPUTS), (3 * WIDTH + OUTPUTS,),
        (FEATURES_BY_STREET[street], WIDTH), (WIDTH, WIDTH),
        (WIDTH, WIDTH), (WIDTH,), (WIDTH, OUTPUTS),
    ]  # fmt: skip


def outputs_of(weights: Sequence[Any], spot: Any, hands: Any, ops: Any = np) -> Any:
    """Run a net, giving [..., hands, OUTPUTS]. `ops` is numpy, or `keras.ops` to train it."""
    seeing, seeing_bias, summing, summing_bias, steering, steering_bias, *rest = weights
    first, second, third, third_bias, last = rest
    summary = ops.maximum(spot @ seeing + seeing_bias, 0)
    summary = summary + ops.maximum(summary @ summing + summing_bias, 0)
    steer = (summary @ steering + steering_bias)[..., None, :]
    hidden = ops.maximum(hands @ first + steer[..., :WIDTH], 0)
    gate, shift = 1 + steer[..., WIDTH : 2 * WIDTH], steer[..., 2 * WIDTH : 3 * WIDTH]
    hidden = ops.maximum(hidden @ second * gate + shift, 0)
    hidden = hidden + ops.maximum(hidden @ third + third_bias, 0)
    return hidden @ last + steer[..., 3 * WIDTH :]


def nets_in(arrays: Mapping[str, np.ndarray], path: object) -> list[list[np.ndarray]]:
    """Take the nets from a file's arrays, which are in half precision to keep it small."""
    nets = [listed(name, arrays) for name in STREETS]
    if any([x.shape for x in net] != shapes_of(street) for street, net in enumerate(nets)):
        raise ArenaError(f"{path} does not hold the nets of deepstack,strength=instant.")
    if not all(x.dtype.kind == "f" and np.isfinite(x).all() for net in nets for x in net):
        raise ArenaError(f"{path} holds weights that are not finite numbers. Train it afresh.")
    return [[array.astype(np.float32) for array in net] for net in nets]
