from itertools import combinations
from random import Random

import pytest
from phevaluator import evaluate_cards, evaluate_omaha_cards
from pokerkit import ShortDeckHoldemHand
from pokerkit import parse_range as pokerkit_range
from pypokerengine.utils.card_utils import gen_cards

from arena import ArenaError, raise_to
from arena.games.cards import DECK
from arena.games.holdem import HoldemHand, shuffle
from arena.games.ranges import parse_range
from arena.games.rules import Rules
from arena.odds import equity, estimate_hole_card_win_rate, hand_rank, pot_odds


@pytest.mark.parametrize(
    "text", ["AKs", "AKo", "AK", "TT", "TT+", "A9s+", "KTo+", "22-55", "76s-JTs", "AsKd"]
)
def test_ranges_equal_pokerkits(text):
    theirs = {frozenset(map(repr, hand)) for hand in pokerkit_range(text)}
    assert set(map(frozenset, parse_range(text))) == theirs


def test_ranges_as_people_type_them():
    assert parse_range(" aks , 55 - 22 KA") == parse_range("AK,22-55")
    assert parse_range("A2s-A4s") == parse_range("A2s, A3s, A4s")


@pytest.mark.parametrize("text", ["", "AAs", "A", "AKx", "AsAs", "A2s-K3s", "A2s-A5o", "AK-AA"])
def test_a_bad_range_is_refused(text):
    with pytest.raises(ArenaError, match="range"):
        parse_range(text)


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("QQ+, AQ", {"QQ+, AQ": 1}),
        ("QQ+:0.25, JTs, AQ : 50%", {"QQ+": 0.25, "JTs": 1, "AQ": 0.5}),
        ("AhQd:0.5, 77+, 88-JJ:0, 22:0.1", {"77, QQ+": 1, "22": 0.1}),
    ],
)
def test_equity_against_a_range_agrees_with_counting_every_case(text, weights):
    hole, board = ["Ah", "Kh"], ["Qh", "7h", "2c"]
    won = total = 0
    for part, weight in weights.items():
        for theirs in ({*map(repr, hand)} for hand in pokerkit_range(part)):
            if not theirs & {*hole, *board}:
                for rest in combinations(sorted({*DECK} - {*hole, *board, *theirs}), 2):
                    ours, other = (evaluate_cards(*x, *board, *rest) for x in (hole, theirs))
                    won += weight * ((ours < other) + (ours == other) / 2)
                    total += weight
    sampled = equity(hole, board, against=text, samples=400_000, rng=Random(0))
    assert sampled == pytest.approx(won / total, abs=0.003)


def test_weights_count_only_the_hands_that_the_cards_in_sight_allow():
    # Kings lose to three pairs of aces, at half weight, and beat six pairs of queens.
    assert equity("KsKd", "Ah9c7d4s2h", against="AA:0.5, QQ", rng=Random(0)) == 6 / 7.5


def test_any_is_a_random_hand():
    sampled = equity("AsAd", against="any", samples=400_000, rng=Random(0))
    assert sampled == pytest.approx(0.852, abs=0.003)  # as in every table of starting hands


def test_a_seed_gives_the_first_releases_figure():
    assert equity("AhKh", "Qh7h2c", against="QQ+, AQ", rng=Random(1)) == 0.426


def test_a_filter_cannot_weigh_hands():
    assert len(parse_range("any, 22+:0")) == 1326 - 78
    with pytest.raises(ArenaError, match="no weight but 0 or 1"):
        parse_range("AA:0.5")


def test_the_stock_functions_counterpart_takes_its_arguments_and_knows_the_wheel():
    hole, board = gen_cards(["SA", "D2"]), gen_cards(["C3", "H4", "S5", "DK", "CK"])
    unseen = sorted({*DECK} - {"As", "2d", "3c", "4h", "5s", "Kd", "Kc"})
    ranks = [
        evaluate_cards(*pair, "3c", "4h", "5s", "Kd", "Kc") for pair in combinations(unseen, 2)
    ]
    wheel = evaluate_cards("As", "2d", "3c", "4h", "5s")
    exact = sum((wheel < rank) + (wheel == rank) / 2 for rank in ranks) / len(ranks)
    sampled = estimate_hole_card_win_rate(10**6, nb_player=2, hole_card=hole, community_card=board)
    assert sampled == pytest.approx(exact, abs=0.003)


def test_hand_rank():
    hands = {
        "7c5d4h3s2c": "high card",
        "AcKdQhJs9c": "high card",
        "2c2d3h4s5c": "pair",
        "AcAdKhKsQc": "two pair",
        "2c2d2h3s4c": "three of a kind",
        "Ac2d3h4s5c": "straight",
        "7c5c4c3c2c": "flush",
        "2c2d2h3s3c": "full house",
        "AcAdAhAsKc": "four of a kind",
        "Ac2c3c4c5c 9d 9h": "straight flush",
    }
    ranks = [hand_rank(cards) for cards in hands]
    assert [rank.category for rank in ranks] == list(hands.values())
    assert ranks == sorted(ranks)


