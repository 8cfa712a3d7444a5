"""Adding up batches of hands into a style for each player."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from arena.analysis.tracker.batch import Play
from arena.analysis.tracker.parsing import Integers
from arena.analysis.tracker.rates import PFR, RATES, VPIP, Counts, rates_in
from arena.analysis.tracker.spots import Costs, Spots, costs_in
from arena.analysis.tracker.style import Rate, Style
from arena.analysis.tracker.totals import Samples, Totals, winnings_by_player
from arena.games.actions import BETTING_MOVES
from arena.games.compiled import has_holdems_cards
from arena.games.game import Game
from arena.games.holdem import STREETS
from arena.games.positions import POSITIONS
from solvers.kernels import kernel
from storage.batches import Batch, BatchEntry, Snapshot
from storage.filters import HandFilter

SHOWDOWNS = ("showdown", "no showdown")

_PARTS = ("all", *POSITIONS, *STREETS, *SHOWDOWNS)  # of a player's hands
_CELLS = 13 * 13
_CARDS_UNREAD = "In {}, spots name no holdings, and folds are not judged."


def flop_styles(
    game: Game, entrants: Sequence[BatchEntry], snapshot: Snapshot, where: HandFilter
) -> Iterator[Style]:
    """Yield each player's tracker statistics in a game with hold'em's blinds and streets."""
    count = StyleCounter(entrants, game)
    for measured in snapshot.batches(where, count.measure):
        count.add(measured)
    return count.styles()


class _Measured(NamedTuple):
    """A batch that is ready to be added up."""

    play: Play
    players: Integers  # by seat
    rates: Counts
    costs: Costs


class StyleCounter:
    """The running counts of each player: a label at one version, in however many events."""

    def __init__(self, entrants: Sequence[BatchEntry], game: Game) -> None:
        self._game = game
        self._has_grid = game.hole_cards == 2 and game.move_kinds == BETTING_MOVES
        self._players = list(dict.fromkeys((each.label, each.version) for each in entrants))
        numbers = {player: number for number, player in enumerate(self._players)}
        entries = max((each.entry for each in entrants), default=0) + 1
        self._player_of_entry = np.zeros(entries, np.int64)
        self._cards_read = np.zeros(entries, bool)
        is_holdem = has_holdems_cards(game)  # holdings and equities are worked out as in hold'em
        for entry, label, version, cards_known in entrants:
            self._player_of_entry[entry] = numbers[label, version]
            # Cards that are known only when shown say how the hand went on, and would bias a spot.
            self._cards_read[entry] = cards_known and is_holdem
        self._rates = np.zeros((len(numbers), len(RATES), 2), np.int64)
        self._winnings = Samples()
        self._grid = Totals(6)
        self._spots = Spots()

    def measure(self, batch: Batch) -> _Measured:
        """Do the work that needs no running count, and so may be done in any thread."""
        play = Play(batch, self._game)
        players = self._player_of_entry[play.seats.entry]
        costs = costs_in(play, players, self._cards_read[play.seats.entry])
        return _Measured(play, players, rates_in(play), costs)

    def add(self, measured: _Measured) -> None:
        play, players, rates, costs = measured
        chosen = np.flatnonzero(play.chosen)
        _add_rates(chosen, players, rates, self._rates)

        deals, won = play.deal[chosen], play.won_bb[chosen]
        for part in (
            _PARTS.index("all"),
            _PARTS.index(POSITIONS[0]) + play.place,
            _PARTS.index(STREETS[0]) + play.last_street,
            _PARTS.index("showdown") + ~play.showdown,
        ):
            self._winnings.add((players * len(_PARTS) + part)[chosen], deals, won)

        if self._has_grid:
            first, second = play.seats.hole.T
            seen = play.chosen & (first >= 0) & (second >= 0)
            cells = players * _CELLS + _grid_cells()[first, second]
            dealt = (cells, seen, *rates[:, VPIP].T, *rates[:, PFR].T, play.won_bb)
            self._grid.add(*(column[seen] for column in dealt))
        self._spots.add(costs)

    def styles(self) -> Iterator[Style]:
        winnings = winnings_by_player(self._winnings, _PARTS)
        spots = self._spots.costliest({key: parts["all"].hands for key, parts in winnings.items()})
        lacking = "" if has_holdems_cards(self._game) else _CARDS_UNREAD.format(self._game.title)
        cells, columns = self._grid.take()
        columns.insert(0, (cells % _CELLS).astype(float))
        for player, parts in winnings.items():
            first, end = np.searchsorted(cells, [player * _CELLS, (player + 1) * _CELLS])
            by_position, by_street, by_showdown = (
                {name: parts[name] for name in names if name in parts}
                for names in (POSITIONS, STREETS, SHOWDOWNS)
            )
            yield Style(
                *self._players[player],
                self._game.name,
                dict(zip(RATES, map(Rate._make, self._rates[player].tolist()), strict=True)),
                parts["all"],
                by_position,
                by_street,
                by_showdown,
                spots[player],
                [column[first:end] for column in columns],
                lacking,
            )


@kernel(nogil=True)
def _add_rates(seats: Integers, players: Integers, rates: Counts, totals: Integers) -> None:
    """Add the rates of some seats to totals [players, rates, 2]."""
    for seat in seats:
        for rate in range(rates.shape[1]):
            for side in range(2):
                totals[players[seat], rate, side] += rates[seat, rate, side]


@cache
def _grid_cells() -> Integers:
    """Find where each pair of cards [52, 52] lies in `GRID`, counted row by row."""
    first, second = np.indices((52, 52))
    high, low = 12 - np.maximum(first, second) // 4, 12 - np.minimum(first, second) // 4
    cells: Integers = np.where(first % 4 == second % 4, 13 * high + low, 13 * low + high)
    return cells
