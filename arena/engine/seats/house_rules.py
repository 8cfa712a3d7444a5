"""A seat at a table where somebody speaks ACPC."""

from collections.abc import Sequence

from arena.bot import MatchInfo
from arena.engine.seats.seat import Answer, Seat
from arena.engine.seats.strategies import Strategy, Values
from arena.games.actions import CALL, Action
from arena.games.cards import Cards
from arena.games.views import Outcome, View
from arena.plugins.spec import Profile
from arena.protocols.acpc.games import within_acpc_rules


class AcpcRulesSeat:
    """A seat that keeps its bot from a move that ACPC cannot carry, at no fault to the bot."""

    listens = False

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.spec, self.isolation = seat.spec, seat.isolation

    def open(self, seed: int) -> None:
        self._seat.open(seed)

    def profile(self) -> Profile:
        return self._seat.profile()

    def start(self, match: MatchInfo) -> None:
        self._seat.start(match)
        self.listens = self._seat.listens

    def act(self, view: View) -> Action:
        return _as_acpc_allows(self._seat.act(within_acpc_rules(view)), view)

    def act_many(self, views: Sequence[View], may_draw: bool) -> list[Answer] | None:
        return None  # ACPC has one hand in play at a time

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        strategy = self._seat.strategy(within_acpc_rules(view), holes)
        return [(_as_acpc_allows(action, view), chances) for action, chances in strategy]

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        values = self._seat.values(within_acpc_rules(view), holes)
        return values and [(_as_acpc_allows(action, view), chips) for action, chips in values]

    def reseed(self, seed: int) -> None:
        self._seat.reseed(seed)

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        self._seat.turn_to(deal, seed, ended)

    def end_hand(self, outcome: Outcome) -> None:
        self._seat.end_hand(outcome)

    def take_output(self) -> str:
        return self._seat.take_output()

    def close(self) -> None:
        self._seat.close()


def _as_acpc_allows(action: Action, view: View) -> Action:
    free_fold = action.kind == "fold" and not view.to_call
    barred = action.kind == "raise" and within_acpc_rules(view) != view
    return CALL if free_fold or barred else action
