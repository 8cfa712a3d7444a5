"""What `arena train deepstack` runs. Each stage solves more situations, and fits all so far."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from arena import Gym, Trainer
from bots.deepstack.leduc.settings import HIDDEN, PRESETS, SITUATIONS
from bots.deepstack.leduc.value_net import INPUTS, OUTPUTS, ValueNet, resolver_with
from bots.nets import import_keras, listed, new_net, numbered
from bots.presets import settings_of
from solvers.leduc import LEDUC, whole_strategy
from solvers.leduc_situations import exact_values, random_situations
from solvers.values import exploitability

LOSS_POINTS = 50
TEST_SITUATIONS, DRAWN_SITUATIONS = 2000, 150


class LeducTrainer(Trainer):
    game = "leduc"
    unit = "situations"
    against = ("cfr", "random")
    test_hands = 0  # its exact exploitability says more than any match could

    def __init__(self, preset: str = "default", **changes: Any) -> None:
        self._settings, self._preset = settings_of(PRESETS, preset, changes), preset
        self.hands = SITUATIONS[preset]
        self._examples = np.zeros((0, INPUTS + OUTPUTS), np.float32)
        self._model: Any = None
        self._visited = np.zeros((0, INPUTS))  # by the re-solver, with the last stage's net

    def train(self, gym: Gym, hands: int) -> None:
        if self._model is None:
            self._build(new_net((INPUTS, *HIDDEN[self._preset], OUTPUTS), gym.rng))
        situations = random_situations(hands, gym.rng)
        if gym.played and (count := round(self._settings.visited * hands)):
            situations[:count] = gym.rng.choice(self._visited, count)
        solved = self._net().examples(situations, _solved(situations))
        self._examples = np.vstack([self._examples, solved])
        fits = min(-(-LOSS_POINTS * hands // gym.hands), hands)
        for count in np.diff(np.linspace(0, hands, fits + 1, dtype=int)).tolist():
            loss = self._fit(gym, count)
            gym.advance(count)
            gym.log("Training loss (chips²)", loss)
            fresh, truth = _test_set()
            predicted = self._net()(fresh)
            gym.log("Test MSE on fresh situations (chips²)", np.mean((predicted - truth) ** 2))
        gym.log("Exploitability (chips a hand)", self._resolve_everything())
        drawn = (values[:DRAWN_SITUATIONS].ravel() for values in (truth, predicted))
        gym.predictions("Values of fresh situations (chips)", *drawn)

    def weights(self) -> dict[str, np.ndarray]:
        return numbered("net", self._model.get_weights())

    def checkpoint(self) -> dict[str, np.ndarray]:
        optimizer = numbered("optimizer", self._model.optimizer.variables)
        return self.weights() | optimizer | {"examples": self._examples}

    def restore(self, checkpoint: Mapping[str, Any]) -> None:
        self._build(listed("net", checkpoint))
        self._model.optimizer.set_weights(listed("optimizer", checkpoint))
        self._examples = checkpoint["examples"]
        self._resolve_everything()

    def _net(self) -> ValueNet:
        return ValueNet(self._model.get_weights(), self._preset != "classic")

    def _build(self, layers: list[np.ndarray]) -> None:
        self._model = ValueNet(layers, self._preset != "classic").in_keras()
        adam = import_keras().optimizers.Adam()
        self._model.compile(adam, "mean_squared_error", steps_per_execution=32)
        self._model.optimizer.build(self._model.trainable_variables)

    def _fit(self, gym: Gym, situations: int) -> float:
        """Fit for these situations' share of the run's steps, and return the loss."""
        rate, batch = self._settings.rate, self._settings.batch
        self._model.optimizer.learning_rate = rate * (1 - (gym.played + situations / 2) / gym.hands)
        steps = -(-situations * self._settings.epochs // batch)
        inputs, targets = np.hsplit(gym.rng.choice(self._examples, steps * batch), [INPUTS])
        fitted = self._model.fit(inputs, targets, batch, shuffle=False, verbose=0)
        return float(fitted.history["loss"][0])

    def _resolve_everything(self) -> float:
        """Measure exploitability with the net as it is, and keep what the player asks the net."""
        net, asked = self._net(), []

        def watched(situations: np.ndarray) -> np.ndarray:
            asked.append(situations.copy())
            return net(situations)

        strategy = whole_strategy(resolver_with(watched).strategy)
        self._visited = np.vstack(asked)
        return exploitability(LEDUC.whole[0], LEDUC.matchups, strategy)


def _solved(situations: np.ndarray) -> np.ndarray:
    with ThreadPoolExecutor() as threads:
        return np.vstack(list(threads.map(exact_values, np.array_split(situations, 16))))


@cache
def _test_set() -> tuple[np.ndarray, np.ndarray]:
    situations = random_situations(TEST_SITUATIONS, np.random.default_rng(0))
    return situations, exact_values(situations)
