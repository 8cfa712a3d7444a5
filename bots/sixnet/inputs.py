"""What the default net sees. Each input lies roughly between −1 and 1, whatever the stakes."""

from math import log, prod

import numpy as np

from arena import View
from bots.cards import BOARD_SIZES, standing
from bots.equity import showdown_equity
from bots.sixnet.reads import RAISES, Reads

INPUTS = 37


def inputs_of(view: View, reads: Reads) -> np.ndarray:
    live = [at for at, out in enumerate(view.folded) if not out and at != view.position]
    values = [
        *_cards(view, live, reads),
        *_chips(view, live),
        *_table(view, live),
        *_opponents(view, live, reads),
        *_betting(view, live, reads),
    ]
    return np.array(values, np.float32)


def _cards(view: View, live: list[int], reads: Reads) -> list[float]:
    seats, bet = view.setup.seats, max(view.bets)
    staying = sum(
        1 if view.bets[at] == bet or not view.stacks[at] else 1 - reads[seats[at]].folds.mean
        for at in live
    )
    rivals = max(round(staying), 1)
    alone, share = (showdown_equity(view.hole, view.board, count) for count in (1, rivals))
    now = standing(view.hole, view.board).percentile
    pot_odds = view.to_call / (view.pot + view.to_call)
    return [
        4 * alone - 2,
        4 * share - 1.5,
        3 * now - 1.5,
        -log(1.02 - alone) - 1,  # these two spread out the best hands, which play the big pots
        -log(1.01 - now) / 1.5 - 1,
        2 * log(0.3 + share * (rivals + 1)) - 0.5,  # against a fair share
        4 * (share - pot_odds),
        4 * pot_odds - 1,
        rivals / 2 - 1,
    ]


def _chips(view: View, live: list[int]) -> list[float]:
    """Encode the chips, capped as at 100 big blinds so that deeper tables look familiar."""
    stack = view.stacks[view.position]
    covered = max(view.stacks[at] + view.bets[at] for at in live) - view.bets[view.position]
    behind = max(min(stack, covered) - view.to_call, 0)
    return [
        min(log(view.pot / view.setup.big_blind), 6.5) / 2 - 1.5,
        min(log(1 + view.to_call / view.setup.big_blind), 4.6) / 2 - 1,
        min(log(1 + behind / (view.pot + view.to_call)), 4) / 1.5 - 1,
        2 * view.to_call / (view.to_call + behind or 1) - 0.5,
        view.to_call > 0,
        view.can_raise,
    ]


def _table(view: View, live: list[int]) -> list[float]:
    later, bet = sum(at > view.position for at in live), max(view.bets)
    owing = sum(view.bets[at] < bet and view.stacks[at] > 0 for at in live)
    return [
        *(view.street == street for street in BOARD_SIZES),
        len(view.stacks) == 2,
        2 / len(live) - 1,
        2 * later / len(live) - 1,
        (owing if bet else later) / 2 - 0.5,  # still to act
    ]


def _opponents(view: View, live: list[int], reads: Reads) -> list[float]:
    theirs = [reads[view.setup.seats[at]] for at in live]
    folds = [read.folds.mean for read in theirs]
    able_to_act = [read for at, read in zip(live, theirs, strict=True) if view.stacks[at]]
    return [
        4 * min(folds) - 1,
        4 * max(folds) - 1.5,
        4 * prod(folds) - 0.5,  # the chance that a bet takes the pot
        3 * max((read.raises.mean for read in able_to_act), default=0) - 1,
        6 * max(read.honesty.mean for read in theirs) - 4,
    ]


def _betting(view: View, live: list[int], reads: Reads) -> list[float]:
    """Encode the betting. A raise counts by its maker's honesty, a call by how much it folds."""
    seats = view.setup.seats
    raises, raises_now, calls = ([0] * len(seats) for _ in range(3))
    raiser = None
    for street, position, kind, _ in view.history:
        calls[position] += kind == "call"
        if kind in RAISES:
            raises[position] += 1
            raises_now[position] += street == view.street
            if position in live:
                raiser = reads[seats[position]]
    trust = [(at, max(reads[seats[at]].honesty.mean - 0.55, 0)) for at in live]
    return [
        min(raises[view.position], 3) / 2,
        min(raises_now[view.position], 2),
        min(sum(raises_now[at] for at in live), 3) / 2,
        2 * max(min(raises[at], 4) * weight for at, weight in trust),
        3 * max(min(raises_now[at], 3) * weight for at, weight in trust),
        max(min(calls[at], 4) * reads[seats[at]].folds.mean for at in live),
        *(
            (4 * raiser.folds.mean - 1, 3 * raiser.raises.mean - 1, 6 * raiser.honesty.mean - 4)
            if raiser
            else (0, 0, 0)
        ),
    ]
