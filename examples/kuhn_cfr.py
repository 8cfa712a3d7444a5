"""Solving Kuhn poker by counterfactual regret minimisation (Zinkevich and others, 2007).

Run this file to train, see a leaderboard and measure the result. It is a bot too, as in
`arena exploit examples/kuhn_cfr.py --game kuhn`.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import arena
from arena import Action, Hand, Move, View

Cards = tuple[str, ...]
Spot = tuple[Cards, tuple[Move, ...]]  # an information set: a player's card, and the betting
Weights = dict[Action, float]

DEALS = [arena.new_hand(game="kuhn", holes=cards) for cards in permutations(["Js", "Qs", "Ks"], 2)]


def in_proportion(weights: Weights) -> Weights:
    """Turn weights into chances. If none is above zero, every action is as likely."""
    total = sum(max(weight, 0) for weight in weights.values())
    return {x: max(y, 0) / total if total else 1 / len(weights) for x, y in weights.items()}


class Solver:
    """Vanilla CFR, in which the players take turns to learn."""

    def __init__(self) -> None:
        self.regrets: dict[Spot, Weights] = defaultdict(lambda: defaultdict(float))
        self.played: dict[Spot, Weights] = defaultdict(lambda: defaultdict(float))
        self.current: dict[Spot, Weights] = {}

    def iterate(self) -> None:
        for learner in (0, 1):
            self.current = {spot: in_proportion(each) for spot, each in self.regrets.items()}
            for hand in DEALS:
                self.walk(hand, learner, 1.0, 1.0)

    def walk(self, hand: Hand, learner: int, own_reach: float, other_reach: float) -> float:
        """Return what the learner expects to win from here, and add to its regrets."""
        if hand.actor is None:
            return hand.won[learner]
        spot = (hand.holes[hand.actor], hand.history)
        mix = self.current.get(spot) or in_proportion(dict.fromkeys(hand.actions(), 0))
        if hand.actor != learner:
            return sum(
                chance * self.walk(hand.after(action), learner, own_reach, other_reach * chance)
                for action, chance in mix.items()
            )
        values = {
            action: self.walk(hand.after(action), learner, own_reach * chance, other_reach)
            for action, chance in mix.items()
        }
        value = sum(mix[action] * values[action] for action in mix)
        for action in mix:
            self.regrets[spot][action] += other_reach * (values[action] - value)
            self.played[spot][action] += own_reach * mix[action]
        return value


def solve(iterations: int) -> dict[Spot, Weights]:
    """Return the average strategy, which is the one that nears an equilibrium."""
    solver = Solver()
    for _ in range(iterations):
        solver.iterate()
    return {spot: in_proportion(weights) for spot, weights in solver.played.items()}


def value_of(hand: Hand, policy: dict[Spot, Weights]) -> float:
    """Work out what the first player wins if both keep to the policy."""
    if hand.actor is None:
        return hand.won[0]
    mix = policy[hand.holes[hand.actor], hand.history]
    return sum(chance * value_of(hand.after(action), policy) for action, chance in mix.items())


class KuhnCfr(arena.Bot):
    """Plays Kuhn poker by its own CFR."""

    games = ("kuhn",)

    def __init__(self, iterations: int = 300) -> None:
        self.policy = solve(iterations)

    def act(self, view: View) -> Action:
        mix = self.policy[view.hole, view.history]
        return self.rng.choices([*mix], [*mix.values()])[0]

    def strategy(self, view: View, holes: Sequence[Cards]) -> dict[Action, list[float]]:
        """Publish the chances, so that `arena exploit` is exact."""
        mixes = [self.policy[hole, view.history] for hole in holes]
        return {action: [mix[action] for mix in mixes] for action in mixes[0]}


if __name__ == "__main__":
    bot = KuhnCfr()
    value = sum(value_of(hand, bot.policy) for hand in DEALS) / len(DEALS)
    print(f"The first player wins {value:.5f} chips a hand. In theory it is {-1 / 18:.5f}.")
    print(f"Exploitability: {arena.exploit(bot, game='kuhn').exploitability:.5f} chips a hand.")
    print(arena.run_tournament([bot, "cfr", "random"], game="kuhn", hands=4000, seed=1))
