"""Leduc and Kuhn poker, for the solver."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, product
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from solvers.cfr import solve
from solvers.tree import CHANCE, FOLD, SHOWDOWN, Matchups, Node, Tree, build

RANKS = "JQK"
ANTE = 1
NO_BOARD = -1
EQUILIBRIUM_WITHIN = 1e-5  # chips a hand

_LETTERS = {"fold": "f", "check": "c", "call": "c", "bet": "r", "raise": "r"}


class Spot(NamedTuple):
    betting: str = ""  # f, c (check or call) and r, with / where the board comes: "rc/c"
    board: int = NO_BOARD  # numbered like the hands

    def path(self) -> list["Spot"]:
        """List the spots from the start of the hand to here."""
        earlier = (self.betting[:length] for length in range(len(self.betting) + 1))
        return [Spot(each, self.board if "/" in each else NO_BOARD) for each in earlier]

    def by_rank(self, ranks: Sequence[int]) -> "Spot":
        """Drop the board's suit, given the rank of each card."""
        return self if self.board == NO_BOARD else self._replace(board=ranks[self.board])


def spot_after(
    moves: Iterable[tuple[str, int, str, int]], board: Sequence[str], hands: Sequence[str]
) -> Spot:
    """Find the spot after a dealer's moves. `hands` names them in order, by card or by rank."""
    rounds = [
        "".join(_LETTERS[kind] for _, _, kind, _ in made)
        for _, made in groupby(moves, key=itemgetter(0))
    ]
    first, second, *_ = *rounds, "", ""
    if not board:
        return Spot(first)
    return Spot(f"{first}/{second}", hands.index(board[0][: len(hands[0])]))


@dataclass(frozen=True)
class OneCardPoker:
    """A game with one card each, and one on the board in any second round. A pair wins."""

    ranks: tuple[int, ...]  # of each hand
    copies: int  # of each hand in the deck
    bets: tuple[int, ...]  # their size, in each round
    most_bets: int  # in a round

    def describe(self, spot: Spot) -> Node[Spot]:
        betting, board = spot
        rounds = betting.split("/")
        now, paid = rounds[-1], self.paid(betting)
        if now.endswith("f"):
            return Node(FOLD, board, -paid[0] if len(now) % 2 else paid[1])
        if len(now) < 2 or now.endswith("r"):
            moves = "f" * now.endswith("r") + "c" + "r" * (now.count("r") < self.most_bets)
            return Node(len(now) % 2, board, 0, [Spot(betting + move, board) for move in moves])
        if len(rounds) == len(self.bets):
            return Node(SHOWDOWN, board, paid[0])
        return Node(CHANCE, board, 0, [Spot(f"{betting}/", x) for x in range(len(self.ranks))])

    def paid(self, betting: str) -> list[int]:
        """What each player has put in."""
        paid = [ANTE, ANTE]
        for moves, bet in zip(betting.split("/"), self.bets, strict=False):
            for turn, move in enumerate(moves.removesuffix("f")):
                paid[turn % 2] = max(paid) + bet * (move == "r")
        return paid

    @cached_property
    def matchups(self) -> Matchups:
        """Each pair of hands' chance and edge on each board. The last board is `NO_BOARD`."""
        hands = range(len(self.ranks))
        chances, edges = np.zeros((2, len(hands) + 1, len(hands), len(hands)))
        for board, ours, theirs in product((*hands, NO_BOARD), hands, hands):
            cards = [ours, theirs, *[board] * (board != NO_BOARD)]
            chance = np.prod(
                [
                    max(self.copies - cards[:dealt].count(card), 0)
                    / (self.copies * len(hands) - dealt)
                    for dealt, card in enumerate(cards)
                ]
            )
            edge = np.sign(self._strength(ours, board) - self._strength(theirs, board))
            chances[board, ours, theirs], edges[board, ours, theirs] = chance, chance * edge
        return Matchups(chances, edges)

    @cached_property
    def whole(self) -> tuple[Tree, list[Spot]]:
        return build(Spot(), self.describe)

    @cached_property
    def by_rank(self) -> "OneCardPoker":
        """The same game, with the hands of one rank as one hand."""
        ranks = tuple(sorted({*self.ranks}))
        return replace(self, ranks=ranks, copies=self.copies * len(self.ranks) // len(ranks))

    def _strength(self, hand: int, board: int) -> int:
        paired = board != NO_BOARD and self.ranks[hand] == self.ranks[board]
        return len(self.ranks) if paired else self.ranks[hand]


KUHN = OneCardPoker((0, 1, 2), 1, (1,), 1)
SUITED_LEDUC = OneCardPoker((0, 0, 1, 1, 2, 2), 1, (2, 4), 2)  # for players that look at suits
LEDUC = SUITED_LEDUC.by_rank  # suits never matter, so a hand is a rank


@cache
def equilibrium(game: OneCardPoker) -> dict[Spot, np.ndarray]:
    """Each hand's chance of the action that leads to each spot."""
    (tree, spots), ranges = game.whole, np.ones((2, len(game.ranks)))
    solution = solve(tree, game.matchups, ranges, 10**5, target=EQUILIBRIUM_WITHIN)
    return dict(zip(spots, solution.strategy, strict=True))


def pair_values(game: OneCardPoker, strategy: Mapping[Spot, np.ndarray]) -> dict[Spot, np.ndarray]:
    """What the first player wins from each spot on: [its rank, the second's]."""
    values: dict[Spot, np.ndarray] = {}
    chances, edges = game.matchups
    for spot in reversed(game.whole[1]):
        kind, board, stake, children = game.describe(spot)
        sign = np.sign(edges[board]) if kind == SHOWDOWN else np.ones_like(edges[board])
        values[spot] = stake * sign
        for child in children:
            if kind == CHANCE:
                values[spot] += chances[child.board] / chances[board] * values[child]
            else:
                values[spot] += np.expand_dims(strategy[child], 1 - kind) * values[child]
    return values


def whole_strategy(
    strategy_at: Callable[[list[Spot]], Mapping[Spot, np.ndarray]], game: OneCardPoker = LEDUC
) -> np.ndarray:
    """Gather a strategy for `game.whole` from the play at the end of each path.

    See `Resolver.strategy`.
    """
    tree, spots = game.whole
    strategy = np.ones((len(spots), len(game.ranks)))
    for node in tree.turns():
        strategy[tree.children(node)] = [*strategy_at(spots[node].path()).values()]
    return strategy
