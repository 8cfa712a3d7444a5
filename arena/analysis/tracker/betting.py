"""Following the chips through stored moves, to learn what each decision faced."""

import numpy as np

from arena.analysis.tracker.parsing import Hands, Integers, Seats
from solvers.kernels import kernel

# Indexes into `STREETS` and `BETTING_MOVES`, as plain numbers for the kernels.
PREFLOP, FLOP, TURN, RIVER = range(4)
FOLD, CHECK, CALL, BET, RAISE = range(5)
NOBODY = -1

# A move, and the table just before it. Players are rows of `Seats`.
DECISION = np.dtype(
    [
        ("seat", np.int32),
        ("raises", np.int32),  # bets and raises so far on this street, without the blinds
        ("rival", np.int32),  # the opponent, if only one is left
        ("street", np.int8),
        ("kind", np.int8),
        ("paid", np.int64),  # in the whole hand
        ("to_call", np.int64),
        ("pot_after_call", np.int64),  # as much of it as this player could win
        ("is_aggressor", np.bool_),  # the last to bet or raise, on any street
        ("could_raise", np.bool_),  # even where a short all-in has not reopened the betting
        ("in_position", np.bool_),
        ("call_ends_betting", np.bool_),  # against the rival, for the whole hand
    ],
    align=True,
)


@kernel(nogil=True)
def follow_betting(
    hands: Hands, seats: Seats, first_seats: Integers, most_raises: float, decisions: np.ndarray
) -> tuple[int, Integers, Integers, np.ndarray]:
    """Fill in the first `decisions`. `first_seats` [hands + 1] has where each hand's seats begin.

    Return how many there are and, for each seat, the chips that it put in, the last street on
    which it acted, and whether it folded.
    """
    codes, first_moves, stacks = hands.moves, hands.first_moves, seats.stack
    antes, bets = np.empty(len(stacks), np.int64), np.empty(len(stacks), np.int64)
    paid, last_street = np.empty(len(stacks), np.int64), np.zeros(len(stacks), np.int64)
    folded = np.zeros(len(stacks), np.bool_)
    for seat in range(len(stacks)):
        antes[seat] = min(seats.ante[seat], stacks[seat])
        bets[seat] = min(seats.blind[seat], stacks[seat] - antes[seat])  # on the current street
        paid[seat] = antes[seat] + bets[seat]
    count = 0
    for hand in range(len(first_seats) - 1):
        first, end = first_seats[hand], first_seats[hand + 1]
        street, raises, aggressor = PREFLOP, 0, NOBODY
        for move in range(first_moves[hand], first_moves[hand + 1]):
            code = codes[move]
            amount, on, seat, kind = code // 1000, code // 100 % 10, code // 10 % 10, code % 10
            if kind > RAISE:  # such as a discard, which moves no chips
                continue
            if on != street:
                street, raises = on, 0
                for other in range(first, end):
                    bets[other] = 0
            seat += first

            top_bet, deepest, opponents, last_opponent = bets[seat], 0, 0, NOBODY
            for other in range(first, end):
                top_bet = max(top_bet, bets[other])
                if other != seat and not folded[other]:
                    deepest = max(deepest, bets[other] + stacks[other] - paid[other])
                    opponents, last_opponent = opponents + 1, other
            to_call = min(top_bet - bets[seat], stacks[seat] - paid[seat])
            stake = paid[seat] + to_call
            pot = stake
            for other in range(first, end):
                if other != seat:
                    pot += min(paid[other], stake - antes[seat] + antes[other])

            decision = decisions[count]
            decision.seat, decision.street, decision.kind = seat, street, kind
            decision.raises, decision.is_aggressor = raises, aggressor == seat
            decision.rival = last_opponent if opponents == 1 else NOBODY
            decision.paid, decision.to_call, decision.pot_after_call = paid[seat], to_call, pot
            chips_behind = stacks[seat] > stake and deepest > top_bet
            decision.could_raise = chips_behind and raises < most_raises
            decision.in_position = seat > last_opponent
            decision.call_ends_betting = street == RIVER or not chips_behind
            count, last_street[seat] = count + 1, street

            if kind == FOLD:
                folded[seat] = True
            elif kind != CHECK:
                paid[seat] += amount - bets[seat]
                bets[seat] = amount
            if kind >= BET:
                raises, aggressor = raises + 1, seat
    return count, paid, last_street, folded
