"""The tracker statistics, by the definitions in docs/methods/stats.md."""

import numpy as np
from numpy.typing import NDArray

from arena.analysis.tracker.batch import Play
from arena.analysis.tracker.betting import BET, CALL, CHECK, FLOP, FOLD, PREFLOP
from arena.analysis.tracker.parsing import Integers
from solvers.kernels import kernel

RATES = (
    "vpip", "pfr", "three_bet", "fold_to_three_bet", "cbet", "fold_to_cbet",
    "aggression_factor", "aggression_frequency", "went_to_showdown", "won_at_showdown",
)  # fmt: skip
VPIP, PFR, THREE_BET, FOLD_TO_THREE_BET, CBET, FOLD_TO_CBET, FACTOR, FREQUENCY, WENT, WON = range(
    10
)
TIMES, CHANCES = range(2)

Counts = NDArray[np.int32]  # [seats, rates, 2]: the times, and the chances


def rates_in(play: Play) -> Counts:
    """Count, for each of `RATES`, how often each seat did it and how often it had the chance."""
    counts = np.zeros((len(play.hand), len(RATES), 2), np.int32)
    _count_decisions(play.decisions, play.hand, counts)
    counts[:, WENT, TIMES], counts[:, WENT, CHANCES] = play.showdown, play.saw_flop
    counts[:, WON, TIMES] = play.showdown & play.took_a_pot()
    counts[:, WON, CHANCES] = play.showdown
    return counts


@kernel(nogil=True)
def _count_decisions(decisions: np.ndarray, hand: Integers, counts: Counts) -> None:
    def had_chance(seat: int, rate: int, took_it: bool) -> None:
        """Note a chance that counts once a hand."""
        counts[seat, rate, TIMES] |= took_it
        counts[seat, rate, CHANCES] = 1

    opener = hand_with_cbet = -1  # the latest
    for move in decisions:
        seat, raised = move.seat, move.raises
        folds, calls, raises = move.kind == FOLD, move.kind == CALL, move.kind >= BET
        if move.street == PREFLOP:
            if move.could_raise or move.to_call > 0:
                had_chance(seat, VPIP, calls or raises)
            if move.could_raise:
                had_chance(seat, PFR, raises)
            if raised == 0 and raises:
                opener = seat
            if raised == 1 and move.could_raise:
                had_chance(seat, THREE_BET, raises)
            if raised == 2 and seat == opener:
                had_chance(seat, FOLD_TO_THREE_BET, folds)
            continue
        if move.street == FLOP and raised == 0 and move.is_aggressor:
            had_chance(seat, CBET, raises)
            if raises:
                hand_with_cbet = hand[seat]
        if move.street == FLOP and raised == 1 and hand[seat] == hand_with_cbet:
            had_chance(seat, FOLD_TO_CBET, folds)
        counts[seat, FACTOR, TIMES] += raises
        counts[seat, FACTOR, CHANCES] += calls
        counts[seat, FREQUENCY, TIMES] += raises
        counts[seat, FREQUENCY, CHANCES] += move.kind != CHECK
