"""A seat at a table where somebody speaks ACPC."""

from collections.abc import Sequence

from arena.engine.seats.seat import Answer
from arena.engine.seats.strategies import Strategy, Values
from arena.engine.seats.wrapped import WrappedSeat
from arena.games.actions import CALL, Action
from arena.games.cards import Cards
from arena.games.views import View
from arena.protocols.acpc.games import within_acpc_rules


class AcpcRulesSeat(WrappedSeat):
    """A seat that keeps its bot from a move that ACPC cannot carry, at no fault to the bot."""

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


def _as_acpc_allows(action: Action, view: View) -> Action:
    free_fold = action.kind == "fold" and not view.to_call
    barred = action.kind == "raise" and within_acpc_rules(view) != view
    return CALL if free_fold or barred else action
