"""Following the chips through stored moves, to learn what each decision faced."""

import numpy as np

from solvers.kernels import kernel
from storage.batches import Integers, Moves, Seats

# Indexes into `STREETS` and `BETTING_MOVES`, as plain numbers for the kernels.
PREFLOP, FLOP, TURN, RIVER = range(4)
FOLD, CHECK, CALL, BET, RAISE = range(5)
NOBODY = -1

# The table just before a move. Players are rows of `Seats`.
DECISION = np.dtype(
    [
        ("seat", np.int64),
        ("raises", np.int64),  # bets and raises so far on this street, without the blinds
        ("aggressor", np.int64),  # the last to bet or raise, on any street
        ("rival", np.int64),  # the opponent, if only one is left
        ("paid", np.int64),  # in the whole hand
        ("to_call", np.int64),
        ("pot_after_call", np.int64),  # as much of it as this player could win
        ("could_raise", np.bool_),  # even where a short all-in has not reopened the betting
        ("in_position", np.bool_),
        ("call_ends_betting", np.bool_),  # against the rival, for the whole hand
    ],
    align=True,
)


@kernel()
def follow_betting(
    seats: Seats, moves: Moves, first_seats: Integers, most_raises: float, decisions: np.ndarray
) -> Integers:
    """Fill in decisions [moves], and return the chips that each seat put in.

    first_seats [hands + 1] holds the row at which each hand's seats begin.
    """
    antes = np.minimum(seats.ante, seats.stack)
    bets = np.minimum(seats.blind, seats.stack - antes)  # on the current street
    paid = antes + bets
    folded = np.zeros(len(paid), np.bool_)
    hand = street = raises = aggressor = NOBODY
    for move, decision in enumerate(decisions):
        first, end = first_seats[moves.hand[move]], first_seats[moves.hand[move] + 1]
        if moves.hand[move] != hand:
            hand, street, raises, aggressor = moves.hand[move], PREFLOP, 0, NOBODY
        if moves.street[move] != street:
            street, raises = moves.street[move], 0
            bets[first:end] = 0
        seat = first + moves.position[move]

        top_bet, deepest, opponents, last_opponent = bets[seat], 0, 0, NOBODY
        for other in range(first, end):
            top_bet = max(top_bet, bets[other])
            if other != seat and not folded[other]:
                deepest = max(deepest, bets[other] + seats.stack[other] - paid[other])
                opponents, last_opponent = opponents + 1, other
        to_call = min(top_bet - bets[seat], seats.stack[seat] - paid[seat])
        stake = paid[seat] + to_call
        pot = stake
        for other in range(first, end):
            if other != seat:
                pot += min(paid[other], stake - antes[seat] + antes[other])

        decision.seat, decision.raises, decision.aggressor = seat, raises, aggressor
        decision.rival = last_opponent if opponents == 1 else NOBODY
        decision.paid, decision.to_call, decision.pot_after_call = paid[seat], to_call, pot
        chips_behind = seats.stack[seat] > stake and deepest > top_bet
        decision.could_raise = chips_behind and raises < most_raises
        decision.in_position = seat > last_opponent
        decision.call_ends_betting = street == RIVER or not chips_behind

        if moves.kind[move] == FOLD:
            folded[seat] = True
        elif moves.kind[move] != CHECK:
            paid[seat] += moves.amount[move] - bets[seat]
            bets[seat] = moves.amount[move]
        if moves.kind[move] >= BET:
            raises, aggressor = raises + 1, seat
    return paid
