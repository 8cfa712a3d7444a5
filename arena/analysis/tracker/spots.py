"""Where a bot loses: the kinds of decision that did worse than their plain alternative.

Chips already in the pot are sunk, so a blind costs nothing here. A call, bet or raise is set
against folding, which wins exactly nothing more. A fold is set against calling.
"""

from collections import defaultdict
from math import prod

import numpy as np

from arena.analysis.tracker.batch import Floats, Play
from arena.analysis.tracker.betting import CHECK, FOLD, NOBODY, PREFLOP, RIVER
from arena.analysis.tracker.style import CostlySpot, interval, rounded, spot_in_words
from arena.analysis.tracker.totals import Samples, Totals, runs_in
from arena.games.actions import BETTING_MOVES
from arena.games.holdem import STREETS
from arena.games.positions import POSITIONS
from arena.games.spot_words import HOLDINGS, facing_after
from arena.hands.search.holdings import UNKNOWN, holdings_at
from solvers.equity import equity_against_range
from solvers.kernels import kernel
from solvers.variants import BEST_FIVE
from storage.batches import Integers

SPOTS_NAMED = 5
MIN_TIMES = 10
RUNOUTS = 8  # for one fold; a spot averages many
# With betting still to come, a hand that was weak enough to fold wins less than its equity.
EQUITY_REALISED = 0.6

_PLACES = (*POSITIONS, "out of position", "in position")
_RAISES_FACED = range(5)
_SHAPE = tuple(map(len, (STREETS, _PLACES, _RAISES_FACED, HOLDINGS, BETTING_MOVES)))
_KINDS_OF_SPOT = prod(_SHAPE)


class Spots:
    def __init__(self, reads_cards: bool) -> None:
        self._reads_cards = reads_cards  # holdings and equities are worked out as in hold'em
        self._costs = Samples()
        self._examples = Totals(2)  # the highest cost so far, and its hand

    def add(self, play: Play) -> None:
        seat, street, decisions = play.actor, play.moves.street, play.decisions
        # Cards that are known only when shown say how the hand went on, and would bias a spot.
        holes = np.full((len(play.hand), 2), -1)
        if self._reads_cards:
            holes = np.where(play.cards_known[:, None], play.hole, holes)
        holding = holdings_at(seat, street, holes, play.board)
        place = np.where(
            street == PREFLOP, play.place[seat], len(POSITIONS) + decisions.in_position
        )
        cost = np.where(
            play.moves.kind == FOLD,
            _value_of_calling(play, holes, holding),
            -(play.seats.won[seat] + decisions.paid),
        )
        kept = play.chosen[seat] & (decisions.raises < len(_RAISES_FACED))
        parts = (street, place, decisions.raises, holding, play.moves.kind)
        seat, cost = seat[kept], cost[kept] / play.big_blind[seat[kept]]
        spot = np.ravel_multi_index(parts, _SHAPE, mode="clip")[kept]
        keys = play.player[seat] * _KINDS_OF_SPOT + spot
        self._costs.add(keys, play.deal[seat], cost)

        rows = self._examples.add(keys)
        highest, examples = self._examples.columns
        np.maximum.at(highest, rows, np.fmax(cost, 0))
        record = cost == highest[rows]
        examples[rows[record]] = play.hands.id[play.hand[seat[record]]]

    def costliest(self, hands: dict[int, int]) -> defaultdict[int, list[CostlySpot]]:
        """List each player's spots by the least that each surely cost. `hands` is by player."""
        keys, times, total, margin = self._costs.means()
        _, (_, examples) = self._examples.take()
        situations, starts = runs_in(keys // len(BETTING_MOVES))
        chances = np.add.reduceat(times, starts)
        named = np.flatnonzero(
            (total > 1e-9) & (times >= MIN_TIMES) & (keys % len(BETTING_MOVES) != CHECK)
        )
        noise = times[named] * margin[named]
        ranking = np.lexsort([noise / total[named], np.minimum(noise - total[named], 0)])
        spots: defaultdict[int, list[CostlySpot]] = defaultdict(list)
        for row in named[ranking].tolist():
            player, spot = divmod(int(keys[row]), _KINDS_OF_SPOT)
            if len(spots[player]) < SPOTS_NAMED:
                cost = float(total[row] / times[row])
                figures = (
                    int(times[row]),
                    int(chances[np.searchsorted(situations, keys[row] // len(BETTING_MOVES))]),
                    rounded(cost),
                    interval(cost, float(margin[row])),
                    rounded(100 * total[row] / hands[player]),
                    int(examples[row]),
                )
                spots[player].append(CostlySpot(*_in_words(spot), *figures))
        return spots


def _value_of_calling(play: Play, holes: Integers, holding: Integers) -> Floats:
    """Value a call at each fold to a lone opponent. Other moves get 0, and hidden cards NaN."""
    heads_up = np.flatnonzero((play.moves.kind == FOLD) & (play.decisions.rival != NOBODY))
    folds = play.decisions[heads_up].view(np.recarray)
    known = (holding[heads_up] != UNKNOWN) & (holes[folds.rival, 0] >= 0)
    equity = np.full(len(folds), np.nan)
    equity[known] = _equities(
        holes[folds.seat[known]],
        holes[folds.rival[known]],
        play.board[folds.seat[known]],
        play.moves.street[heads_up[known]],
    )
    share = equity * np.where(folds.call_ends_betting, 1, EQUITY_REALISED)
    value = np.zeros(len(holding))
    value[heads_up] = share * folds.pot_after_call - folds.to_call
    return value


@kernel()
def _equities(ours: Integers, theirs: Integers, boards: Integers, streets: Integers) -> Floats:
    """Return the equity of ours [n, 2] against theirs [n, 2], on boards [n, 5] as then dealt."""
    equities = np.empty(len(streets))
    for row, street in enumerate(streets):
        board = boards[row, : 0 if street == PREFLOP else street + 2]
        seed = ((ours[row, 0] * 52 + ours[row, 1]) * 52 + theirs[row, 0]) * 52 + theirs[row, 1]
        runouts = 1 if street == RIVER else RUNOUTS
        equities[row] = equity_against_range(
            ours[row], board, theirs[row : row + 1], runouts, seed, BEST_FIVE, 0
        )
    return equities


def _in_words(spot: int) -> tuple[str, str, str, str, str | None, str]:
    """The description, street, position, facing, holding and action of a `CostlySpot`."""
    street, place, raises, held, kind = map(int, np.unravel_index(spot, _SHAPE))
    facing = facing_after(raises, has_blinds=street == PREFLOP)
    parts = STREETS[street], _PLACES[place], facing, HOLDINGS[held], BETTING_MOVES[kind]
    return spot_in_words(*parts), *parts
