"""The betting of a heads-up hand, as the nets see it, and the bets that they choose from."""

from collections.abc import Iterator
from functools import lru_cache
from math import log, log1p
from typing import NamedTuple

import numpy as np

from arena import View
from bots.deepstack.holdem.menus import MENUS
from bots.deepstack.holdem.table import tables_of
from solvers.holdem.betting import OVER, Spot

BOARD_SIZES = (0, 3, 4, 5)  # by street
FOLDS, CALLS, FIRST_SIZE, ALL_IN = 0, 1, 2, 5  # a net's outputs, with room for three sizes
CHOICES = ALL_IN + 1

SPOT_FEATURES, STREET_FEATURES = 10, 11


class Line(NamedTuple):
    """All the betting so far, in chips. Player 0 has the big blind."""

    antes: int
    stack: int  # the shorter one, after its ante
    big_blind: int
    blinds: tuple[int, int]
    bets: tuple[int, ...] = ()  # each player's on its street, after it acted
    opener: int = 1  # it is player 0 only if the blinds are equal

    @property
    def opening(self) -> Spot:
        blinds = min(self.blinds[0], self.stack), min(self.blinds[1], self.stack)
        return Spot(self.antes, self.stack, self.big_blind, blinds, self.opener)

    def turns(self) -> Iterator[tuple[int, Spot]]:
        """Yield the street and the spot of each bet, and last those of the present turn."""
        street, spot = 0, self.opening
        for bet in self.bets:
            yield street, spot
            spot = spot.after(min(max(bet, *spot.bets), spot.stack))
            if spot.actor == OVER:
                street, spot = street + 1, spot.next_round()
        yield street, spot


def line_of(view: View) -> Line | None:
    """Give a view's betting, or None if the nets know of nothing like it."""
    if len(view.stacks) > 2:
        return _as_if_heads_up(view)
    setup = view.setup
    (first, second), blinds = setup.stacks, setup.blinds
    paid = min(first, setup.antes[0]), min(second, setup.antes[1])
    stack = min(first - paid[0], second - paid[1])
    bets = tuple([move.amount for move in view.history])
    opener = view.history[0].position if bets else view.position
    return Line(sum(paid), stack, setup.big_blind, (blinds[0], blinds[1]), bets, opener)


def _as_if_heads_up(view: View) -> Line | None:
    """If two saw the flop, make up heads-up bets that lead to the same pot and last raiser."""
    early = [move for move in view.history if move.street == "preflop"]
    folds = sum(move.kind == "fold" for move in early)
    if not view.board or folds < len(view.stacks) - 2:
        return None
    big_blind, table = view.setup.big_blind, tables_of(view)[len(early)]
    raisers = [move.position for move in early if move.kind in ("bet", "raise")]
    paid = max(table.pot // 2, big_blind) if raisers else big_blind
    bets: tuple[int, ...] = (paid, paid)
    if raisers[-1:] == [table.live[0]] and paid > big_blind:
        bets = (max(paid // 3 * (len(raisers) > 1), big_blind), *bets)
    bets += tuple(move.amount for move in view.history[len(early) :])
    stack = paid + min(table.stacks[each] for each in table.live)
    return Line(max(table.pot - 2 * paid, 0), stack, big_blind, (big_blind, big_blind // 2), bets)


def choices_at(street: int, spot: Spot) -> dict[int, int]:
    """Give the bet that each of a net's outputs stands for, leaving out those with none."""
    top = max(spot.bets)
    choices = {FOLDS: -1} if spot.bets[spot.actor] < top else {}
    choices[CALLS] = top
    for output, bet in enumerate(MENUS[BOARD_SIZES[street]].raises(spot), FIRST_SIZE):
        choices[ALL_IN if bet == spot.stack else output] = bet
    return choices


def pot_after(spot: Spot, bet: int) -> int:
    """The pot once this bet is matched. A net gives a choice's values in parts of that."""
    return spot.pot + 2 * max(bet, *spot.bets)


@lru_cache(maxsize=1024)
def features_of(line: Line) -> np.ndarray:
    """Describe the present turn, and then what each player did on each street so far."""
    *before, (street, now) = line.turns()
    pot, top = pot_after(now, 0), max(now.bets)
    owed, left = top - now.bets[now.actor], now.stack - top
    features = [
        now.actor,
        log(pot / line.big_blind) / 2 - 1,
        log(max(line.stack / line.big_blind, 1) / 60),
        min(line.antes / line.big_blind, 2),
        log1p(left / pot) - 1,
        min(left / pot, 1),
        not left,
        owed > 0,
        4 * owed / pot,
        log1p(owed / max(pot - 2 * owed, line.big_blind)),
    ] + [0.0] * (STREET_FEATURES * (street + 1))
    for (number, spot), bet in zip(before, line.bets, strict=True):
        bet, was = min(bet, spot.stack), max(spot.bets)
        start = SPOT_FEATURES + STREET_FEATURES * number
        at = start + 5 * (spot.actor != now.actor)
        if bet <= was:
            features[at + (spot.bets[spot.actor] < was)] += 1  # a check, or a call
            continue
        size = log1p((bet - was) / pot_after(spot, 0))
        features[at + 2] += 1
        features[at + 3 + (spot.raises > 0)] = 1.5 * size
        features[start + 10] = 1 if spot.actor == now.actor else -1  # who raised last
    return np.array(features, np.float32)
