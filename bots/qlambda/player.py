"""The trained bot."""

from collections.abc import Sequence
from pathlib import Path

from arena import Action, ArenaError, Bot, View
from bots.presets import checked, load_preset
from bots.qlambda.policy import Arrays, Policy, blank_arrays
from bots.qlambda.states import readings_of
from bots.qlambda.trainer import QLambdaTrainer


class QLambda(Bot):
    """Plays the best action in tables that it learned by Q(λ)."""

    cost = 5e-5
    interleaves = True
    trainer = QLambdaTrainer

    def __init__(self, weights: str | None = None, preset: str | None = None) -> None:
        """Load the tables. A file of `weights` is for one game, and knows its own preset."""
        shipped = [Path(__file__).with_name(f"{checked(preset)}-{x}.npz") for x in self.games]
        files = shipped if weights is None else [Path(str(weights))]
        self._policies = dict(self._load(file, preset) for file in files)
        self.games = tuple(self._policies)

    def act(self, view: View) -> Action:
        spot = self._policies[view.setup.game].spot(view)
        return spot.actions[spot.best]

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, list[bool]]:
        readings = readings_of(holes, view.board)
        examples = dict(zip(readings, holes, strict=True))  # holes that read alike are played alike
        played = {each: self.act(view._replace(hole=hole)) for each, hole in examples.items()}
        answers = [played[each] for each in readings]
        return {action: [each == action for each in answers] for action in dict.fromkeys(answers)}

    def _load(self, file: Path, preset: str | None) -> tuple[str, Policy]:
        trained_as, weights = load_preset(file, self, preset)
        if _layout(weights.arrays) != _layout(blank_arrays(trained_as)):
            raise ArenaError(f"The tables in {file} have the wrong shapes. Train it again.")
        return weights.game, Policy(weights.arrays)


def _layout(arrays: Arrays) -> dict[str, object]:
    return {name: (array.shape, array.dtype) for name, array in arrays.items()}
