"""A batch of stored hands, with what the statistics need to know about each seat and move."""

import numpy as np
from numpy.typing import NDArray

from arena.analysis.tracker.betting import DECISION, FOLD, PREFLOP, RAISE, follow_betting
from arena.games.cards import CARD_NUMBERS
from arena.games.game import Game
from arena.games.holdem import LIMIT_RAISES
from arena.games.positions import POSITIONS, TABLE_SIZES, position_names
from storage.batches import Batch, Integers, Moves

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

# By the letters of rank and suit. A card that is unknown, or was not dealt, is -1.
_CARD_NUMBERS = np.full((128, 128), -1)
for _card, _number in CARD_NUMBERS.items():
    _CARD_NUMBERS[ord(_card[0]), ord(_card[1])] = _number

# By table size and position: an index into `POSITIONS`.
_PLACES = np.zeros((TABLE_SIZES.stop, TABLE_SIZES.stop), np.int64)
for _size in TABLE_SIZES:
    _PLACES[_size, :_size] = [POSITIONS.index(name) for name in position_names(_size)]


class Play:
    """A batch of hands. `decisions` has a row for each move, and other arrays for each seat."""

    def __init__(
        self, batch: Batch, game: Game, player_of_entry: Integers, cards_known: Flags
    ) -> None:
        hands, seats, moves = batch
        if not (bets := moves.kind <= RAISE).all():  # such as a discard, which moves no chips
            moves = Moves._make(column[bets] for column in moves)
        self.hands, self.seats, self.moves = hands, seats, moves
        starts = seats.position == 0
        self.first_seats = np.append(np.flatnonzero(starts), len(starts))
        self.decisions = np.empty(len(moves.hand), DECISION).view(np.recarray)
        most_raises = float(LIMIT_RAISES) if game.betting == "fixed-limit" else np.inf
        self.paid = follow_betting(seats, moves, self.first_seats, most_raises, self.decisions)
        self.actor = self.decisions.seat.copy()  # contiguous, as it is read many times

        self.hand = hand = np.cumsum(starts) - 1
        self.player = player_of_entry[seats.entry]
        self.chosen = seats.chosen == 1
        self.place = _PLACES[np.diff(self.first_seats)[hand], seats.position]
        self.hole = _CARD_NUMBERS[seats.cards[..., 0], seats.cards[..., 1]]
        self.board = _CARD_NUMBERS[hands.board[..., 0], hands.board[..., 1]][hand]
        self.cards_known = cards_known[seats.entry]
        self.deal, self.big_blind = hands.deal[hand], hands.big_blind[hand]
        self.won_bb = seats.won / self.big_blind

        folds = moves.kind == FOLD
        self.showdown = (hands.showdown[hand] == 1) & ~self.ever(folds)
        flop_dealt = (hands.board[hand, 0, 0] != ord(" ")) | self.showdown
        self.saw_flop = flop_dealt & ~self.ever(folds & (moves.street == PREFLOP))
        self.last_street = np.full(len(hand), PREFLOP)
        np.maximum.at(self.last_street, self.actor, moves.street)

    def count(self, moves: Flags) -> Integers:
        """Count how many of these moves each seat made."""
        return np.bincount(self.actor[moves], minlength=len(self.hand))

    def ever(self, moves: Flags) -> Flags:
        return self.count(moves) > 0

    def took_a_pot(self) -> Flags:
        """Whether each seat was awarded any chips, even fewer than it had put in."""
        starts = self.first_seats[:-1]
        uncalled = (np.add.reduceat(self.paid, starts) - self.hands.pot)[self.hand]
        bet = self.paid - np.minimum(self.seats.ante, self.seats.stack)
        bet_most = bet == np.maximum.reduceat(bet, starts)[self.hand]
        paid_most = self.paid == np.maximum.reduceat(self.paid * bet_most, starts)[self.hand]
        awarded: Floats = self.seats.won + self.paid - uncalled * (bet_most & paid_most)
        return awarded > 0
