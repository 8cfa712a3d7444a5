"""Continual re-solving in hold'em. `solvers.resolving` has the idea, for a game with no bet sizes.

Each re-solve starts just after the player's last move, or at the start of the round, and its tree
has the bet that the opponent really made. So no bet is ever translated into another.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from solvers.holdem.betting import OVER, Spot
from solvers.holdem.boards import Board
from solvers.holdem.buckets import Buckets, bucketed
from solvers.holdem.features import shares_of
from solvers.holdem.hands import HANDS
from solvers.holdem.lookahead import (
    TREMBLE,
    Effort,
    Gadget,
    LeafValuer,
    Lookahead,
    given_held,
    look_ahead,
)
from solvers.holdem.nets import Valuer
from solvers.holdem.preflop import Preflop

MIN_CHANCE = 0.03  # any smaller is mostly left over from a short solve's first iterations
DRIFT = 0.05  # of a range's weight
KEPT_BEFORE_THE_FLOP, KEPT_AFTER = 24, 12  # plans: enough to review the hand just played

Cards = tuple[int, ...]
Event = int | Cards  # a player's bet after it has acted, or the board after a deal


class Opening(NamedTuple):
    """Where a hand became heads-up."""

    player: int
    cards: Cards
    spot: Spot
    ranges: bytes = np.ones((2, HANDS), np.float32).tobytes()


class Carried(NamedTuple):
    """All that one re-solve hands to the next."""

    board: Board
    buckets: Buckets | None
    root: Spot
    ranges: np.ndarray
    values: np.ndarray | None  # the opponent's, in chips


@dataclass(frozen=True)
class Plan:
    lookahead: Lookahead
    start: Carried
    spot: Spot  # whose choices these are
    min_chance: float = MIN_CHANCE

    @cached_property
    def choices(self) -> dict[Spot, np.ndarray]:
        """Each of the board's hands' chance of each next spot."""
        choices = self.lookahead.choices(self.spot)
        chances = np.array([*choices.values()])
        chances[chances < self.min_chance] = 0
        return dict(zip(choices, chances / chances.sum(axis=0), strict=True))

    def chance_of(self, bet: int) -> float:
        """The part of the player's range that makes this bet."""
        held = self.lookahead.ranges(self.spot)[self.spot.actor]
        return float((held * self.choices.get(self.spot.after(bet), 0)).sum() / held.sum())

    def keeps_to_its_solve(self, bet: int) -> bool:
        """Say whether dropping small chances leaves the range behind this bet much as it was."""
        player, spot = self.spot.actor, self.spot.after(bet)
        played = self.lookahead.ranges(self.spot)[player] * self.choices[spot]
        return bool(abs(played - self.lookahead.ranges(spot)[player]).sum() < DRIFT * played.sum())

    def carried_to(self, own: Spot, spot: Spot) -> Carried:
        """Hand on the ranges and values at `spot`, which is `own` or follows from it."""
        player, solved = self.spot.actor, self.lookahead
        ranges = solved.ranges(spot).copy()
        ranges[player] = solved.ranges(self.spot)[player] * self.choices[own]
        return self.start._replace(root=spot, ranges=ranges, values=solved.worth(spot, 1 - player))


