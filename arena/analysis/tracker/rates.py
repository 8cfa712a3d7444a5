"""The tracker statistics, by the definitions in docs/methods/stats.md."""

import numpy as np

from arena.analysis.tracker.batch import Flags, Play
from arena.analysis.tracker.betting import BET, CALL, FLOP, FOLD, PREFLOP
from storage.batches import Integers

Counts = Integers | Flags


def rates_in(play: Play) -> dict[str, tuple[Counts, Counts]]:
    """Count, for each statistic, how often each seat did it and how often it had the chance."""
    count, ever, decisions, moves = play.count, play.ever, play.decisions, play.moves
    preflop, flop = moves.street == PREFLOP, moves.street == FLOP
    folds, calls, raises = moves.kind == FOLD, moves.kind == CALL, moves.kind >= BET
    raised = [decisions.raises == times for times in range(3)]

    def taken(answer: Flags, chance: Flags) -> tuple[Counts, Counts]:
        return ever(answer & chance), ever(chance)

    opener = ever(preflop & raised[0] & raises)[play.actor]
    could_cbet = flop & raised[0] & (decisions.aggressor == play.actor)
    faces_cbet = flop & raised[1] & np.isin(moves.hand, moves.hand[could_cbet & raises])
    attacks = count(~preflop & raises)
    return {
        "vpip": taken(calls | raises, preflop & (decisions.could_raise | (decisions.to_call > 0))),
        "pfr": taken(raises, preflop & decisions.could_raise),
        "three_bet": taken(raises, preflop & raised[1] & decisions.could_raise),
        "fold_to_three_bet": taken(folds, preflop & raised[2] & opener),
        "cbet": taken(raises, could_cbet),
        "fold_to_cbet": taken(folds, faces_cbet),
        "aggression_factor": (attacks, count(~preflop & calls)),
        "aggression_frequency": (attacks, count(~preflop & (raises | calls | folds))),
        "went_to_showdown": (play.showdown, play.saw_flop),
        "won_at_showdown": (play.showdown & play.took_a_pot(), play.showdown),
    }
