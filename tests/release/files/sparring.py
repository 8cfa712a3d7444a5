from arena import CALL, FOLD, HIT, STAND, Bot, raise_to


class Sparring(Bot):
    """Plays every game at random, with bets small enough to reach the later streets."""

    games = ("holdem", "limit", "leduc", "blackjack")

    def __init__(self, boldness=0.3):
        self.boldness = boldness

    def act(self, view):
        draw = self.rng.random()
        if view.setup.game == "blackjack":
            return HIT if view.total < 12 + 8 * draw else STAND
        if view.can_raise and draw < self.boldness:
            return raise_to(view.pot_raise(self.rng.choice([0.3, 0.5, 1, 2])))
        return FOLD if view.to_call and draw > 0.85 else CALL