@pytest.mark.parametrize(
    ("game", "hands"),
    [
        ("omaha", {"AsKd7c2h Qs9s5s3s": "high card", "AsAdAhAc Qs9d5s": "pair"}),
        (
            "short-deck",
            {
                "AsAdAhKcQc": "three of a kind",
                "As6d7h8c9s": "straight",
                "AsAdAhKcKd": "full house",
                "6s7s8s9sJs": "flush",
                "As6s7s8s9s": "straight flush",
            },
        ),
    ],
)
def test_hand_rank_in_other_games(game, hands):
    ranks = [hand_rank(cards, game=game) for cards in hands]
    assert [rank.category for rank in ranks] == list(hands.values())
    assert ranks == sorted(ranks)


@pytest.mark.slow
def test_omaha_equity_agrees_with_counting_every_case():
    hole, board = ["Ah", "Kh", "9c", "9d"], ["Qh", "7h", "2c", "Ts", "9s"]
    ours = evaluate_omaha_cards(*board, *hole)
    others = combinations(sorted({*DECK} - {*hole, *board}), 4)
    ranks = [evaluate_omaha_cards(*board, *theirs) for theirs in others]
    exact = sum((ours < rank) + (ours == rank) / 2 for rank in ranks) / len(ranks)
    sampled = equity(hole, board, samples=200_000, rng=Random(0), game="omaha")
    assert sampled == pytest.approx(exact, abs=0.003)


@pytest.mark.slow
def test_short_deck_equity_agrees_with_pokerkit_in_every_case():
    hole, board = "AhJh", "6h7h8c8d"
    unseen = [card for card in DECK if card[0] not in "2345" and card not in hole + board]
    shares = []
    for river in unseen:
        ours = ShortDeckHoldemHand.from_game(hole, board + river)
        for pair in combinations([x for x in unseen if x[0] in "K7" and x != river], 2):
            if pair[0][0] == pair[1][0]:
                theirs = ShortDeckHoldemHand.from_game("".join(pair), board + river)
                shares.append((ours > theirs) + (ours == theirs) / 2)
    options = {"samples": 200_000, "rng": Random(0), "game": "short-deck"}
    sampled = equity(hole, board, against="KK, 77, 22", **options)
    assert sampled == pytest.approx(sum(shares) / len(shares), abs=0.003)
    assert equity(hole, board, against="KK, 77, 22:0.5", **options) == pytest.approx(
        sampled, abs=0.005
    )


def test_short_deck_deals_no_low_card_to_a_random_hand():
    board, deck = "AsAdKhKc6s", [card for card in DECK if card[0] not in "2345"]
    ours = hand_rank("7c6d" + board, game="short-deck")
    others = combinations([card for card in deck if card not in "7c6d" + board], 2)
    ranks = [hand_rank("".join(theirs) + board, game="short-deck") for theirs in others]
    exact = sum((ours > rank) + (ours == rank) / 2 for rank in ranks) / len(ranks)
    sampled = equity("7c6d", board, samples=50_000, rng=Random(0), game="short-deck")
    assert sampled == pytest.approx(exact, abs=0.002)


def test_pot_odds_leave_out_what_a_short_stack_cannot_win():
    hand = HoldemHand(Rules("holdem", 2, 100, 5, 10, 0).setup((0, 1), (40, 300)), shuffle(1, 2))
    hand.apply(raise_to(300))
    assert pot_odds(hand.view()) == 30 / 80


@pytest.mark.parametrize(
    "call",
    [
        lambda: equity("AsAs"),
        lambda: equity("AsKd", "As2c3c"),
        lambda: equity("AsKd", opponents=23),
        lambda: equity("AsAd", "Ah2c3c", against="AA"),
        lambda: equity("AsAd", "Ah2c3c", against="AA:0.5, AsKs"),
        lambda: equity("AsAd", against="KK:0"),
        lambda: equity("As1d"),
        lambda: hand_rank("AsKd"),
        lambda: equity("AsKd", game="omaha"),
        lambda: equity("AsKdQhJh", opponents=11, game="omaha"),
        lambda: equity("AsKdQhJh", against="AA", game="omaha"),
        lambda: equity("As2d", game="short-deck"),
        lambda: equity("AsKd", opponents=15, game="short-deck"),
        lambda: equity("AsKd", against="22, 33:0.5", game="short-deck"),
        lambda: equity("Ks", game="kuhn"),
        lambda: equity("AsKd", game="bridge"),
        lambda: hand_rank("AsKdQhJh9c8c", game="omaha"),
    ],
)
def test_impossible_questions_are_refused(call):
    with pytest.raises(ArenaError):
        call()
