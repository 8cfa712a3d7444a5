"""`arena train sixnet`: rounds of play, each followed by an update of the net."""

from collections.abc import Mapping

import numpy as np

from arena import Gym, Trainer
from bots.nets import numbered
from bots.presets import settings_of
from bots.sixnet.classic import ClassicDescent
from bots.sixnet.gradient import PolicyGradient
from bots.sixnet.settings import PRESETS

HANDS = {"default": 120_000, "classic": 30_000}


class SixNetTrainer(Trainer):
    seats = 6
    # Neighbours in this list share tables, so it runs from a wild game to a sober one.
    against = (
        "random", "bluffer", "caller", "equity", "self",
        "equity", "self", "equity", "equity", "self", "caller", "random", "bluffer",
    )  # fmt: skip

    def __init__(self, preset: str = "default", **changes: float) -> None:
        self._settings = settings_of(PRESETS, preset, changes)
        self._method = ClassicDescent if preset == "classic" else PolicyGradient
        self._learner: PolicyGradient | ClassicDescent | None = None
        self.hands = HANDS[preset]

    def train(self, gym: Gym, hands: int) -> None:
        for start in range(0, hands, self._settings.round):
            self._built(gym.rng).learn(gym, min(self._settings.round, hands - start))

    def weights(self) -> Mapping[str, np.ndarray]:
        assert self._learner
        return numbered("net", self._learner.net())

    def checkpoint(self) -> Mapping[str, np.ndarray]:
        assert self._learner
        return self._learner.checkpoint()

    def restore(self, checkpoint: Mapping[str, np.ndarray]) -> None:
        self._built(np.random.default_rng(0)).restore(checkpoint)

    def _built(self, rng: np.random.Generator) -> PolicyGradient | ClassicDescent:
        """Return the learner, built at first use since its weights come from the run's seed."""
        if not self._learner:
            self._learner = self._method(self._settings, rng)
        return self._learner
