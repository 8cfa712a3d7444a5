"""Flop variants and Kuhn. PokerKit replays whole hands of the former in `test_phh_writing.py`."""

from itertools import pairwise, permutations, product
from random import Random

import pytest
from pokerkit import Automation, KuhnPoker, OmahaHoldemHand, ShortDeckHoldemHand

from arena import CALL, FOLD, Action, ArenaError, flop_game, raise_to
from arena.games import GAMES
from arena.games.actions import IllegalActionError
from arena.games.cards import DECK, split_cards
from arena.games.game import Deal
from arena.games.rules import Rules
from arena.games.views import Setup
from tests.support.games import PINEAPPLE


def deal_in(game, stacks, holes="", board=""):
    count = len(stacks)
    setup = Rules("holdem", count, 100, 5, 10, 0).setup(tuple(range(count)), stacks)
    given = Deal(tuple(map(split_cards, holes.split())), split_cards(board))
    return game.start(setup._replace(game=game.name), given if holes else game.shuffle(1, count))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "oracle"), [("omaha", OmahaHoldemHand), ("short-deck", ShortDeckHoldemHand)]
)
def test_hands_are_ordered_and_named_as_in_pokerkit(name, oracle):
    game, rng, ranked = GAMES[name], Random(1), []
    for _ in range(500):
        # Fewer ranks or suits make the rare hands common.
        ranks = rng.choice(["23456789TJQKA", "A6789T", "A23456789"])
        suits = rng.choice(["cdhs", "cdhs", "cd"])
        deck = [card for card in game.deck if card[0] in ranks and card[1] in suits]
        cards = tuple(rng.sample(deck, game.hole_cards + rng.choice([3, 4, 5, 5])))
        hole, board = cards[: game.hole_cards], cards[game.hole_cards :]
        theirs = oracle.from_game("".join(hole), "".join(board))
        words, five = game.name_hand(hole, board)
        assert oracle("".join(five)) == theirs
        label = {"High card": "high", "One pair": "a pair"}.get(theirs.entry.label.value)
        assert (label or theirs.entry.label.value.lower()) in words
        ranked.append((game.rank(hole, board), theirs))
    assert len({theirs.entry.label for _, theirs in ranked}) == 9
    ranked.sort(key=lambda pair: pair[0])
    for (low, worse), (high, better) in pairwise(ranked):
        assert (low < high, low == high) == (worse < better, worse == better)


@pytest.mark.parametrize(
    ("game", "hole", "board", "words", "five"),
    [
        ("omaha", "AsKd7c2h", "Qs9s5s3s8d", "ace high", "AsKdQs9s8d"),
        ("omaha", "AsAdAhAc", "Qs9d5s", "a pair of aces", "AsAdQs9d5s"),
        ("omaha", "As2dKhKc", "3s4d5h9cTc", "a straight, five high", "5h4d3s2dAs"),
        ("short-deck", "As6d", "7h8c9sKdKh", "a straight, nine high", "9s8c7h6dAs"),
        ("short-deck", "As6s", "7s8s9sKsKh", "a straight flush, nine high", "9s8s7s6sAs"),
        ("short-deck", "AsKd", "QhJcTs", "a straight, ace high", "AsKdQhJcTs"),
        ("kuhn", "Qs", "", "a queen", "Qs"),
    ],
)
def test_hand_names(game, hole, board, words, five):
    assert GAMES[game].name_hand(split_cards(hole), split_cards(board)) == (
        words,
        split_cards(five),
    )


def test_a_pot_limit_raise_is_a_call_and_then_the_pot():
    hand = deal_in(GAMES["omaha"], (1000, 1000, 1000))
    for most in (35, 115, 380, 1000):
        assert hand.view().max_raise_to == most
        with pytest.raises(IllegalActionError):
            hand.apply(raise_to(most + 1))
        hand.apply(raise_to(most))


