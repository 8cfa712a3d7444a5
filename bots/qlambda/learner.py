"""The bot that sits in the gym: it explores, and learns as it plays by Q(λ)."""

from math import sqrt

from arena import Action, Bot, Outcome, View
from bots.qlambda.policy import FOLDS, ActionValues, Policy
from bots.qlambda.settings import Settings
from bots.qlambda.states import depth


class Learner(Bot):
    """The bot in training. A hand is an undiscounted episode, whose rewards sum to its winnings."""

    def __init__(self, policy: Policy, settings: Settings) -> None:
        self.policy, self.settings = policy, settings
        self._charged = 0  # chips, so far in this hand

    def act(self, view: View) -> Action:
        spot = self.policy.spot(view)
        chosen, best_value = self._explore(view, spot), max(spot.values.values())
        # Charging for chips as they go in keeps them out of later values, so a fold is worth 0.
        paid = view.setup.stacks[view.position] - view.stacks[view.position]
        charge = 0 if self.settings.sunk_costs else paid - self._charged
        self._charged += charge
        cut = self.settings.cut_traces and spot.values[chosen] < best_value
        decay = 0 if cut else self.settings.trace_decay
        for table, row in zip(self.policy.tables, spot.rows, strict=True):
            table.update(best_value - charge / view.setup.big_blind, decay)
            table.visit((*row, chosen), self.settings.alpha)
        return spot.actions[chosen]

    def end_hand(self, outcome: Outcome) -> None:
        reward = outcome.won[outcome.position] + self._charged
        for table in self.policy.tables:
            table.update(reward / outcome.setup.big_blind, 0)
        self._charged = 0

    def _explore(self, view: View, spot: ActionValues) -> int:
        if self.rng.random() < self.settings.epsilon:
            return self.rng.choice(list(spot.actions))
        # Results swing with the pot and with what may still be bet, except those of a fold.
        swing = (view.pot + view.to_call) * sqrt(1 + depth(view)) / view.setup.big_blind
        bonus = self.settings.optimism * swing
        hopes = {
            action: value if action == FOLDS else value + bonus / sqrt(1 + spot.visits[action])
            for action, value in spot.values.items()
        }
        return max(hopes, key=hopes.__getitem__)
