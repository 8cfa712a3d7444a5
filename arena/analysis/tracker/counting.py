"""Adding up batches of hands into a style for each player."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from arena.analysis.tracker.batch import Play
from arena.analysis.tracker.rates import rates_in
from arena.analysis.tracker.spots import Spots
from arena.analysis.tracker.style import Rate, Style
from arena.analysis.tracker.totals import Samples, Totals, winnings_by_player
from arena.games.actions import BETTING_MOVES
from arena.games.compiled import has_holdems_cards
from arena.games.game import Game
from arena.games.holdem import STREETS
from arena.games.positions import POSITIONS
from storage.batches import Batch, BatchEntry, Integers, Snapshot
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
    with ThreadPoolExecutor(1) as counter:  # it counts a batch while the database reads the next
        adding = counter.submit(lambda: None)
        for batch in snapshot.batches(where):
            adding.result()
            adding = counter.submit(count.add, batch)
        adding.result()
    return count.styles()


class StyleCounter:
    """The running counts of each player: a label at one version, in however many events."""

    def __init__(self, entrants: Sequence[BatchEntry], game: Game) -> None:
        self._game = game
        self._has_grid = game.hole_cards == 2 and game.move_kinds == BETTING_MOVES
        self._players = list(dict.fromkeys((each.label, each.version) for each in entrants))
        numbers = {player: number for number, player in enumerate(self._players)}
        entries = max((each.entry for each in entrants), default=0) + 1
        self._player_of_entry = np.zeros(entries, np.int64)
        self._cards_known = np.zeros(entries, bool)
        for entry, label, version, cards_known in entrants:
            self._player_of_entry[entry] = numbers[label, version]
            self._cards_known[entry] = cards_known
        self._rates = defaultdict[str, np.ndarray](lambda: np.zeros((2, len(numbers)), np.int64))
        self._winnings = Samples()
        self._grid = Totals(6)
        self._spots = Spots(reads_cards=has_holdems_cards(game))

    def add(self, batch: Batch) -> None:
        play = Play(batch, self._game, self._player_of_entry, self._cards_known)
        rates = rates_in(play)
        for name, counts in rates.items():
            for totals, of_seats in zip(self._rates[name], counts, strict=True):
                np.add.at(totals, play.player, (of_seats * play.chosen).astype(np.int64))

        for part in (
            _PARTS.index("all"),
            _PARTS.index(POSITIONS[0]) + play.place,
            _PARTS.index(STREETS[0]) + play.last_street,
            _PARTS.index("showdown") + ~play.showdown,
        ):
            columns = (play.player * len(_PARTS) + part, play.deal, play.won_bb)
            self._winnings.add(*(column[play.chosen] for column in columns))

        if self._has_grid:
            seen = play.chosen & (play.hole.min(axis=1) >= 0)
            cells = play.player * _CELLS + _grid_cells(play.hole)
            dealt = (cells, seen, *rates["vpip"], *rates["pfr"], play.won_bb)
            self._grid.add(*(column[seen] for column in dealt))
        self._spots.add(play)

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
                {name: Rate(*totals[:, player].tolist()) for name, totals in self._rates.items()},
                parts["all"],
                by_position,
                by_street,
                by_showdown,
                spots[player],
                [column[first:end] for column in columns],
                lacking,
            )


def _grid_cells(holes: Integers) -> Integers:
    """Find where each of holes [n, 2] lies in `GRID`, counted row by row."""
    high, low = 12 - holes.max(axis=1) // 4, 12 - holes.min(axis=1) // 4
    suited = holes[:, 0] % 4 == holes[:, 1] % 4
    cells: Integers = np.where(suited, 13 * high + low, 13 * low + high)
    return cells
