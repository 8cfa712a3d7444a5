"""The default's learning: proximal policy optimisation (Schulman and others, 2017).

It departs from the paper in one way. Pots differ a hundredfold, so the critic also learns how
widely results spread in each spot, and advantages are measured in those spreads.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena import Gym
from bots.nets import forward, import_keras, keras_model, listed, new_net, numbered
from bots.sixnet.explorer import Decisions, Explorer
from bots.sixnet.fitting import Fitter
from bots.sixnet.inputs import INPUTS
from bots.sixnet.policy import MOVES, Policy
from bots.sixnet.settings import Settings

CLIP = 0.2  # how far a round may change a move's chance
EARLIER_VERSIONS = 8
SPREADS = (-4.0, 1.5)  # the logarithm's limits, in stakes


class PolicyGradient:
    def __init__(self, settings: Settings, rng: np.random.Generator) -> None:
        self.settings = settings
        hidden = (settings.width, settings.width)
        actor = new_net((INPUTS, *hidden, len(MOVES)), rng)
        actor[-1][2:] = -1  # at first the raises together are about as likely as a call
        self.actor = Fitter(keras_model(actor), policy_loss)
        self.critic = Fitter(keras_model(new_net((INPUTS, *hidden, 2), rng)), critic_loss)
        self.earlier: list[list[np.ndarray]] = []

    def learn(self, gym: Gym, hands: int) -> None:
        """Play one round, and update the nets."""
        settings, left = self.settings, 1 - gym.played / gym.hands
        net = self.net()
        if gym.played * EARLIER_VERSIONS >= len(self.earlier) * gym.hands:
            self.earlier.append(net)
        if not (rows := self._play(gym, hands)):
            return
        decisions = Decisions(*(np.array(column, np.float32) for column in zip(*rows, strict=True)))
        inputs, barred, move, stakes, *_ = decisions
        value, log_spread = forward(self.critic.weights(), inputs).T
        advantage = advantages(decisions, value * stakes, settings.trace_decay) / stakes
        log_chances = log_softmax(forward(net, inputs) + barred)
        chosen = np.eye(len(MOVES))[move.astype(int)]
        targets = np.column_stack(
            [
                barred,
                chosen,
                (log_chances * chosen).sum(axis=1),
                advantage / np.exp(log_spread.clip(*SPREADS)),
                np.full(len(move), settings.entropy * left),
            ]
        )
        rate, epochs = settings.rate * left, settings.epochs
        losses = {
            "policy": self.actor.fit(inputs, targets, rate, epochs, gym.rng),
            "critic": self.critic.fit(inputs, (value + advantage)[:, None], rate, epochs, gym.rng),
        }
        gym.log("Loss", losses)
        gym.log("Entropy of the policy", -(np.exp(log_chances) * log_chances).sum(axis=1).mean())
        gym.log("Share of moves", dict(zip(MOVES, chosen.mean(axis=0), strict=True)))

    def _play(self, gym: Gym, hands: int) -> list[tuple[object, ...]]:
        """Play half at the run's own table, a third heads-up, and the rest at any size."""
        explorer = Explorer(self.net())
        twins = [Policy(net) for net in (*self.earlier[-EARLIER_VERSIONS // 2 :], explorer.net)]
        tables = [(2, hands // 3), (int(gym.rng.integers(3, 10)), hands // 6)]
        tables.append((gym.rules.seats, hands - hands // 3 - hands // 6))
        return [
            row
            for seats, share in tables
            for copy in gym.play_copies(explorer, share, twins=twins, seats=seats)
            for row in copy.rows
        ]

    def net(self) -> list[np.ndarray]:
        return self.actor.weights()

    def checkpoint(self) -> dict[str, np.ndarray]:
        earlier = [np.stack(layer) for layer in zip(*self.earlier, strict=True)]
        return (
            numbered("actor", self.actor.variables)
            | numbered("critic", self.critic.variables)
            | numbered("earlier", earlier)
        )

    def restore(self, checkpoint: Mapping[str, np.ndarray]) -> None:
        self.actor.restore(listed("actor", checkpoint))
        self.critic.restore(listed("critic", checkpoint))
        self.earlier = [list(net) for net in zip(*listed("earlier", checkpoint), strict=True)]


def advantages(decisions: Decisions, values: np.ndarray, trace: float) -> np.ndarray:
    """How much better each decision turned out than its value: the λ-return, undiscounted."""
    goes_on = 1 - decisions.last
    result: list[float] = (decisions.reward + goes_on * np.roll(values, -1) - values).tolist()
    for row in np.flatnonzero(goes_on)[::-1].tolist():
        result[row] += trace * result[row + 1]
    return np.array(result)


def log_softmax(scores: np.ndarray) -> np.ndarray:
    result: np.ndarray = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return result


def policy_loss(targets: Any, scores: Any) -> Any:
    """The clipped objective, less a bonus for keeping options open."""
    ops, moves = import_keras().ops, len(MOVES)
    barred, chosen = targets[:, :moves], targets[:, moves : 2 * moves]
    log_chance_then, advantage, bonus = ops.unstack(targets[:, 2 * moves :], axis=1)
    log_chances = ops.log_softmax(scores + barred)
    ratio = ops.exp(ops.sum(log_chances * chosen, axis=1) - log_chance_then)
    gain = ops.minimum(ratio * advantage, ops.clip(ratio, 1 - CLIP, 1 + CLIP) * advantage)
    return bonus * ops.sum(ops.exp(log_chances) * log_chances, axis=1) - gain


def critic_loss(returns: Any, outputs: Any) -> Any:
    """The negative log-likelihood of a normal distribution with the value and spread given."""
    ops = import_keras().ops
    value, log_spread = ops.unstack(outputs, axis=1)
    kept = ops.clip(log_spread, *SPREADS)
    error = (returns[:, 0] - value) / ops.exp(kept)
    return error**2 / 2 + kept + (log_spread - kept) ** 2
