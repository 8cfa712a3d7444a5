from arena import HIT, STAND, Action, BlackjackView, Bot


class Flat17(Bot):
    """Hits below 17, as a casino's dealer does."""

    games = ("blackjack",)
    cost = 1e-6
    interleaves = True

    def act(self, view: BlackjackView) -> Action:
        return HIT if view.total < 17 else STAND
