"""What `arena train deepstack,strength=instant` runs.

Each stage has more hands solved, and trains briefly on all the lessons so far. The last stage goes
over them many times, so that early lessons count hardly more than late ones.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arena import ArenaError, Gym, Trainer
from bots.deepstack.instant.lessons import LessonJob
from bots.deepstack.instant.nets import STREETS
from bots.deepstack.instant.pupil import Exercises, Pupil, exercises_of
from bots.presets import settings_of, up_to

TEACHER = Path(__file__).parents[1] / "default-holdem.npz"
EARLY_EPOCHS = 0.25


@dataclass(frozen=True)
class Settings:
    rate: float = 0.003  # Adam's first step in each stage, which falls linearly to zero
    epochs: int = up_to(1000, 8)  # in the last stage


class InstantTrainer(Trainer):
    game = "holdem"
    unit = "solved trees"
    hands = 300
    against = ("equity",)

    @classmethod
    def for_game(cls, game: str | None) -> type[Trainer]:
        if game not in (None, cls.game):
            raise ArenaError(f"strength=instant is for {cls.game}, not {game}.")
        return cls

    def __init__(self, strength: str = "instant", **changes: Any) -> None:
        self._settings = settings_of({"default": Settings()}, "default", changes)
        self._pupils: list[Pupil] = []

    def train(self, gym: Gym, hands: int) -> None:
        with np.load(TEACHER) as file:
            teacher = dict(file)
        taught = []
        for each in gym.map(_taught, [LessonJob(teacher, rng) for rng in gym.rng.spawn(hands)]):
            taught.append(each)
            gym.advance(1)
        self._pupils = self._pupils or [Pupil.new(x, gym.rng) for x in range(len(STREETS))]
        epochs = self._settings.epochs if gym.played == gym.hands else EARLY_EPOCHS
        differences = {}
        for street, pupil in enumerate(self._pupils):
            lessons, *exercises = map(
                np.concatenate, zip(*(x[street] for x in taught), strict=True)
            )
            differences[STREETS[street]] = pupil.difference(fresh := Exercises(*exercises))
            pupil.take(lessons, fresh)
            pupil.fit(epochs, self._settings.rate, gym.rng)
        gym.log("Share of choices unlike the solver's, in fresh lessons", differences)

    def weights(self) -> dict[str, np.ndarray]:
        nets = (each.weights().items() for each in self._pupils)
        return {name: array.astype(np.float16) for net in nets for name, array in net}

    def checkpoint(self) -> dict[str, np.ndarray]:
        return {name: array for each in self._pupils for name, array in each.checkpoint().items()}

    def restore(self, checkpoint: Mapping[str, Any]) -> None:
        self._pupils = [Pupil.restored(street, checkpoint) for street in range(len(STREETS))]


def _taught(job: LessonJob) -> list[tuple[np.ndarray, ...]]:
    """Give each street's lessons, and the parts of their `Exercises`."""
    return [(each, *exercises_of(street, each)) for street, each in enumerate(job.run())]
