"""Its strategy and values in hold'em, for every hand at once. Nothing hidden goes into them."""

from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from arena import FOLD, Action, Judgement, View
from bots.cards import Cards
from bots.deepstack.holdem import crowd
from bots.deepstack.holdem.heads_up import plan_for, solve_opposite
from bots.deepstack.holdem.settings import STRENGTHS
from bots.deepstack.holdem.table import action_of, numbers_of, tables_of
from bots.deepstack.holdem.threads import one_thread
from bots.deepstack.holdem.value_nets import ValueNets
from solvers.holdem.betting import Spot
from solvers.holdem.continual import Opening, Resolver
from solvers.holdem.hands import HANDS
from solvers.holdem.multiway import equities_of

KEPT_STRATEGIES = 1000  # before the flop, where spots come again. Each is far smaller than its plan


class HoldemStrategy:
    def __init__(self, nets: ValueNets, strength: str) -> None:
        self._resolver = Resolver(nets.preflop, nets.net, STRENGTHS[strength])
        self._preflop = LRUCache[View, dict[Action, np.ndarray]](KEPT_STRATEGIES)

    def warm_up(self) -> None:
        """Run every kernel, in a hand that is checked down with no thought."""
        known = self._resolver
        hasty = {cards: effort._replace(iterations=1) for cards, effort in known.efforts.items()}
        opening = Opening(0, (), Spot(2, 10, 1))
        events = (0, 0, (0, 5, 10), 0, 0, (0, 5, 10, 15), 0, 0, (0, 5, 10, 15, 20))
        one_thread(Resolver(known.preflop, known.net, hasty).plan)(opening, events)
        equities_of((), np.ones((2, HANDS)))

    def strategy(self, view: View, holes: Sequence[Cards]) -> dict[Action, list[float]]:
        public, held = view._replace(hole=()), numbers_of(holes)
        strategy = self._preflop.get(public) or self._for_every_hand(public)
        if not view.board:
            self._preflop[public] = strategy
        return {action: chances[held].tolist() for action, chances in strategy.items()}

    @one_thread
    def _for_every_hand(self, view: View) -> dict[Action, np.ndarray]:
        if view.opponents > 1:
            return crowd.strategy_at(view)
        plan, strategy = plan_for(self._resolver, view, tables_of(view)), dict[Action, np.ndarray]()
        for spot, chances in plan.choices.items():
            action = action_of(view, spot.line[-1])
            strategy[action] = strategy.get(action, 0.0) + plan.lookahead.board.widened(chances)
        return strategy

    @one_thread
    def values(self, view: View, holes: Sequence[Cards]) -> dict[Action, list[float]] | None:
        if view.opponents > 1:
            return None
        plan, own = plan_for(self._resolver, view, tables_of(view)), view.position
        paid_earlier = view.setup.stacks[own] - view.stacks[own] - view.bets[own]
        held, values = numbers_of(holes), dict[Action, list[float]]()
        for spot in plan.choices:
            theirs = plan.lookahead.board.widened(plan.lookahead.worth(spot, 1 - plan.spot.actor))
            ours = spot.pot / 2 - paid_earlier - theirs
            values.setdefault(action_of(view, spot.line[-1]), ours[held].tolist())
        return values

    @one_thread
    def judge(self, view: View, action: Action, holes: Sequence[Cards]) -> Judgement | str:
        """Value each action by the best that can follow it, against its own play opposite."""
        if len(view.stacks) > 2:
            return "deepstack judges only heads-up hands"
        plan, bet = solve_opposite(self._resolver, view, tables_of(view), action)
        solved, root, own = plan.lookahead, plan.spot, view.position
        widened, held, (hand,) = solved.board.widened, numbers_of(holes), numbers_of([view.hole])
        folding = -root.pot / 2 - root.bets[own]
        worth, mix = dict[Action, float](), dict[Action, np.ndarray]()
        for spot, chances in plan.choices.items():
            each = action if spot.line[-1] == bet else action_of(view, spot.line[-1])
            chips = 0.0 if each == FOLD else widened(solved.worth(spot, own))[hand] - folding
            worth[each] = max(float(chips), worth.get(each, -np.inf))
            mix[each] = mix.get(each, 0.0) + widened(chances)[held]
        worth.setdefault(action, 0.0)  # only a fold that faces no bet is not in the tree
        ranges = widened(plan.start.ranges)[:, held].tolist()
        return Judgement(worth, {each: row.tolist() for each, row in mix.items()}, ranges)
