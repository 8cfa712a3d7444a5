"""The usual encoders, which turn a view into an array of numbers from 0 to 1.

They read nothing but the view, so no observation can depend on a hidden card. They fill an
`array`, whose items are set in half the time of numpy's.
"""

from array import array
from collections.abc import Mapping
from functools import cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from arena.games.actions import BETTING_MOVES, DISCARD
from arena.games.cards import RANKS
from arena.games.game import AnyView, Game
from arena.games.views import View

Floats = NDArray[np.float32]

_FLOAT = np.dtype(np.float32)
_ONE_MOVE = 0.25  # so that four of a kind of move, by one player on one street, fill its entry


class Layout:
    """The named parts of an observation, one after another."""

    def __init__(self, shapes: Mapping[str, tuple[int, ...]]) -> None:
        self._shapes = shapes
        self._starts, size = {}, 0
        for name, shape in shapes.items():
            self._starts[name], size = size, size + prod(shape)
        self._zeros = array("f", [0]) * size

    def parts(self, observation: Floats) -> dict[str, Floats]:
        """Cut an observation into its parts, each in its own shape."""
        return {
            name: observation[self._starts[name] :][: prod(shape)].reshape(shape)
            for name, shape in self._shapes.items()
        }


class PokerEncoder(Layout):
    """Encodes a `View`. Players are listed from the one who acts, clockwise."""

    def __init__(self, game: Game, seats: int) -> None:
        cards, streets, kinds = len(game.deck), len(game.streets), len(game.move_kinds)
        sizes = list(game.streets.values())
        dealing = [size for size in dict.fromkeys(sizes) if size]  # the board after each deal
        super().__init__(
            {
                "hole": (cards,),
                "board": (len(dealing), cards),
                "street": (streets,),
                "position": (seats,),
                "pot": (4,),
                "players": (seats, 3),
                "moves": (streets, seats, kinds),
                "paid": (streets, seats),
                "discards": (cards * (DISCARD in game.move_kinds),),
            }
        )
        self._seats = seats
        self._cards = {card: number for number, card in enumerate(game.deck)}
        self._streets = {street: number for number, street in enumerate(game.streets)}
        self._kinds = {kind: number for number, kind in enumerate(game.move_kinds)}
        self._board_rows = [  # where each card of the board goes
            self._starts["board"] + cards * sum(size <= place for size in dealing)
            for place in range(max(sizes))
        ]

    def __call__(self, view: View) -> Floats:
        setup, own, hole, board, street, pot, to_call, least, _, stacks, bets, folded = view[:12]
        numbers, at, seats = self._zeros[:], self._starts, self._seats
        cards, streets, kinds = self._cards, self._streets, self._kinds
        for card in hole:
            numbers[cards[card]] = 1
        for place, card in enumerate(board):
            numbers[self._board_rows[place] + cards[card]] = 1
        numbers[at["street"] + streets[street]] = 1
        # Counted back from the button, so that it means the same at a table of another size.
        behind = len(stacks) - 1 - own
        numbers[at["position"] + (seats - 1 - behind if behind < seats else 0)] = 1

        stack, first = max(setup.stacks), at["pot"]
        numbers[first] = pot / sum(setup.stacks)
        numbers[first + 1] = to_call / stack
        numbers[first + 2] = to_call and to_call / (pot + to_call)
        numbers[first + 3] = least / stack

        places, first = _places(own, folded, seats), at["players"]
        for position in places:
            numbers[first] = not folded[position]
            numbers[first + 1] = stacks[position] / stack
            numbers[first + 2] = bets[position] / stack
            first += 3

        moves, paid, width = at["moves"], at["paid"], len(kinds)
        for street, position, kind, amount in view.history:
            if kind == DISCARD:
                numbers[at["discards"] + amount] = 1
            if position in places:
                cell = streets[street] * seats + places[position]
                if numbers[entry := moves + cell * width + kinds[kind]] < 1:
                    numbers[entry] += _ONE_MOVE
                if amount and kind in BETTING_MOVES:
                    numbers[paid + cell] = amount / stack
        return np.frombuffer(numbers, _FLOAT)


@cache
def _places(own: int, folded: tuple[bool, ...], seats: int) -> dict[int, int]:
    """Number the positions. At a table that is too large, those who have folded give way."""
    order = [*range(own, len(folded)), *range(own)]
    if len(order) > seats:
        order = sorted(order, key=folded.__getitem__)[:seats]
    return {position: place for place, position in enumerate(order)}


class BankedEncoder(Layout):
    """Encodes the view of a player who draws to a total against the house."""

    def __init__(self, game: Game) -> None:
        seats, ranks = game.table_sizes[-1], len(RANKS)
        super().__init__(
            {
                "total": (22,),
                "soft": (1,),
                "dealer": (ranks,),
                "position": (seats,),
                "upcards": (seats, ranks),
                "hits": (seats,),
            }
        )

    def __call__(self, view: AnyView) -> Floats:
        numbers, at = self._zeros[:], self._starts
        numbers[view.total] = 1
        numbers[at["soft"]] = view.soft
        numbers[at["dealer"] + RANKS.index(view.dealer_card[0])] = 1
        numbers[at["position"] + view.position] = 1
        for position, card in enumerate(view.upcards):
            numbers[at["upcards"] + position * len(RANKS) + RANKS.index(card[0])] = 1
        for move in view.history:
            if move.kind == "hit" and numbers[entry := at["hits"] + move.position] < 1:
                numbers[entry] += _ONE_MOVE
        return np.frombuffer(numbers, _FLOAT)
