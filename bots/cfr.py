import numpy as np

from arena import MatchInfo
from bots.leduc import LeducPlayer
from solvers.leduc import KUHN, LEDUC, Spot, equilibrium

MODELS = {"leduc": LEDUC, "kuhn": KUHN}


class Cfr(LeducPlayer):
    """Plays an equilibrium of the whole game, solved by discounted CFR."""

    games = tuple(MODELS)
    cost = 2e-5
    interleaves = free_strategy = True

    def start_match(self, match: MatchInfo) -> None:
        self._model = MODELS[match.rules.game]
        self._strategy = equilibrium(self._model)

    def plan(self, spot: Spot) -> dict[Spot, np.ndarray]:
        return {child: self._strategy[child] for child in self._model.describe(spot).children}
