"""A hand in the re-solver's terms, from the point where only two are left in it."""

from collections.abc import Sequence

import numpy as np

from arena import Action, Move, View
from bots.deepstack.holdem.crowd import ranges_after
from bots.deepstack.holdem.table import TableView
from solvers.holdem.betting import Spot
from solvers.holdem.continual import Event, Opening, Plan, Resolver


def plan_for(resolver: Resolver, view: View, tables: Sequence[TableView]) -> Plan:
    """Plan the hand so far. After a bet of its own that it had not planned, it starts afresh."""
    for turn, table in enumerate(tables):
        if table.position == view.position and len(table.live) == 2:
            answers = bool(table.moves) and len(tables[turn - 1].live) == 2
            start = turn - answers
            opening = _opening(tables[: start + 1], view.history[:start], view.position)
            if plan := resolver.plan(opening, _events(tables[start:], view.history[start:])):
                return plan
    raise AssertionError("the last table is its own turn, with nothing to carry")


def solve_opposite(
    resolver: Resolver, view: View, tables: Sequence[TableView], action: Action
) -> tuple[Plan, int]:
    """Solve a heads-up turn from the other seat. Return that, and the action as a bet."""
    opening, events = _opening(tables[:1], (), 1 - view.position), _events(tables, view.history)
    bet = -1 if action.kind == "fold" else min(max(action.amount, *view.bets), _most(tables[-1]))
    return resolver.opponents_turn(opening, events, bet), bet


def _opening(tables: Sequence[TableView], moves: Sequence[Move], own: int) -> Opening:
    table = tables[-1]
    first, second = table.live
    stack, actor = _most(table), table.live.index(table.position)
    spot = Spot(
        pot=table.pot - table.bets[first] - table.bets[second],
        stack=stack,
        big_blind=table.big_blind,
        bets=(min(table.bets[first], stack), min(table.bets[second], stack)),
        actor=actor,
        closes=any(move.position == table.live[1 - actor] for move in table.moves),
        last_raise=table.last_raise,
        raises=table.raises,
    )
    ranges = ranges_after(tables, moves, own)[[first, second]]
    return Opening(table.live.index(own), table.cards, spot, ranges.astype(np.float32).tobytes())


def _events(tables: Sequence[TableView], moves: Sequence[Move]) -> tuple[Event, ...]:
    events: list[Event] = []
    for table, move, following in zip(tables, moves, tables[1:], strict=False):
        events.append(min(max(move.amount, table.bets[move.position]), _most(table)))
        if following.cards != table.cards:
            events.append(following.cards)
    return tuple(events)


def _most(table: TableView) -> int:
    """Return the most that both can bet on this street."""
    return min(table.stacks[each] + table.bets[each] for each in table.live)