@dataclass
class Resolver:
    """The maker of plans. They depend on nothing hidden, so the latest are remembered."""

    preflop: Preflop
    net: Callable[[str], Valuer]
    efforts: Mapping[int, Effort]  # by the number of cards on the board
    _early: LRUCache[object, Plan | None] = field(
        default_factory=lambda: LRUCache(KEPT_BEFORE_THE_FLOP), init=False
    )
    _late: LRUCache[object, Plan | None] = field(
        default_factory=lambda: LRUCache(KEPT_AFTER), init=False
    )

    def plan(
        self, opening: Opening, events: tuple[Event, ...], forced: tuple[int, ...] = ()
    ) -> Plan | None:
        """Plan the player's turn after `events`. It is None if one of its bets was not planned.

        `forced` has the indexes of any of its bets that are to be put in the tree, planned or not.
        """
        is_late = opening.cards or any(isinstance(event, tuple) for event in events)
        plans = self._late if is_late else self._early
        if (key := (opening, events, forced)) not in plans:
            plans[key] = self._plan(opening, events, forced)
        return plans[key]

    def opponents_turn(self, opening: Opening, events: tuple[Event, ...], bet: int) -> Plan:
        """Solve the turn after `events`, at which the opponent made `bet`. It is the plan's spot.

        The player's own bets may be somebody else's, so any that it would hardly make are forced.
        Where it can, this takes a solve that the player makes anyway: the next, or else the last.
        """
        turns, forced = _turns_in(opening, events)[0], tuple[int, ...]()
        for turn, own in turns.items():
            last = self.plan(opening, events[:turn], forced)
            if last and last.chance_of(own) < TREMBLE:
                forced += (turn,)
        if bet >= 0 and reduce(_after, (*events, bet), opening.spot).actor != OVER:
            events = (*events, bet)
        elif len(events) - 1 in turns.keys() - forced and last and last.keeps_to_its_solve(own):
            spot = last.spot.after(own)
            return Plan(last.lookahead, last.carried_to(spot, spot), spot)
        plan = self.plan(opening, events, forced)
        assert plan, "each of its bets is planned or forced"
        return Plan(plan.lookahead, plan.start, plan.start.root)

    def _plan(
        self, opening: Opening, events: tuple[Event, ...], forced: tuple[int, ...]
    ) -> Plan | None:
        player, (turns, seen) = opening.player, _turns_in(opening, events)
        if not turns:
            return self._solved(self._opened(opening), player, seen)
        last = max(turns)
        earlier = self.plan(opening, events[:last], tuple(x for x in forced if x < last))
        if earlier and last in forced:
            again = self._solved(earlier.start, player, (*earlier.spot.line, turns[last]))
            earlier = Plan(again.lookahead, again.start, earlier.spot, min_chance=0)
        carried = self._carried(earlier, events[last:]) if earlier else None
        return self._solved(carried, player, seen) if carried else None

    def _solved(self, carried: Carried, player: int, seen: tuple[int, ...]) -> Plan:
        board, buckets, root, ranges, values = carried
        # After the flop the sizes count from the root. Before it, the same tree is solved again.
        root = root._replace(line=(), raises=0 if board.cards else root.raises)
        estimate = None
        if buckets and len(board.cards) < 4:
            estimate = LeafValuer(
                self.net("before_turn" if board.cards else "before_flop"), buckets
            )
        gadget = None if values is None else Gadget(1 - player, values)
        effort = self.efforts[len(board.cards)]
        solved = look_ahead(board, root, ranges, effort, estimate, gadget, seen)
        return Plan(solved, carried._replace(root=root), reduce(Spot.after, seen, root))

    def _opened(self, opening: Opening) -> Carried:
        board, buckets = self._dealt(opening.cards)
        ranges = np.frombuffer(opening.ranges, np.float32).reshape(2, HANDS)
        return Carried(board, buckets, opening.spot, board.narrowed(ranges), None)

    def _carried(self, earlier: Plan, events: tuple[Event, ...]) -> Carried | None:
        """Carry a plan through the player's own bet, which is the first event, and any deal."""
        bets = [event for event in events if isinstance(event, int)]
        if (own := earlier.spot.after(bets[0])) not in earlier.choices:
            return None
        cards = next((event for event in events if isinstance(event, tuple)), None)
        if cards is None:
            return earlier.carried_to(own, own)
        end = own if own.actor == OVER else own.after(bets[1])
        solved, player = earlier.lookahead, earlier.spot.actor
        (board, buckets), root = self._dealt(cards), end.next_round()
        ranges = board.narrowed(solved.board.widened(earlier.carried_to(own, end).ranges))
        ranges = shares_of(ranges, 1 / len(board.hands))
        if buckets:
            valuer = self.net("flop" if len(cards) == 3 else "turn")
            gains = valuer(buckets, ranges[None], np.array([root.stack / root.pot]))[0, 1 - player]
            edges = given_held(board, board.shown(ranges)[player], ranges[player])
            values = root.pot * (edges / 2 + gains)
        else:
            values = solved.worth_on_the_river(end, 1 - player, cards[-1])
        return Carried(board, buckets, root, ranges, values)

    def _dealt(self, cards: Cards) -> tuple[Board, Buckets | None]:
        if not cards:
            return self.preflop, self.preflop.buckets
        return bucketed(cards) if len(cards) < 5 else (Board(cards), None)


def _turns_in(
    opening: Opening, events: tuple[Event, ...]
) -> tuple[dict[int, int], tuple[int, ...]]:
    """Find the player's own bets, by their index, and any bet that it must now answer."""
    spot, turns = opening.spot, {}
    seen: tuple[int, ...] = ()
    for index, event in enumerate(events):
        if isinstance(event, tuple):
            seen = ()
        elif spot.actor == opening.player:
            turns[index], seen = event, ()
        else:
            seen = (event,)
        spot = _after(spot, event)
    return turns, seen


def _after(spot: Spot, event: Event) -> Spot:
    return spot.next_round() if isinstance(event, tuple) else spot.after(event)