def test_every_hand_of_kuhn_is_played_as_in_pokerkit():
    game = GAMES["kuhn"]
    automations = tuple(set(Automation) - {Automation.HOLE_DEALING})
    setup = Setup("kuhn", 1, (0, 1), (20, 20), (0, 0), (1, 1))
    endings = set()
    for holes, line in product(permutations(game.deck, 2), product("pb", repeat=3)):
        hand = game.start(setup, Deal(tuple(zip(holes)), ()))
        state = KuhnPoker.create_state(automations, raw_starting_stacks=20)
        for card in holes:
            state.deal_hole(card)
        for passes in (letter == "p" for letter in line if hand.actor is not None):
            view = hand.view()
            assert (view.position, view.to_call, view.min_raise_to, view.max_raise_to) == (
                state.actor_index,
                state.checking_or_calling_amount,
                state.min_completion_betting_or_raising_to_amount or 0,
                state.max_completion_betting_or_raising_to_amount or 0,
            )
            if passes and view.to_call:
                hand.apply(FOLD), state.fold()
            elif passes or view.to_call:
                hand.apply(CALL), state.check_or_call()
            else:
                hand.apply(raise_to(1)), state.complete_bet_or_raise_to(1)
        assert (hand.actor, state.status) == (None, False)
        assert list(hand.result().won) == state.payoffs
        endings.add((holes, hand.history))
    assert len(endings) == 30


def discard(card):
    return Action("discard", DECK.index(card))


def test_all_in_players_discard_too_and_a_discard_does_not_play():
    hand = deal_in(PINEAPPLE, (100, 100, 100), "AsAd2c KsKd3c 7h8h9h", "Ah4d6cJsQc")
    for action in (FOLD, raise_to(100), CALL):
        assert not hand.view().choices
        hand.apply(action)
    view = hand.view()
    assert [label for _, label in view.choices] == ["Discard As", "Discard Ad", "Discard 2c"]
    assert (view.board, view.bets, view.can_raise) == (("Ah", "4d", "6c"), (0, 0, 0), False)
    for wrong in (CALL, FOLD, discard("Ks")):
        with pytest.raises(IllegalActionError, match="discard As, discard Ad, discard 2c"):
            hand.apply(wrong)
        assert hand.view() == view
    hand.apply(discard("2c"))
    assert hand.view().history[-1] == ("flop", 0, "discard", DECK.index("2c"))
    hand.apply(discard("3c"))
    outcome = hand.outcome(0, hand.result())
    assert (outcome.won, outcome.shown) == ((100, -100, 0), (("As", "Ad"), ("Ks", "Kd"), ()))

    hand = deal_in(PINEAPPLE, (100, 100), "AsAd2c KsKd3c", "Th4d6cJs8c")
    for action in (raise_to(100), CALL, discard("As"), discard("3c")):
        hand.apply(action)
    assert hand.result().won == (-100, 100)


def test_the_betting_on_the_flop_follows_the_discards():
    hand = deal_in(PINEAPPLE, (100, 100), "AsAd2c KsKd3c", "Th4d6cJs8c")
    for action in (CALL, CALL, discard("2c"), discard("3c")):
        hand.apply(action)
    view = hand.view()
    assert (view.street, view.position, view.hole) == ("flop", 0, ("As", "Ad"))
    assert (view.choices, view.min_raise_to, view.max_raise_to) == ((), 10, 90)


def test_a_ranking_of_ones_own_decides_the_pot():
    lowest = flop_game("low", "low", ranking=lambda hole, _: -max(map(DECK.index, hole)))
    hand = deal_in(lowest, (100, 100), "AsAd 2c3d", "Th4d6cJs8c")
    hand.apply(raise_to(100))
    hand.apply(CALL)
    assert hand.result().won == (-100, 100)


def test_all_of_three_hole_cards_may_play_and_the_deck_limits_the_seats():
    game = flop_game("three", "three", hole_cards=3, deck=DECK[-20:])
    assert game.table_sizes == range(2, 6)
    hand = deal_in(game, (100, 100), "AsAdTc KsKdKc", "KhQdQcJsJc")
    hand.apply(raise_to(100))
    hand.apply(CALL)
    assert hand.result().won == (-100, 100)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"betting": "limit"}, "betting is no-limit, pot-limit or fixed-limit"),
        ({"ranking": "low"}, "ranking is a function or one of high, omaha, short-deck"),
        ({"deck": [*DECK, "As"]}, "each at most once"),
        ({"deck": [*DECK, "joker"]}, "a deck has cards such as"),
        ({"hole_cards": 24}, "hole_cards must be from 1 to 23"),
        ({"ranking": "short-deck"}, "needs a deck with no card below a six"),
        ({"streets": {"preflop": 0, "flop": 5}}, "does not let a game set streets"),
    ],
)
def test_an_impossible_variant_is_refused(given, message):
    with pytest.raises(ArenaError, match=message):
        flop_game("odd", "odd poker", **given)
