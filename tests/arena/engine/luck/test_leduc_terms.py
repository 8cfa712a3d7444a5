from math import perm

import numpy as np
import pytest

from arena import CALL, FOLD, raise_to
from arena.engine.luck.one_card import exact_terms, model_of
from arena.engine.luck.publisher import Decision
from arena.engine.luck.terms import pack_terms, rounded_fairly, unpack_terms
from arena.games import GAMES
from arena.games.game import Deal
from arena.tournaments.settings import Settings
from solvers.leduc import NO_BOARD, equilibrium
from tests.support.leduc import random_strategy, states_of


def every_hand(strategy, game):
    """Each hand's chance, the first player's winnings, the hand, and each player's decisions."""
    model, deck = model_of(game), game.deck
    setup = Settings.new({"game": game.name}).rules.setup((0, 1))
    for state, cards, end in states_of(f"{game.name}_poker"):
        if not state.is_terminal():
            continue
        runout = (deck[end.board],) * max(game.streets.values())
        hand = game.start(setup, Deal(tuple((deck[card],) for card in cards), runout))
        chance, decisions = 1 / perm(len(deck), 2 + (end.board != NO_BOARD)), ([], [])
        for spot, after in zip(end.path(), end.path()[1:], strict=False):
            if spot.board == after.board:
                view, spots = hand.view(), model.describe(spot).children
                answers = {"f": FOLD, "c": CALL, "r": raise_to(view.min_raise_to)}
                actions, taken = [answers[x.betting[-1]] for x in spots], spots.index(after)
                made = Decision(view, actions, np.array([strategy[x] for x in spots]), taken)
                decisions[view.position].append(made)
                chance *= strategy[after][cards[view.position]]
                hand.apply(actions[taken])
        if chance:
            yield chance, state.returns()[0], hand, decisions


def with_terms(game, hands, publishers):
    """Each hand's chance, the first player's winnings, and its luck terms."""
    model = model_of(game)
    rows = [
        [
            chance,
            won,
            *exact_terms(model, game.deck, hand, {each: decisions[each] for each in publishers}),
        ]
        for chance, won, hand, decisions in hands
    ]
    chances, won, *terms = np.transpose(rows)
    assert chances.sum() == pytest.approx(1)
    return chances, won, np.array(terms)


@pytest.fixture(scope="module", params=["leduc", "kuhn"])
def random_play(request):
    game = GAMES[request.param]
    model = model_of(game)
    strategy = dict(zip(model.whole[1], random_strategy(model, 0), strict=True))
    return game, list(every_hand(strategy, game))


@pytest.mark.slow
@pytest.mark.parametrize("publishers", [(), (0,), (1,), (0, 1)])
def test_every_term_has_a_mean_of_exactly_zero(random_play, publishers):
    chances, _, terms = with_terms(*random_play, publishers)
    assert terms @ chances == pytest.approx([0] * 4, abs=1e-12)
    assert terms**2 @ chances @ [1, 1, 0, 0] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("name", "value"), [("leduc", -0.085606), ("kuhn", -1 / 18)])
def test_nothing_is_left_to_luck_when_both_publish_the_equilibrium(name, value):
    model = model_of(game := GAMES[name])
    by_rank, ranks = equilibrium(model.by_rank), list(model.ranks)
    strategy = {spot: by_rank[spot.by_rank(ranks)][ranks] for spot in model.whole[1]}
    _, won, terms = with_terms(game, every_hand(strategy, game), (0, 1))
    assert won - terms[0] - terms[1] == pytest.approx(value, abs=2e-5)


@pytest.mark.parametrize("term", [0.1, -1 / 3, 1e-8, 0.25, 0.0])
def test_storing_a_term_keeps_its_mean(term):
    rounded = rounded_fairly(np.full((1, 100_000), term), np.random.default_rng(0))
    stored, step = unpack_terms(pack_terms(rounded), 100_000), abs(np.spacing(np.float16(term)))
    assert stored.mean(dtype=float) == pytest.approx(term, abs=float(step) / 100)
