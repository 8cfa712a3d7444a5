import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from arena import CALL, FOLD, raise_to
from arena.engine.matches.job import shuffled_run
from arena.games import GAMES
from arena.games.actions import IllegalActionError, action_of
from arena.games.cards import DECK, split_cards
from arena.games.game import Deal
from arena.games.holdem import shuffle
from arena.games.rules import Rules
from tests.support.hands import awkward_hand, play_out

CASES = json.loads((Path(__file__).parents[2] / "data/rules-cases.json").read_text())
seeds = st.integers(0, 2**32)


def deal_in(stacks, game="holdem", blinds=(5, 10), ante=0, deal=None):
    rules = Rules(game, len(stacks), 100, *blinds, ante)
    setup = rules.setup(tuple(range(len(stacks))), tuple(stacks))
    return GAMES[game].start(setup, deal or shuffle(1, len(stacks)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_edges_of_the_rules(case):
    actions = [action.split() for action in case["phh_actions"]]
    holes = tuple(split_cards(words[3]) for words in actions if words[1] == "dh")
    runout = split_cards("".join(words[2] for words in actions if words[1] == "db"))
    hand = deal_in(case["stacks"], "holdem", case["blinds"], case["ante"], Deal(holes, runout))
    for decision in case["decisions"]:
        view = hand.view()
        assert f"p{view.position + 1}" == decision["actor"]
        assert view.to_call == decision["to_call"]
        assert (view.min_raise_to or None) == decision["min_raise_to"]
        assert (view.max_raise_to or None) == decision["max_raise_to"]
        _, verb, *amount = actions[decision["action_index"]]
        hand.apply(raise_to(int(amount[0])) if amount else {"f": FOLD, "cc": CALL}[verb])
    assert hand.actor is None
    finishing = [stack + won for stack, won in zip(case["stacks"], hand.result().won, strict=True)]
    assert finishing == case["finishing_stacks"]


@pytest.mark.slow
@settings(max_examples=1000)
@given(seeds)
def test_chips_are_conserved(seed):
    hand = awkward_hand(rng := Random(seed))
    stacks = hand.setup.stacks
    for view, _ in play_out(rng, hand):
        assert view.pot + sum(view.stacks) == sum(stacks)
        assert min(view.stacks) >= 0
    won = hand.result().won
    assert sum(won) == 0
    for stack, chips in zip(stacks, won, strict=True):
        assert -stack <= chips <= sum(min(stack, other) for other in stacks) - stack


@settings(max_examples=300)
@given(seeds)
def test_a_view_never_depends_on_hidden_cards(seed):
    hand = awkward_hand(rng := Random(seed))
    for view, _ in play_out(rng, hand):
        unseen = [card for card in DECK if card not in view.hole + view.board]
        rng.shuffle(unseen)
        holes = [(unseen.pop(), unseen.pop()) for _ in view.stacks]
        holes[view.position] = view.hole
        twin = GAMES[hand.setup.game].start(
            hand.setup, Deal(tuple(holes), (*view.board, *unseen)[:5])
        )
        for move in view.history:
            twin.apply(action_of(move.kind, move.amount))
        assert twin.view() == view


def test_a_view_holds_only_immutable_values():
    def leaves(value):
        return (
            [leaf for part in value for leaf in leaves(part)]
            if isinstance(value, tuple)
            else [value]
        )

    hand = deal_in([100, 100])
    hand.apply(CALL)
    assert {type(leaf) for leaf in leaves(hand.view())} == {int, str, bool}


def test_a_hand_won_by_a_fold_shows_no_more_cards():
    hand = deal_in([100, 100])
    hand.apply(FOLD)
    outcome = hand.outcome(0, hand.result())
    assert (outcome.board, outcome.shown, outcome.won) == ((), ((), ()), (5, -5))


def test_an_uncalled_bet_is_no_part_of_the_pot():
    hand = deal_in([40, 300])
    hand.apply(raise_to(300))
    hand.apply(CALL)
    assert sum(pot.amount for pot in hand.result().pots) == 80


@pytest.mark.parametrize("amount", [-1, 0, 15, 19, 101])
def test_an_illegal_raise_changes_nothing(amount):
    hand = deal_in([100, 100])
    before = hand.view()
    with pytest.raises(IllegalActionError, match="raise to 20–100"):
        hand.apply(raise_to(amount))
    assert hand.view() == before


def test_limit_has_four_raises_a_street_and_doubles_on_the_turn():
    hand = deal_in([1000, 1000], "limit")
    while hand.actor is not None:
        hand.apply(raise_to(hand.max_raise_to) if hand.max_raise_to else CALL)
    raises = [move.amount for move in hand.history if move.kind != "call"]
    assert raises == [20, 30, 40, 50, 10, 20, 30, 40, 20, 40, 60, 80, 20, 40, 60, 80]


def test_every_card_is_equally_likely_in_every_place():
    counts = Counter()
    for holes, runout in shuffled_run("seed", "holdem", 9, range(5000)):
        cards = sum(holes, runout)
        assert len(set(cards)) == 23
        counts.update(enumerate(cards))
    observed = [counts[place, card] for place in range(23) for card in DECK]
    assert chisquare(observed).pvalue > 0.001
