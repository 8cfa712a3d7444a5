"""What `cfr` and `deepstack` share: playing one card by a solver's strategy, and publishing it."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena import CALL, FOLD, Action, Bot, View, raise_to
from solvers.leduc import RANKS, Spot, spot_after


class LeducPlayer(Bot):
    """Plays Leduc, or Kuhn, which has the same ranks and no board."""

    games: tuple[str, ...] = ("leduc",)

    def plan(self, spot: Spot) -> Mapping[Spot, np.ndarray]:
        """Each rank's chance of each next spot."""
        raise NotImplementedError

    def act(self, view: View) -> Action:
        strategy = self.strategy(view, [view.hole])
        return self.rng.choices([*strategy], [chance for (chance,) in strategy.values()])[0]

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, list[float]]:
        actions = {"f": FOLD, "c": CALL, "r": raise_to(view.min_raise_to)}
        ranks = [RANKS.index(card[0]) for (card,) in holes]
        plan = self.plan(spot_after(view.history, view.board, RANKS))
        return {actions[spot.betting[-1]]: plan[spot][ranks].tolist() for spot in plan}
