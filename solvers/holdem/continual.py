"""Continual re-solving in hold'em. `solvers.resolving` has the idea, for a game with no bet sizes.

Each re-solve starts just after the player's last move, or at the start of the round, and its tree
has the bet that the opponent really made. So no bet is ever translated into another.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from solvers.holdem.betting import OVER, Spot
from solvers.holdem.boards import Board
from solvers.holdem.buckets import Buckets, bucketed
from solvers.holdem.features import shares_of
from solvers.holdem.hands import HANDS
from solvers.holdem.lookahead import Effort, Gadget, LeafValuer, Lookahead, given_held, look_ahead
from solvers.holdem.nets import Valuer
from solvers.holdem.preflop import Preflop

MIN_CHANCE = 0.03  # any smaller is mostly left over from a short solve's first iterations
KEPT_BEFORE_THE_FLOP, KEPT_AFTER = 24, 4  # plans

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
    buckets: Buckets | None
    spot: Spot  # where the player is to act

    @cached_property
    def choices(self) -> dict[Spot, np.ndarray]:
        """Each of the board's hands' chance of each next spot."""
        choices = self.lookahead.choices(self.spot)
        chances = np.array([*choices.values()])
        chances[chances < MIN_CHANCE] = 0
        return dict(zip(choices, chances / chances.sum(axis=0), strict=True))

    def carried_to(self, own: Spot, spot: Spot) -> Carried:
        """Hand on the ranges and values at `spot`, which is `own` or follows from it."""
        player, solved = self.spot.actor, self.lookahead
        ranges = solved.ranges(spot).copy()
        ranges[player] = solved.ranges(self.spot)[player] * self.choices[own]
        return Carried(solved.board, self.buckets, spot, ranges, solved.worth(spot, 1 - player))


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

    def plan(self, opening: Opening, events: tuple[Event, ...]) -> Plan | None:
        """Plan the player's turn after `events`. It is None if one of its bets was not planned."""
        is_late = opening.cards or any(isinstance(event, tuple) for event in events)
        plans = self._late if is_late else self._early
        if (key := (opening, events)) not in plans:
            plans[key] = self._plan(opening, events)
        return plans[key]

    def _plan(self, opening: Opening, events: tuple[Event, ...]) -> Plan | None:
        player, (last_turn, seen) = opening.player, _turns_in(opening, events)
        carried = self._opened(opening) if last_turn is None else None
        if last_turn is not None and (earlier := self.plan(opening, events[:last_turn])):
            carried = self._carried(earlier, events[last_turn:])
        if carried is None:
            return None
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
        return Plan(solved, buckets, root if seen is None else root.after(seen))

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


def _turns_in(opening: Opening, events: tuple[Event, ...]) -> tuple[int | None, int | None]:
    """The index of the player's last bet, and the opponent's bet that it must now answer."""
    spot, last_turn, seen = opening.spot, None, None
    for index, event in enumerate(events):
        if isinstance(event, tuple):
            spot, seen = spot.next_round(), None
            continue
        last_turn, seen = (index, None) if spot.actor == opening.player else (last_turn, event)
        spot = spot.after(event)
    return last_turn, seen
