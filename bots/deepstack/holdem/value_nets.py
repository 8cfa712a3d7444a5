"""All that training makes: four value nets, and the equities before the flop."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from arena import ArenaError
from bots.deepstack.holdem.threads import one_thread
from bots.nets import listed
from solvers.holdem.buckets import BINS, BUCKETS
from solvers.holdem.nets import Valuer, shapes_of, valuer_of
from solvers.holdem.preflop import Preflop

CLASSES = 169

# With their buckets. Each learns from the one above it. The nets "before" a street give the mean
# over its cards, so that a lookahead need ask only once.
NETS = {"turn": BUCKETS, "before_turn": BUCKETS, "flop": BUCKETS, "before_flop": CLASSES}


class ValueNets:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = arrays

    @cached_property
    @one_thread
    def preflop(self) -> Preflop:
        return Preflop(self.arrays["edges"], self.arrays["outlook"])

    def net(self, name: str) -> Valuer:
        return valuer_of(listed(name, self.arrays))

    def check(self, path: object) -> None:
        wanted = {"edges": (CLASSES, CLASSES), "outlook": (CLASSES, BINS)} | {
            f"{name}.{index}": shape
            for name, buckets in NETS.items()
            for index, shape in enumerate(shapes_of(buckets))
        }
        if {name: array.shape for name, array in self.arrays.items()} != wanted:
            raise ArenaError(f"{path} does not hold deepstack's nets for hold'em.")
        if not all(x.dtype == np.float32 and np.isfinite(x).all() for x in self.arrays.values()):
            raise ArenaError(f"{path} holds weights that are not finite numbers. Train it afresh.")
