"""Hold'em terms for a bot that publishes its strategy.

This is AIVAT (Burch, Schmid, Moravčík and Bowling, 2018). Each term is an average over the hands
that the bot could hold, weighted by how likely each was to have been played this way.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from arena.engine.luck.publisher import Decision, Holes, mask_of
from arena.engine.luck.terms import Floats, values_of, values_of_holes
from arena.games.cards import DECK, Cards
from arena.games.holdem import BOARD_SIZES, STREETS, HoldemHand
from solvers.prospects import prospects_of_holes

SAMPLES = 100  # of the rest of the board

HOLES = Holes(combinations(DECK[::-1], 2))


def published_terms(
    decisions: Sequence[Decision], hand: HoldemHand, position: int, seed: int
) -> Floats:
    """Work out a publisher's luck terms, for a hand that has ended."""
    stack, holding = hand.setup.stacks[position], _Range(hand, position, seed)
    everyone = (False,) * len(hand.folded)
    holes = values_of_holes(holding.own_luck(everyone))
    board = own_play = values_of(np.zeros(3), 0, 0, 0)
    bets, by_its_values = np.zeros(3), 0.0
    for number, street in enumerate(STREETS[: 1 + len(hand.stakes)]):
        if number:
            pot, behind, folded = hand.stakes[number - 1]
            if folded[position]:
                break
            before = holding.mean_prospects(folded)
            holding.see(hand.board[: BOARD_SIZES[street]])
            change = holding.mean_prospects(folded) - before
            board = board + values_of(change, pot / stack, behind / stack, 4 - number)
        for decision in (each for each in decisions if each.view.street == street):
            by_its_values += _luck_by_lent_values(decision, holding, hand) / stack
            with_cards, without = _luck_of(decision, holding)
            own_play, bets = own_play + with_cards, bets + without
    shown = 0.0
    if hand.folded.count(False) > 1 and not hand.folded[position]:
        shown = holding.own_luck(hand.folded)[0] * hand.pot / stack
    return np.concatenate([[shown], holes, board, own_play, bets, [by_its_values]])


class _Range:
    """The hands that one player might hold, as somebody who sees all other cards would judge."""

    def __init__(self, hand: HoldemHand, position: int, seed: int) -> None:
        self._holes = [mask_of(hole) for hole in hand.deal.holes]
        self._position, self._real = position, HOLES.number_of(hand.deal.holes[position])
        self._dead = sum(self._holes) - self._holes[position]
        self._seed = seed
        self.weights = np.ones(len(HOLES.cards))
        self.see(())

    def see(self, board: Cards) -> None:
        self._board = mask_of(board)
        self._prospects: dict[tuple[bool, ...], Floats] = {}
        self.narrow(HOLES.masks & (self._dead | self._board) == 0)

    def narrow(self, likelihoods: Floats) -> None:
        self.weights = self.weights * likelihoods / (self.weights @ likelihoods)

    def prospects(self, folded: tuple[bool, ...]) -> Floats:
        """Return the prospects [holes, 3] of every hand in the range."""
        if folded not in self._prospects:
            live = [each for each, out in enumerate(folded) if not out and each != self._position]
            rivals, held = np.array([self._holes[each] for each in live]), self.weights > 0
            self._prospects[folded] = np.zeros((len(HOLES.cards), 3))
            self._prospects[folded][held] = prospects_of_holes(
                HOLES.masks[held], rivals, self._board, self._dead, SAMPLES, self._seed
            )
        return self._prospects[folded]

    def mean_prospects(self, folded: tuple[bool, ...]) -> Floats:
        return self.weights @ self.prospects(folded)

    def own_luck(self, folded: tuple[bool, ...]) -> Floats:
        """How much better the real hand is than the range: the paper's imaginary observations."""
        real: Floats = self.prospects(folded)[self._real]
        return real - self.mean_prospects(folded)


def _luck_by_lent_values(decision: Decision, holding: _Range, hand: HoldemHand) -> float:
    """Measure luck by a bot's values. Fixed before the draw, even false ones give a mean of 0."""
    view, _, chances, taken, values = decision
    if values is None:
        return 0.0
    (rival,) = (each for each, out in enumerate(view.folded) if not out and each != view.position)
    by_action = values[:, HOLES.number_of(hand.deal.holes[rival])]
    return float(by_action[taken] - by_action @ chances @ holding.weights)


def _luck_of(decision: Decision, holding: _Range) -> tuple[Floats, Floats]:
    """The value of the action drawn less that of the strategy: with the cards, and of bets alone.

    An action is valued as if everyone who is still in then matched it.
    """
    view, actions, chances, taken, _ = decision
    surprise = -chances * holding.weights  # [actions, holes]
    prospects = holding.prospects(view.folded)
    holding.narrow(chances[taken])
    surprise[taken] += holding.weights

    stack, live = view.setup.stacks[view.position], view.opponents + 1
    kinds = np.array([action.kind for action in actions])
    stays, raises = kinds != "fold", kinds == "raise"
    matched = np.array([max(action.amount, *view.bets) for action in actions])
    bets = sum(bet for bet, out in zip(view.bets, view.folded, strict=True) if not out)
    pot = stays * (view.pot - bets + live * matched) / stack
    extra = stays * (matched - view.bets[view.position]) / stack
    rounds = 3 - STREETS.index(view.street)
    behind = stays * (view.stacks[view.position] / stack - extra) * (rounds > 0)
    with_cards = values_of((surprise @ prospects).T, pot, behind, rounds).sum(axis=1)
    without = np.array([pot / live - extra, raises * view.pot / stack, np.sqrt(pot * behind)])
    return with_cards, without @ surprise.sum(axis=1)
