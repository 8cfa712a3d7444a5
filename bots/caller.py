from collections.abc import Sequence

from arena import CALL, Action, Bot, View


class Caller(Bot):
    """Always checks or calls.

    Of moves that are no bets, it makes the first.
    """

    games = ("holdem", "limit", "leduc", "poker")  # the last is every poker game, plugins included
    cost = 1e-6
    interleaves = True

    def act(self, view: View) -> Action:
        return view.choices[0].action if view.choices else CALL

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, float]:
        return {self.act(view): 1}
