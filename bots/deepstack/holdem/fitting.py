"""One value net in Keras, with the examples that it learns from."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bots.nets import import_keras, listed, numbered
from solvers.holdem.features import FEATURES, JOINT
from solvers.holdem.nets import gains_of, shapes_of

HUBER = 0.1  # pots. Larger errors count in proportion, not squared
STEPS_AT_ONCE = 16


def first_weights(buckets: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Draw a new net's weights, with gains that start near zero."""
    weights = [
        rng.normal(0, shape[0] ** -0.5, shape) * (len(shape) > 1) for shape in shapes_of(buckets)
    ]
    weights[-1] *= 0.01
    return [array.astype(np.float32) for array in weights]


class NetFitter:
    def __init__(self, name: str, weights: Sequence[np.ndarray]) -> None:
        self._name, self.model = name, _model_of(weights)
        self.examples = np.zeros((0, 2, len(weights[1]), FEATURES + 2), np.float16)

    def errors(self, examples: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean absolute error over both ranges, and what was predicted."""
        features = examples[..., :FEATURES].astype(np.float32)
        predicted = gains_of(self.model.get_weights(), features)
        wrong_by = abs(predicted - examples[..., FEATURES])
        return float(np.average(wrong_by, weights=features[..., JOINT])), predicted

    def fit(self, count: int, batch: int, rate: float, rng: np.random.Generator) -> None:
        """Fit the net to about `count` of its examples."""
        self.model.optimizer.learning_rate = rate
        chunk = batch * STEPS_AT_ONCE
        for left in range(-(-count // chunk), 0, -16):  # a few at a time, to bound the memory
            drawn = rng.choice(self.examples, chunk * min(left, 16)).astype(np.float32)
            features, targets = np.split(drawn, [FEATURES], axis=-1)
            self.model.fit(features, targets, batch, shuffle=False, verbose=0)

    def weights(self) -> dict[str, np.ndarray]:
        return numbered(self._name, self.model.get_weights())

    def checkpoint(self) -> dict[str, np.ndarray]:
        optimizer = numbered(f"{self._name}.optimizer", self.model.optimizer.variables)
        return optimizer | {f"{self._name}.examples": self.examples}

    def restore(self, checkpoint: Mapping[str, np.ndarray]) -> None:
        self.model.optimizer.set_weights(listed(f"{self._name}.optimizer", checkpoint))
        self.examples = checkpoint[f"{self._name}.examples"]


def _model_of(weights: Sequence[np.ndarray]) -> Any:
    keras = import_keras()
    ops = keras.ops

    class Gains(keras.layers.Layer):  # type: ignore[misc, name-defined]
        def build(self, _: object) -> None:
            self.arrays = [self.add_weight(array.shape, "zeros") for array in weights]

        def call(self, features: Any) -> Any:
            return gains_of([array.value for array in self.arrays], features, ops)

        def compute_output_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
            return shape[:-1]

    def loss(truth: Any, predicted: Any) -> Any:
        wrong_by = ops.abs(predicted - truth[..., 0])
        small = ops.minimum(wrong_by, HUBER)
        return ops.sum(truth[..., 1] * small * (wrong_by - small / 2), axis=(1, 2)) / HUBER

    features = keras.Input((2, len(weights[1]), FEATURES))
    model = keras.Model(features, Gains()(features))
    model.set_weights(weights)
    model.compile(keras.optimizers.Adam(), loss, steps_per_execution=STEPS_AT_ONCE)
    model.optimizer.build(model.trainable_variables)
    return model
