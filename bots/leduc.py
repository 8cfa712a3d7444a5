"""What `cfr` and `deepstack` share: playing, publishing and judging by a solver's strategy."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from arena import CALL, FOLD, Action, Bot, Judgement, View, raise_to
from solvers.leduc import LEDUC, RANKS, Spot, spot_after, whole_strategy
from solvers.values import reach_of, values_of

NEVER = 1e-3  # a smaller reach is left over from a solve's first iterations


class LeducPlayer(Bot):
    """Plays Leduc, or Kuhn, which has the same ranks and no board."""

    games: tuple[str, ...] = ("leduc",)
    _model = LEDUC

    def plan(self, spot: Spot) -> Mapping[Spot, np.ndarray]:
        """Each rank's chance of each next spot."""
        raise NotImplementedError

    def act(self, view: View) -> Action:
        strategy = self.strategy(view, [view.hole])
        return self.rng.choices([*strategy], [chance for (chance,) in strategy.values()])[0]

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, list[float]]:
        plan = self.plan(spot_after(view.history, view.board, RANKS))
        return {_action(view, spot): plan[spot][_ranks(holes)].tolist() for spot in plan}

    def judge(
        self, view: View, action: Action, holes: Sequence[tuple[str, ...]]
    ) -> Judgement | str:
        """Value each action exactly: by the best that can follow it, against its own strategy."""
        nodes, reach, values = self._best_responses
        spot, own = spot_after(view.history, view.board, RANKS), view.position
        (rank,), ranges = _ranks([view.hole]), reach[:, nodes[spot]]
        if not (chance := self._model.matchups.chances[spot.board, rank] @ ranges[1 - own]):
            return "the opponent made a move that the judge never makes"
        plan, held = self.plan(spot), _ranks(holes)
        actions, after = [_action(view, x) for x in plan], values[own, [nodes[x] for x in plan]]
        worth = after[:, rank] / chance + self._model.paid(spot.betting)[own]
        # Its strategy is arbitrary for a rank that it never brings here, so that plays the best.
        best = np.eye(len(plan))[:, after.argmax(axis=0)]
        mix = np.where(ranges[own] < NEVER, best, [*plan.values()])[:, held]
        return Judgement(
            dict(zip(actions, worth.tolist(), strict=True)),
            dict(zip(actions, mix.tolist(), strict=True)),
            ranges[:, held].tolist(),
        )

    @cached_property
    def _best_responses(self) -> tuple[dict[Spot, int], np.ndarray, np.ndarray]:
        """Each spot's node, and [players, nodes, ranks] its own reach and a response's values."""
        game = self._model
        (tree, spots), strategy = game.whole, whole_strategy(lambda path: self.plan(path[-1]), game)
        reach = [reach_of(tree, strategy, player) for player in range(2)]
        values = [values_of(tree, game.matchups, strategy, x, best=True) for x in range(2)]
        return {spot: node for node, spot in enumerate(spots)}, np.array(reach), np.array(values)


def _action(view: View, spot: Spot) -> Action:
    """The action that leads there."""
    return {"f": FOLD, "c": CALL, "r": raise_to(view.min_raise_to)}[spot.betting[-1]]


def _ranks(holes: Sequence[tuple[str, ...]]) -> list[int]:
    return [RANKS.index(card[0]) for (card,) in holes]
