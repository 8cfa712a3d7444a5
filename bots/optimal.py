from arena import HIT, STAND, Action, BlackjackView, Bot, blackjack_total
from solvers.blackjack import State, best_policy


class Optimal(Bot):
    """Plays as well as a lone player can against the table's dealer."""

    games = ("blackjack",)
    cost = 3e-6
    interleaves = True

    def act(self, view: BlackjackView) -> Action:
        hits = best_policy(chasing=view.setup.dealer == "chasing")
        return HIT if hits(state_of(view)) else STAND


def state_of(view: BlackjackView) -> State:
    return State(view.total, view.soft, blackjack_total([view.dealer_card]))
