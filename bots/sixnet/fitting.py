"""Fitting a Keras model round after round, in a way that repeats and resumes exactly."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bots.nets import import_keras

BATCH = 512


class Fitter:
    def __init__(self, model: Any, loss: Callable[[Any, Any], Any]) -> None:
        self.model = model
        model.compile(import_keras().optimizers.Adam(global_clipnorm=1.0), loss)
        model.optimizer.build(model.trainable_variables)
        self.variables = [*model.trainable_variables, *model.optimizer.variables]

    def fit(
        self, inputs: Any, targets: np.ndarray, rate: float, epochs: int, rng: np.random.Generator
    ) -> float:
        """Fit, and return the mean loss.

        Batches are topped up to one size, so JAX compiles once.
        """
        self.model.optimizer.learning_rate = rate
        order = np.concatenate([rng.permutation(len(targets)) for _ in range(epochs)])
        batches = np.resize(order, (-(-len(order) // BATCH), BATCH))
        targets, take = targets.astype(np.float32), import_keras().tree.map_structure
        losses = []
        for batch in batches:
            self.model.reset_metrics()
            rows = take(lambda array: array[batch], inputs)  # noqa: B023
            losses.append(self.model.train_on_batch(rows, targets[batch]))
        return float(np.mean(losses))

    def weights(self) -> list[np.ndarray]:
        return list(self.model.get_weights())

    def restore(self, values: Sequence[np.ndarray]) -> None:
        for variable, value in zip(self.variables, values, strict=True):
            variable.assign(value)
