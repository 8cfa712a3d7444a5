"""The table as it stood before each move of a hand, and the solvers' names for what is on it."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

import numpy as np

from arena import CALL, FOLD, Action, Move, View, raise_to
from bots.cards import BOARD_SIZES, Cards, numbers
from bots.equity import RANKS, SUITS
from solvers.holdem.hands import number_of

_DECK = [*enumerate(rank + suit for rank in RANKS for suit in SUITS)]
_HANDS: dict[Cards, int] = {(x, y): number_of(i, j) for i, x in _DECK for j, y in _DECK if i != j}


class TableView(NamedTuple):
    """The table before one move. It is like a `View`, with the cards as numbers."""

    position: int  # whose turn it is
    cards: tuple[int, ...]
    big_blind: int
    paid: tuple[int, ...]  # in the whole hand
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    live: tuple[int, ...]  # the positions that have not folded
    moves: tuple[Move, ...]  # on this street
    last_raise: int

    @property
    def pot(self) -> int:
        return sum(self.paid)

    @property
    def raises(self) -> int:
        return sum(move.kind in ("bet", "raise") for move in self.moves)

    def owed(self, position: int) -> int:
        return min(max(self.bets) - self.bets[position], self.stacks[position])


def tables_of(view: View) -> list[TableView]:
    """List the table before each move in a view's history, and last the present one."""
    setup, board = view.setup, tuple(numbers(view.board).tolist())
    stacks = [max(stack - ante, 0) for stack, ante in zip(setup.stacks, setup.antes, strict=True)]
    bets = [min(blind, stack) for blind, stack in zip(setup.blinds, stacks, strict=True)]
    stacks = [stack - bet for stack, bet in zip(stacks, bets, strict=True)]
    live, tables, street, last_raise = list(range(len(stacks))), [], "preflop", 0
    moves: list[Move] = []
    for move in (*view.history, Move(view.street, view.position, "check", 0)):
        if move.street != street:
            street, bets, moves, last_raise = move.street, [0] * len(bets), [], 0
        chips = tuple(map(sub, setup.stacks, stacks)), tuple(stacks), tuple(bets)
        seen = move.position, board[: BOARD_SIZES[street]], setup.big_blind
        tables.append(TableView(*seen, *chips, tuple(live), tuple(moves), last_raise))
        moves.append(move)
        if move.kind == "fold":
            live.remove(move.position)
        elif move.amount:
            last_raise = max(last_raise, move.amount - max(bets))
            stacks[move.position] -= move.amount - bets[move.position]
            bets[move.position] = move.amount
    return tables


def numbers_of(holes: Sequence[Cards]) -> np.ndarray:
    return np.array([_HANDS[first, second] for first, second in holes], np.int64)


def action_of(view: View, bet: int) -> Action:
    """The legal action for a solver's bet, or a call where the rules forbid its raise."""
    if bet < 0:
        return FOLD
    if bet <= max(view.bets) or not view.can_raise:
        return CALL
    return raise_to(min(max(bet, view.min_raise_to), view.max_raise_to))
