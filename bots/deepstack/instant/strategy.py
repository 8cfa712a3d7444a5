"""Its strategy and values, straight from the nets."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

import numpy as np
from threadpoolctl import ThreadpoolController

from arena import FOLD, Action, Judgement, View
from bots.cards import Cards, numbers
from bots.deepstack.holdem.table import action_of, numbers_of
from bots.deepstack.instant.lines import (
    BOARD_SIZES,
    CHOICES,
    FOLDS,
    Line,
    choices_at,
    line_of,
    pot_after,
)
from bots.deepstack.instant.nets import nets_in, outputs_of, spot_features
from bots.equity import Equity
from solvers.holdem.betting import Spot
from solvers.holdem.hands import CLASSES
from solvers.holdem.readings import hand_features

MIN_CHANCE = 0.02  # any smaller is mostly a net's blur between hands that are played apart
# Taken off the log-odds of a fold after the flop. Its lessons trust the opponent to hold the
# solver's range, so as taught it folds too often to one that has kept weaker hands.
STUBBORNNESS = 0.4

_IN_A_CROWD = Equity()  # the re-solver's own rule for a crowd takes a hundred times as long
_, _ONE_OF_A_CLASS = np.unique(CLASSES, return_index=True)  # before the flop suits do not matter


class InstantStrategy:
    def __init__(self, arrays: Mapping[str, np.ndarray], path: object) -> None:
        self._nets = nets_in(arrays, path)
        self._on_one_thread = ThreadpoolController().wrap(limits=1)(outputs_of)
        self._by_class = lru_cache(maxsize=256)(partial(self._run, cards=(), hands=_ONE_OF_A_CLASS))

    def warm_up(self) -> None:
        hand_features((10, 20, 30), np.zeros(1, np.int64))

    def strategy(self, view: View, holes: Sequence[Cards]) -> dict[Action, list[float]]:
        if not (line := line_of(view)):
            if len(holes) == 1:
                return {_IN_A_CROWD.act(view._replace(hole=holes[0])): [1.0]}
            return {x: [*map(float, row)] for x, row in _IN_A_CROWD.strategy(view, holes).items()}
        _, choices, outputs = self._outputs(line, view, holes)
        logits = outputs.T.take([*choices], axis=0)
        if view.board and FOLDS in choices:
            logits[0] -= STUBBORNNESS
        chances = np.exp(logits - logits.max(axis=0))
        chances *= chances >= MIN_CHANCE * chances.sum(axis=0)
        chances /= chances.sum(axis=0)
        strategy: dict[Action, np.ndarray] = {}
        for bet, row in zip(choices.values(), chances, strict=True):
            action = action_of(view, bet)
            strategy[action] = strategy[action] + row if action in strategy else row
        return {action: row.tolist() for action, row in strategy.items()}

    def values(self, view: View, holes: Sequence[Cards]) -> dict[Action, list[float]] | None:
        if not (line := line_of(view)):
            return None
        (spot, choices, outputs), own = self._outputs(line, view, holes), view.position
        paid_earlier = view.setup.stacks[own] - view.stacks[own] - view.bets[own]
        values: dict[Action, list[float]] = {}
        for choice, bet in choices.items():
            theirs = outputs[:, 2 * CHOICES + choice] * pot_after(spot, bet)
            if bet < 0:
                theirs = np.full(len(holes), spot.pot / 2 + spot.bets[spot.actor])
            values.setdefault(action_of(view, bet), (spot.pot / 2 - paid_earlier - theirs).tolist())
        return values

    def judge(self, view: View, action: Action, holes: Sequence[Cards]) -> Judgement | str:
        """Value each choice by the net, and a bet of another size between the nearest two."""
        if len(view.stacks) > 2 or not (line := line_of(view)):
            return "deepstack judges only heads-up hands"
        spot, choices, (outputs,) = self._outputs(line, view, [view.hole])
        own, staked = outputs[CHOICES:].tolist(), spot.bets[view.position]
        folding = -spot.pot / 2 - staked
        by_bet = {  # a bet can lose no more than itself, since a fold may follow it
            bet: max(own[choice] * pot_after(spot, bet) - folding, staked - bet)
            for choice, bet in choices.items()
            if bet >= 0
        }
        worth = {action_of(view, bet): chips for bet, chips in by_bet.items()}
        worth |= {FOLD: 0} if view.to_call or action == FOLD else {}
        sized = np.interp(min(action.amount, spot.stack), [*by_bet], [*by_bet.values()])
        worth.setdefault(action, float(sized))
        return Judgement(worth, self.strategy(view, holes))

    def _outputs(
        self, line: Line, view: View, holes: Sequence[Cards]
    ) -> tuple[Spot, dict[int, int], np.ndarray]:
        hands, (spot, choices) = numbers_of(holes), _turn_after(line)
        if not view.board:
            return spot, choices, self._by_class(line)[CLASSES[hands]]
        return spot, choices, self._run(line, tuple(numbers(view.board).tolist()), hands)

    def _run(self, line: Line, cards: tuple[int, ...], hands: np.ndarray) -> np.ndarray:
        run = outputs_of if len(hands) == 1 else self._on_one_thread  # a limit costs as much as one
        net = self._nets[BOARD_SIZES.index(len(cards))]
        outputs: np.ndarray = run(net, spot_features(line, cards), hand_features(cards, hands))
        return outputs


@lru_cache(maxsize=1024)
def _turn_after(line: Line) -> tuple[Spot, dict[int, int]]:
    *_, (street, spot) = line.turns()
    return spot, choices_at(street, spot)
