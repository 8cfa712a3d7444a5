"""What `arena train qlambda` runs."""

from collections.abc import Mapping
from typing import Any

from arena import Gym, Trainer
from bots.presets import settings_of
from bots.qlambda.charts import log_heat_map, log_watched_values
from bots.qlambda.learner import Learner
from bots.qlambda.policy import Arrays, Policy, blank_arrays
from bots.qlambda.settings import PRESETS

ROUND_HANDS = 250  # between points on the charts, and between changes of table
MAX_POINTS = 200
MIXED_TABLES = (2, 2, 2, 2, 2, 2, 3, 4, 6, 6, 6, 9)


class QLambdaTrainer(Trainer):
    hands = 50_000
    against = ("random", "bluffer", "caller", "equity", "self")

    def __init__(self, preset: str = "default", **changes: Any) -> None:
        self._settings = settings_of(PRESETS, preset, changes)
        self._arrays = blank_arrays(preset)

    def train(self, gym: Gym, hands: int) -> None:
        learner = Learner(Policy(self._arrays), self._settings)
        states = learner.policy.tables[0]
        rounds_a_point = 1 + gym.hands // (ROUND_HANDS * MAX_POINTS)
        for rounds, left in enumerate(range(hands, 0, -ROUND_HANDS), 1):
            seats = gym.rng.choice(MIXED_TABLES) if self._settings.mix_tables else gym.rules.seats
            gym.play(learner, min(left, ROUND_HANDS), seats=int(seats))
            if rounds % rounds_a_point == 0 or left <= ROUND_HANDS:
                log_watched_values(gym, states)
        log_heat_map(gym, states)

    def weights(self) -> Arrays:
        return self._arrays

    def restore(self, checkpoint: Mapping[str, Any]) -> None:
        self._arrays = dict(checkpoint)
