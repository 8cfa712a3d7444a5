"""A batch of stored hands, with what the statistics need to know about each seat and move."""

import numpy as np

from arena.analysis.tracker.betting import DECISION, PREFLOP, follow_betting
from arena.analysis.tracker.parsing import NO_CARD, Flags, Floats, parsed
from arena.games.game import Game
from arena.games.holdem import LIMIT_RAISES
from arena.games.positions import POSITIONS, TABLE_SIZES, position_names
from storage.batches import Batch

# By table size and position: an index into `POSITIONS`.
_PLACES = np.zeros((TABLE_SIZES.stop, TABLE_SIZES.stop), np.int64)
for _size in TABLE_SIZES:
    _PLACES[_size, :_size] = [POSITIONS.index(name) for name in position_names(_size)]


class Play:
    """A batch of hands. `decisions` has a row for each move, and other arrays for each seat."""

    def __init__(self, batch: Batch, game: Game) -> None:
        self.hands, self.seats = hands, seats = parsed(batch)
        starts = seats.position == 0
        self.first_seats = np.append(np.flatnonzero(starts), len(starts))
        decisions = np.empty(len(hands.moves), DECISION)
        most_raises = float(LIMIT_RAISES) if game.betting == "fixed-limit" else np.inf
        count, self.paid, self.last_street, self.folded = follow_betting(
            hands, seats, self.first_seats, most_raises, decisions
        )
        self.decisions = decisions[:count]

        self.hand = hand = np.cumsum(starts) - 1
        self.chosen = seats.chosen == 1
        self.table_size = np.diff(self.first_seats)[hand]
        self.place = _PLACES[self.table_size, seats.position]
        self.deal, self.big_blind = hands.deal[hand], hands.big_blind[hand]
        self.won_bb = seats.won / self.big_blind

        self.showdown = (hands.showdown[hand] == 1) & ~self.folded
        flop_dealt = (hands.board[hand, 0] != NO_CARD) | self.showdown
        self.saw_flop = flop_dealt & ~(self.folded & (self.last_street == PREFLOP))

    def took_a_pot(self) -> Flags:
        """Whether each seat was awarded any chips, even fewer than it had put in."""
        starts = self.first_seats[:-1]
        uncalled = (np.add.reduceat(self.paid, starts) - self.hands.pot)[self.hand]
        bet = self.paid - np.minimum(self.seats.ante, self.seats.stack)
        bet_most = bet == np.maximum.reduceat(bet, starts)[self.hand]
        paid_most = self.paid == np.maximum.reduceat(self.paid * bet_most, starts)[self.hand]
        awarded: Floats = self.seats.won + self.paid - uncalled * (bet_most & paid_most)
        return awarded > 0
