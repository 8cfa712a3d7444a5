"""Where a bot loses: the kinds of decision that did worse than their plain alternative.

Chips already in the pot are sunk, so a blind costs nothing here. A call, bet or raise is set
against folding, which wins exactly nothing more. A fold is set against calling.
"""

from collections import defaultdict
from math import prod
from typing import NamedTuple

import numpy as np

from arena.analysis.tracker.batch import Play
from arena.analysis.tracker.betting import CHECK, FOLD, NOBODY, PREFLOP, RIVER
from arena.analysis.tracker.parsing import Flags, Floats, Hands, Integers
from arena.analysis.tracker.style import CostlySpot, interval, rounded, spot_in_words
from arena.analysis.tracker.totals import Samples, Totals, runs_in
from arena.games.actions import BETTING_MOVES
from arena.games.holdem import STREETS
from arena.games.positions import POSITIONS
from arena.games.spot_words import HOLDINGS, facing_after
from arena.hands.search.holdings import UNKNOWN, holdings_by_street
from solvers.equity import equity_against_range
from solvers.kernels import kernel
from solvers.variants import BEST_FIVE

SPOTS_NAMED = 5
MIN_TIMES = 10
RUNOUTS = 8  # for one fold; a spot averages many
# With betting still to come, a hand that was weak enough to fold wins less than its equity.
EQUITY_REALISED = 0.6

_PLACES = (*POSITIONS, "out of position", "in position")
_RAISES_FACED = range(5)
_SHAPE = tuple(map(len, (STREETS, _PLACES, _RAISES_FACED, HOLDINGS, BETTING_MOVES)))
_KINDS_OF_SPOT = prod(_SHAPE)


class Costs(NamedTuple):
    """What each decision of a batch cost."""

    keys: Integers  # each a player and a kind of spot
    deals: Integers
    hands: Integers  # their ids
    big_blinds: Floats


def costs_in(play: Play, players: Integers, cards_read: Flags) -> Costs:
    """Work out the costs of the chosen seats' decisions. The arrays are by seat."""
    holes = np.where(cards_read[:, None], play.seats.hole, -1)
    holdings = holdings_by_street(holes, play.hands.board, play.hand, play.last_street)
    calls = _values_of_calling(play.decisions, holes, holdings, play.hands.board, play.hand)
    seats = (play.chosen, players, play.place, play.hand, play.seats.won, calls)
    return Costs(*_costs(play.decisions, play.hands, *seats, holdings, _SHAPE))


class Spots:
    def __init__(self) -> None:
        self._costs = Samples()
        self._examples = Totals(2)  # the highest cost so far, and its hand

    def add(self, costs: Costs) -> None:
        self._costs.add(costs.keys, costs.deals, costs.big_blinds)
        rows = self._examples.add(costs.keys)
        highest, examples = self._examples.columns
        _keep_highest(rows, costs.big_blinds, costs.hands, highest, examples)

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


@kernel(nogil=True)
def _costs(
    decisions: np.ndarray,
    hands: Hands,
    chosen: Flags,
    players: Integers,
    places: Integers,
    hand: Integers,
    won: Floats,
    calls: Floats,
    holdings: np.ndarray,
    shape: tuple[int, ...],
) -> tuple[Integers, Integers, Integers, Floats]:
    """Return the columns of `Costs`. The arrays after `hands` are by seat."""
    streets, all_places, all_raises, all_holdings, kinds = shape
    keys, deals = np.empty(len(decisions), np.int64), np.empty(len(decisions), np.int64)
    ids, costs, count = np.empty(len(decisions), np.int64), np.empty(len(decisions)), 0
    for move in decisions:
        seat, street = move.seat, move.street
        if chosen[seat] and move.raises < all_raises:
            place = places[seat] if street == PREFLOP else all_places - 2 + move.in_position
            key = ((players[seat] * streets + street) * all_places + place) * all_raises
            key = ((key + move.raises) * all_holdings + holdings[seat, street]) * kinds + move.kind
            chips = calls[seat] if move.kind == FOLD else -(won[seat] + move.paid)
            keys[count], costs[count] = key, chips / hands.big_blind[hand[seat]]
            deals[count], ids[count] = hands.deal[hand[seat]], hands.id[hand[seat]]
            count += 1
    return keys[:count], deals[:count], ids[:count], costs[:count]


@kernel(nogil=True)
def _values_of_calling(
    decisions: np.ndarray, holes: Integers, holdings: np.ndarray, boards: Integers, hand: Integers
) -> Floats:
    """Value a call at each seat's fold to a lone opponent. Others get 0, and hidden cards NaN."""
    values = np.zeros(len(holes))
    for move in decisions:
        seat, rival, street = move.seat, move.rival, move.street
        if move.kind != FOLD or rival == NOBODY:
            continue
        if holdings[seat, street] == UNKNOWN or holes[rival, 0] < 0:
            values[seat] = np.nan
            continue
        board = boards[hand[seat], : 0 if street == PREFLOP else street + 2]
        seed = ((holes[seat, 0] * 52 + holes[seat, 1]) * 52 + holes[rival, 0]) * 52 + holes[
            rival, 1
        ]
        runouts = 1 if street == RIVER else RUNOUTS
        equity = equity_against_range(
            holes[seat], board, holes[rival : rival + 1], runouts, seed, BEST_FIVE, 0
        )
        share = equity * (1 if move.call_ends_betting else EQUITY_REALISED)
        values[seat] = share * move.pot_after_call - move.to_call
    return values


@kernel(nogil=True)
def _keep_highest(
    rows: Integers, costs: Floats, hands: Integers, highest: Floats, examples: Floats
) -> None:
    for decision, row in enumerate(rows):
        if costs[decision] >= highest[row]:
            highest[row], examples[row] = costs[decision], hands[decision]


def _in_words(spot: int) -> tuple[str, str, str, str, str | None, str]:
    """The description, street, position, facing, holding and action of a `CostlySpot`."""
    street, place, raises, held, kind = map(int, np.unravel_index(spot, _SHAPE))
    facing = facing_after(raises, has_blinds=street == PREFLOP)
    parts = STREETS[street], _PLACES[place], facing, HOLDINGS[held], BETTING_MOVES[kind]
    return spot_in_words(*parts), *parts
