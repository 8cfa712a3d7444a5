"""Luck terms for a one-card game, where every pair of hands has an exact value at every spot.

This is AIVAT in full. An observer sees the board, the betting and the card of any player that does
not publish its strategy. A term is how its estimate changed by the cards, or by a publisher's draw.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from arena.engine.luck.publisher import Decision
from arena.engine.luck.terms import Floats
from arena.games.actions import CALL, Action, raise_to
from arena.games.cards import RANKS, Cards
from arena.games.game import Game, Hand
from arena.games.views import Setup
from solvers.leduc import ANTE, OneCardPoker, Spot, equilibrium, pair_values, spot_after

_Chances = tuple[tuple[float, ...], ...]  # by move and by card


def model_of(game: Game) -> OneCardPoker:
    """Make the solver's model of a game, with a hand for each card of its deck.

    The sizes and number of bets are read from the game's dealer, in a hand raised to the limit.
    """
    assert game.fixed_stakes, "a one-card game has fixed stakes"
    stacks = (game.fixed_stakes.stack,) * 2
    hand = game.start(Setup(game.name, 1, (0, 1), stacks, (0, 0), (ANTE, ANTE)), game.shuffle(0, 2))
    while hand.actor is not None:
        view = hand.view()
        hand.apply(raise_to(view.min_raise_to) if view.can_raise else CALL)
    bets = tuple(move.amount for move in hand.history if move.kind == "bet")
    most_bets = sum(move.kind in ("bet", "raise") for move in hand.history) // len(bets)
    ranks = sorted({card[0] for card in game.deck}, key=RANKS.index)
    return OneCardPoker(tuple(ranks.index(card[0]) for card in game.deck), 1, bets, most_bets)


def by_move(spots: Sequence[Spot], actions: Sequence[Action], chances: Floats) -> Floats:
    """Turn the chances of `actions` into those [spots, cards] of the moves leading to `spots`."""
    moves, result = [spot.betting[-1] for spot in spots], np.zeros((len(spots), chances.shape[1]))
    for action, row in zip(actions, chances, strict=True):
        result[moves.index(move if (move := action.kind[0]) in moves else "c")] += row
    return result


def exact_terms(
    model: OneCardPoker, deck: Cards, hand: Hand, decisions: Mapping[int, Sequence[Decision]]
) -> Floats:
    """Work out position 0's terms, in chips, from each publisher's `decisions` by position."""
    cards = [deck.index(card) for (card,) in hand.holes]
    drawn = []
    for view, actions, chances, *_ in (each for made in decisions.values() for each in made):
        spot = spot_after(view.history, view.board, deck)
        rows = by_move(model.describe(spot).children, actions, chances)
        drawn.append((spot, tuple(map(tuple, rows.tolist()))))
    end = spot_after(hand.history, hand.board, deck)
    return _terms(model, end, tuple(cards), tuple(decisions), tuple(drawn))


@lru_cache(maxsize=2**14)
def _terms(
    model: OneCardPoker,
    end: Spot,
    cards: tuple[int, ...],
    publishers: tuple[int, ...],
    drawn: tuple[tuple[Spot, _Chances], ...],
) -> Floats:
    """Measure the cards' luck and the publishers', by each value function in turn."""
    values, strategies, path = _values(model), dict(drawn), end.path()
    weights = 1.0 - np.eye(len(model.ranks))  # [first's card, second's]

    def estimate(of: Floats) -> Floats:
        mean: Floats = (of * weights).sum(axis=(1, 2)) / weights.sum()
        return mean

    before = estimate(values[path[0]])
    for position in {0, 1} - {*publishers}:
        weights = weights * _held_by(position, np.eye(len(model.ranks))[cards[position]])
    of_cards, of_draws = estimate(values[path[0]]) - before, np.zeros_like(before)
    for spot, after in pairwise(path):
        if after.board != spot.board:
            before = estimate(values[spot])
            weights[after.board] = weights[:, after.board] = 0
            of_cards += estimate(values[after]) - before
        elif spot in strategies:
            actor, _, _, children = model.describe(spot)
            rows = [_held_by(actor, np.array(row)) for row in strategies[spot]]
            before = estimate(
                np.sum([*map(np.multiply, rows, (values[x] for x in children))], axis=0)
            )
            weights = weights * rows[children.index(after)]
            of_draws += estimate(values[after]) - before
    of_draws += values[end][:, cards[0], cards[1]] - estimate(values[end])
    return np.column_stack([of_cards, of_draws]).ravel()


def _held_by(position: int, by_card: Floats) -> Floats:
    return by_card[None, :] if position else by_card[:, None]


@cache
def _values(model: OneCardPoker) -> dict[Spot, Floats]:
    """Return values [2, cards, cards] by suited spot: in equilibrium, and if both only call."""
    game, ranks = model.by_rank, model.ranks
    calling = {spot: np.full(len(game.ranks), spot.betting.endswith("c")) for spot in game.whole[1]}
    tables = [pair_values(game, equilibrium(game)), pair_values(game, calling)]
    return {
        spot: np.array([table[spot.by_rank(ranks)][np.ix_(ranks, ranks)] for table in tables])
        for spot in model.whole[1]
    }
