"""The net that values Leduc's second round. `solvers.leduc_situations` has its inputs."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bots.nets import Net, forward, import_keras, keras_model
from solvers.leduc import LEDUC, Spot
from solvers.leduc_situations import Valuer, leaf_values, on_a_king, zero_sum
from solvers.resolving import Resolver

INPUTS, OUTPUTS = 10, 6
ITERATIONS = 3000  # in a re-solve


@dataclass(frozen=True)
class ValueNet:
    layers: Net
    renames: bool  # whether it is shown every board as a king

    def __call__(self, situations: np.ndarray) -> np.ndarray:
        if not self.renames:
            return self._values(situations)
        renamed, places = on_a_king(situations)
        return np.take_along_axis(self._values(renamed), places, axis=1)

    def examples(self, situations: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Arrange examples as [n, inputs and outputs], as its Keras model is to see them."""
        if self.renames:
            situations, places = on_a_king(situations)
            values = np.take_along_axis(values, places.argsort(axis=1), axis=1)
        return np.hstack([situations, values], dtype=np.float32)

    def in_keras(self) -> Any:
        keras = import_keras()
        situations = keras.Input((INPUTS,))
        raw = keras_model(self.layers, leak=0)(situations)
        layer = keras.layers.Lambda(lambda both: zero_sum(*both), (OUTPUTS,), name="zero_sum")
        return keras.Model(situations, layer([raw, situations]))

    def _values(self, situations: np.ndarray) -> np.ndarray:
        raw = forward(self.layers, situations.astype(np.float32), leak=0)
        values: np.ndarray = zero_sum(raw, situations)
        return values


def resolver_with(
    valuer: Valuer, iterations: int = ITERATIONS, gadget: bool = True
) -> Resolver[Spot]:
    return Resolver(
        LEDUC.describe, LEDUC.matchups, partial(leaf_values, valuer), iterations, gadget
    )
