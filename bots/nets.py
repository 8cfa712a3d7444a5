"""Dense nets that train in Keras and play in numpy, which is faster and quicker to import.

A net is its weights in Keras's order: kernel, bias, kernel, bias and so on. Every layer but the
last is followed by a Leaky ReLU, or with no `leak` by a plain one.
"""

import os
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from arena import ArenaError

LEAK = 0.1

Net = Sequence[np.ndarray]


def import_keras() -> Any:
    """Import Keras. Only trainers call this, as it takes seconds."""
    os.environ.setdefault("KERAS_BACKEND", "jax")
    import keras

    return keras


def new_net(sizes: Sequence[int], rng: np.random.Generator) -> list[np.ndarray]:
    """Random weights for layers of these sizes, inputs first. Its outputs start near zero."""
    net = []
    for inputs, outputs in pairwise(sizes):
        net += [rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)), np.zeros(outputs)]
    net[-2] *= 0.01
    return [array.astype(np.float32) for array in net]


def keras_model(net: Net, leak: float = LEAK) -> Any:
    """The same net in Keras. Its `get_weights()` is a net again."""
    keras = import_keras()
    inputs = values = keras.Input(net[0].shape[:1])
    for bias in net[1:-1:2]:
        activation = keras.layers.LeakyReLU(leak) if leak else keras.layers.ReLU()
        values = activation(keras.layers.Dense(len(bias))(values))
    model = keras.Model(inputs, keras.layers.Dense(len(net[-1]))(values))
    model.set_weights(net)
    return model


def forward(net: Net, values: np.ndarray, leak: float = LEAK) -> np.ndarray:
    """Run a net, from [inputs] to [outputs] or from [rows, inputs] to [rows, outputs]."""
    for layer in range(0, len(net) - 2, 2):
        values = leaky_relu(values @ net[layer] + net[layer + 1], leak)
    outputs: np.ndarray = values @ net[-2] + net[-1]
    return outputs


def leaky_relu(values: np.ndarray, leak: float = LEAK) -> np.ndarray:
    result: np.ndarray = np.maximum(values, leak * values)
    return result


def numbered(name: str, arrays: Sequence[Any]) -> dict[str, np.ndarray]:
    """Turn a list of arrays, or of Keras variables, into entries for a weights file."""
    return {f"{name}.{index}": np.asarray(array) for index, array in enumerate(arrays)}


def listed(name: str, arrays: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """The list that `numbered` was given."""
    found: list[np.ndarray] = []
    while (key := f"{name}.{len(found)}") in arrays:
        found.append(arrays[key])
    return found


def check_net(net: Net, inputs: int, outputs: int, path: object) -> None:
    """Raise `ArenaError` unless the layers read from `path` fit each other and these sizes."""
    sizes = [inputs, *(bias.size for bias in net[1:-1:2]), outputs]
    shapes = [shape for layer in pairwise(sizes) for shape in (layer, layer[1:])]
    if [array.shape for array in net] != shapes:
        raise ArenaError(f"{path} does not hold a net of {inputs} inputs and {outputs} outputs.")
    if not all(array.dtype.kind == "f" and np.isfinite(array).all() for array in net):
        raise ArenaError(f"{path} holds weights that are not finite numbers. Train it afresh.")
