from collections.abc import Sequence

from arena import CALL, Action, Bot, View, raise_to


class Bluffer(Bot):
    """Always raises the minimum, and calls when it can't.

    Of moves that are no bets, it makes the first.
    """

    games = ("holdem", "limit", "leduc", "poker")  # the last is every poker game, plugins included
    cost = 1e-6
    interleaves = True

    def act(self, view: View) -> Action:
        if view.choices:
            return view.choices[0].action
        return raise_to(view.min_raise_to) if view.can_raise else CALL

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, float]:
        return {self.act(view): 1}
