"""The `classic` preset: 5 × 8 numbers in, one move out, and a loss that cannot teach it to win."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena import CALL, FOLD, Action, Bot, Gym, Outcome, View, raise_to
from bots.cards import BOARD_SIZES, numbers
from bots.nets import (
    LEAK,
    Net,
    forward,
    import_keras,
    keras_model,
    leaky_relu,
    listed,
    new_net,
    numbered,
)
from bots.sixnet.fitting import Fitter
from bots.sixnet.settings import Settings
from solvers.evaluator import CATEGORY_SHIFT, STRAIGHT_FLUSH
from solvers.holdings import strength_and_nuts

STAGES, STACKS = 5, 6
SHAPE = (STAGES, STACKS + 2)
INPUTS = SHAPE[0] * SHAPE[1]

_TOP_STRENGTH = STRAIGHT_FLUSH + 1 << CATEGORY_SHIFT


def stages_of(view: View) -> np.ndarray:
    """Encode the hand's start and its four streets as [5, 8]. Those still to come are zeros.

    A row has our stack and the next five to our left, in hundreds of big blinds, as its stage
    ended or as they are now. Then come our hand's strength and the best that the board allows.
    """
    setup, table = view.setup, np.zeros(SHAPE, np.float32)
    order = np.roll(range(len(setup.stacks)), -view.position)[:STACKS]
    table[0, : len(order)] = np.take(setup.stacks, order)
    stacks = np.subtract(setup.stacks, setup.antes).clip(0)
    for row, (street, cards) in enumerate(BOARD_SIZES.items(), 1):
        if cards > len(view.board):
            break
        bets = [0] * len(stacks) if cards else list(setup.blinds)
        for move in view.history:
            if move.street == street and move.amount:
                bets[move.position] = move.amount
        stacks = (stacks - bets).clip(0)
        table[row, : len(order)] = stacks[order]
        table[row, STACKS:] = strength_and_nuts(numbers(view.hole), numbers(view.board[:cards]))
    table[:, :STACKS] /= 100 * setup.big_blind
    table[:, STACKS:] /= _TOP_STRENGTH
    return table


def action_for(output: float, view: View) -> Action:
    """Turn the net's output into an action. It is in big blinds, so the minimum bet is 1."""
    if output < 0 and view.to_call:
        return FOLD
    if output <= 1 or not view.can_raise:
        return CALL
    wanted = max(view.bets) + output * view.setup.big_blind
    return raise_to(min(max(wanted, view.min_raise_to), view.max_raise_to))


class Classic(Bot):
    def __init__(self, net: Net) -> None:
        self.net = net

    def act(self, view: View) -> Action:
        return action_for(self.predict(stages_of(view)), view)

    def predict(self, stages: np.ndarray) -> float:
        return float(leaky_relu(forward(self.net, stages.ravel()))[0])


class ClassicExplorer(Classic):
    def __init__(self, net: Net) -> None:
        super().__init__(net)
        self.rows: list[tuple[np.ndarray, float, float]] = []  # stages, earlier, won
        self._hand: list[tuple[np.ndarray, float]] = []
        self._earlier = 0.0

    def predict(self, stages: np.ndarray) -> float:
        output = super().predict(stages)
        self._hand.append((stages, self._earlier))
        self._earlier += abs(output)
        return output

    def end_hand(self, outcome: Outcome) -> None:
        won = outcome.won[outcome.position] / outcome.setup.big_blind
        self.rows += [(stages, earlier, won) for stages, earlier in self._hand]
        self._hand, self._earlier = [], 0.0


def classic_model(net: Net) -> Any:
    """Build a model from the stages and the sum of earlier moves' sizes, to this move and that sum.

    The second input goes round the net and into the loss, which a Sequential model cannot do.
    """
    keras = import_keras()
    stages, earlier = keras.Input(SHAPE), keras.Input((1,))
    move = keras.layers.LeakyReLU(LEAK)(keras_model(net)(keras.layers.Flatten()(stages)))
    return keras.Model([stages, earlier], keras.layers.Concatenate()([move, earlier]))


def classic_loss(won: Any, outputs: Any) -> Any:
    """The absolute size of the hand's moves so far, minus the amount won."""
    return abs(outputs[:, 0]) + outputs[:, 1] - won[:, 0]


class ClassicDescent:
    def __init__(self, settings: Settings, rng: np.random.Generator) -> None:
        self.settings = settings
        net = new_net((INPUTS, settings.width, settings.width, 1), rng)
        net[-2] *= 100  # a net that began at zero would have nothing to learn from this loss
        self.fitter = Fitter(classic_model(net), classic_loss)

    def learn(self, gym: Gym, hands: int) -> None:
        """Play one round, and update the net."""
        net, settings = self.net(), self.settings
        rate = settings.rate * (1 - gym.played / gym.hands)
        copies = gym.play_copies(ClassicExplorer(net), hands, twins=[Classic(net)])
        if not (rows := [row for copy in copies for row in copy.rows]):
            return
        stages, earlier, won = (np.array(column, np.float32) for column in zip(*rows, strict=True))
        inputs = [stages, earlier[:, None]]
        gym.log("Loss", self.fitter.fit(inputs, won[:, None], rate, settings.epochs, gym.rng))
        outputs = leaky_relu(forward(net, stages.reshape(-1, INPUTS)))
        gym.log("Mean size of the output, big blinds", np.abs(outputs).mean())

    def net(self) -> list[np.ndarray]:
        return self.fitter.weights()

    def checkpoint(self) -> dict[str, np.ndarray]:
        return numbered("model", self.fitter.variables)

    def restore(self, checkpoint: Mapping[str, np.ndarray]) -> None:
        self.fitter.restore(listed("model", checkpoint))
