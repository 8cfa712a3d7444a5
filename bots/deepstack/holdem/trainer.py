"""What `arena train deepstack --game holdem` runs.

Each stage solves more situations with the nets as they are, and then fits them all again.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from arena import Gym, Trainer
from bots.deepstack.holdem.examples import FLOPS_A_MEAN, TURNS_A_FLOP, ExampleJob, Examples
from bots.deepstack.holdem.fitting import NetFitter, first_weights
from bots.deepstack.holdem.settings import Settings
from bots.deepstack.holdem.threads import one_thread
from bots.deepstack.holdem.value_nets import NETS
from bots.nets import listed
from bots.presets import settings_of
from solvers.holdem.features import FEATURES
from solvers.holdem.preflop import class_tables

TABLES = ("edges", "outlook")
TURNS_A_SAMPLED_FLOP = 4
DRAWN_VALUES = 1000


class HoldemTrainer(Trainer):
    unit = "turn situations"
    hands = 6400
    against = ("equity",)
    test_hands = 0  # a match long enough to tell would take longer than the stage

    def __init__(self, **changes: Any) -> None:
        self._settings = settings_of({"default": Settings()}, "default", changes)
        self._tables: dict[str, np.ndarray] = {}
        self._fitters: dict[str, NetFitter] = {}

    def train(self, gym: Gym, hands: int) -> None:
        if not self._fitters:
            tables = one_thread(class_tables)(self._settings.boards, gym.rng)
            self._tables = dict(zip(TABLES, tables, strict=True))
            self._fitters = {
                x: NetFitter(x, first_weights(size, gym.rng)) for x, size in NETS.items()
            }
        rate = self._settings.rate * (1 - (gym.played + hands / 2) / gym.hands)
        errors = {}
        for make, total, size in (
            (ExampleJob.on_one_flop, hands, TURNS_A_FLOP),
            (ExampleJob.before_the_flop, -(-hands // TURNS_A_SAMPLED_FLOP), FLOPS_A_MEAN),
        ):
            for name, fresh in self._examples(gym, make, total, size).items():
                errors[name.replace("_", " ")] = self._teach(gym, name, fresh, hands, rate)
        gym.log("Mean absolute error on fresh situations (pots)", errors)

    def weights(self) -> dict[str, np.ndarray]:
        nets = (each.weights().items() for each in self._fitters.values())
        return self._tables | {name: array for net in nets for name, array in net}

    def checkpoint(self) -> dict[str, np.ndarray]:
        states = (each.checkpoint().items() for each in self._fitters.values())
        return self.weights() | {name: array for state in states for name, array in state}

    def restore(self, checkpoint: Mapping[str, Any]) -> None:
        self._tables = {name: checkpoint[name] for name in TABLES}
        self._fitters = {name: NetFitter(name, listed(name, checkpoint)) for name in NETS}
        for fitter in self._fitters.values():
            fitter.restore(checkpoint)

    def _examples(
        self, gym: Gym, make: Callable[[ExampleJob], Examples], total: int, size: int
    ) -> Examples:
        sizes = np.diff([*range(0, total, size), total]).tolist()
        arrays, rngs = self.weights(), gym.rng.spawn(len(sizes))
        jobs = [
            ExampleJob(arrays, self._settings.visited, *x) for x in zip(rngs, sizes, strict=True)
        ]
        made = []
        for examples in gym.map(make, jobs):
            made.append(examples)
            gym.advance(len(examples.get("turn", ())))
        return {name: np.concatenate([each[name] for each in made]) for name in made[0]}

    def _teach(self, gym: Gym, name: str, fresh: np.ndarray, hands: int, rate: float) -> float:
        """Fit one net, and return its error on the fresh examples before it had seen them."""
        fitter, settings = self._fitters[name], self._settings
        error, predicted = fitter.errors(fresh)
        if name == "turn":
            drawn = gym.rng.choice(predicted.size, DRAWN_VALUES)
            truth, guess = (x.ravel()[drawn] for x in (fresh[..., FEATURES], predicted))
            gym.predictions("Gains on fresh turns (pots)", truth, guess)
        # Only the turn's examples are exact. The others came from older nets, so half are dropped.
        stale = 0 if name == "turn" else len(fresh) // 2
        fitter.examples = np.concatenate([fitter.examples, fresh])[stale:]
        fitter.fit(hands * settings.epochs, settings.batch, rate, gym.rng)
        return error
