"""All-in equity for a flop game that the solvers do not know, from the game's own ranking."""

from collections.abc import Sequence
from random import Random

import numpy as np

from arena.engine.luck.terms import ALL_IN, Floats
from arena.games.cards import Cards
from arena.games.game import Game
from arena.games.holdem import HoldemHand

RUNOUTS = 40  # sampled, which adds no bias


def all_in_terms(game: Game, hand: HoldemHand, seed: int) -> Floats:
    """Measure the chips [2, positions] that the cards after the last move gave each player.

    Earlier cards do not count, even after an all-in, since a discard may have depended on them.
    """
    terms = np.zeros((2, len(hand.folded)))
    seen = hand.board[: game.streets[hand.history[-1].street]] if hand.history else ()
    if to_come := len(hand.board) - len(seen):
        dealt, rng = set(seen).union(*hand.holes), Random(seed)
        deck = [card for card in game.deck if card not in dealt]
        live = [position for position, out in enumerate(hand.folded) if not out]
        boards = [hand.board, *((*seen, *rng.sample(deck, to_come)) for _ in range(RUNOUTS))]
        shares = _shares(game, [hand.held[position] for position in live], boards)
        terms[ALL_IN, live] = hand.pot * (shares[0] - shares[1:].mean(axis=0))
    return terms


def _shares(game: Game, holes: Sequence[Cards], boards: Sequence[Cards]) -> Floats:
    """Return each hand's share of the pot, as [boards, holes]."""
    ranks = np.array([[game.rank(hole, board) for hole in holes] for board in boards])
    wins = ranks == ranks.max(axis=1, keepdims=True)
    shares: Floats = wins / wins.sum(axis=1, keepdims=True)
    return shares
