"""Teaching `sarsa`: play a batch of hands, then fit the net to the values that they left."""

from dataclasses import replace
from typing import Any

import numpy as np

from arena import Gym, Trainer
from bots.nets import forward, import_keras, keras_model, listed, new_net, numbered
from bots.presets import settings_of
from bots.sarsa.encoding import ENCODINGS, HITTING, STANDING
from bots.sarsa.learner import Learner
from bots.sarsa.settings import PRESETS
from solvers.blackjack import HOLDINGS, UPCARDS, State, exact_return

HANDS = {"default": 400_000, "classic": 50_000}
HIDDEN = 64
BATCH_HANDS = 500
FITTING_STEPS = 4
LEARNING_RATE, MOMENTUM = 0.5, 0.9
LOGGED_POINTS = 100
WATCHED = {"16 against a ten": State(16, False, 10), "12 against a five": State(12, False, 5)}


class SarsaTrainer(Trainer):
    game = "blackjack"
    seats = 1
    against = ("flat17",)  # at two seats

    def __init__(self, preset: str = "default", **changes: float) -> None:
        self._settings = settings_of(PRESETS, preset, changes)
        self._encoding = ENCODINGS[preset]
        self.hands = HANDS[preset]
        self._model: Any = None

    def train(self, gym: Gym, hands: int) -> None:
        if self._model is None:
            self._build(new_net((self._encoding.inputs.shape[1], HIDDEN, 2), gym.rng))
        stride = max(gym.hands // LOGGED_POINTS, 1)
        for start in range(0, hands, BATCH_HANDS):
            before = gym.played
            loss = self._learn(gym, min(BATCH_HANDS, hands - start))
            if gym.played // stride > before // stride:
                self._log(gym, loss)
        self._draw(gym)

    def weights(self) -> dict[str, np.ndarray]:
        return numbered("net", self._model.get_weights())

    def checkpoint(self) -> dict[str, np.ndarray]:
        return self.weights() | numbered("optimizer", self._model.optimizer.variables)

    def restore(self, checkpoint: Any) -> None:
        self._build(listed("net", checkpoint))
        self._model.optimizer.set_weights(listed("optimizer", checkpoint))

    def _build(self, net: list[np.ndarray]) -> None:
        # Unlike Adam's, these steps shrink with the updates, so alpha keeps its meaning.
        optimizer = import_keras().optimizers.SGD(LEARNING_RATE, MOMENTUM)
        self._model = keras_model(net)
        self._model.compile(optimizer, "mean_squared_error")
        optimizer.build(self._model.trainable_variables)

    def _values(self) -> np.ndarray:
        return forward(self._model.get_weights(), self._encoding.inputs)

    def _learn(self, gym: Gym, hands: int) -> float:
        """Play some hands, fit the net to the values that they leave, and return the loss."""
        settings = self._settings
        left = 1 - settings.fade * gym.played / gym.hands
        settings = replace(settings, alpha=settings.alpha * left, epsilon=settings.epsilon * left)
        gym.play(learner := Learner(self._values().tolist(), self._encoding, settings), hands)
        targets = np.array(learner.table, np.float32)
        for _ in range(FITTING_STEPS):
            loss = self._model.train_on_batch(self._encoding.inputs, targets)
        return float(loss)

    def _log(self, gym: Gym, loss: float) -> None:
        values, hits = self._values(), self._encoding.hits(self._model.get_weights())
        gym.log("Loss", loss)
        watched = {
            f"{verb} {name}": values[self._encoding.row_of[state], action]
            for name, state in WATCHED.items()
            for verb, action in (("hit", HITTING), ("stand on", STANDING))
        }
        gym.log("Q-values", watched)
        exact = exact_return(hits.__contains__, chasing=gym.rules.dealer == "chasing")
        gym.log("Exact bb/100, alone at the table", 100 * exact)

    def _draw(self, gym: Gym) -> None:
        values = self._values()
        gains = values[:, HITTING] - values[:, STANDING]
        cells = [
            [gains[self._encoding.row_of[State(*holding, upcard)]] for upcard in UPCARDS]
            for holding in HOLDINGS
        ]
        rows = [f"{'soft' if soft else 'hard'} {total}" for total, soft in HOLDINGS]
        columns = [f"against {'ace' if upcard == 11 else upcard}" for upcard in UPCARDS]
        gym.heat_map("Q(hit) - Q(stand)", cells, rows, columns)
