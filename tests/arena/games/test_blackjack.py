from collections import Counter
from random import Random

import pytest
from scipy.stats import chisquare

from arena import CALL, HIT, STAND, blackjack_total
from arena.games.actions import IllegalActionError
from arena.games.blackjack import MAX_CARDS, BlackjackHand, shuffle
from arena.games.game import Deal
from arena.games.rules import Rules
from bots.flat17 import Flat17
from bots.optimal import Optimal
from solvers.blackjack import best_policy, exact_return

# Worked out apart from this code, for a lone player.
EXACT = {
    "casino": {"flat17": -0.07929, "best threshold": -0.07521, "optimal": -0.04656},
    "chasing": {"flat17": -0.13644, "best threshold": -0.12481, "optimal": -0.09762},
}


def cards(ranks):
    return tuple(rank + "s" for rank in ranks)


def start(dealers, *players, dealer="chasing"):
    """Tens follow the ranks that are given."""
    setup = Rules("blackjack", len(players), 1, 1, 1, 0, dealer).setup(tuple(range(len(players))))
    runout, *holes = (cards(ranks.ljust(MAX_CARDS, "T")) for ranks in (dealers, *players))
    return BlackjackHand(setup, Deal(tuple(holes), runout))


def played(hand, act=lambda view: STAND):
    while hand.actor is not None:
        hand.apply(act(hand.view()))
    return hand


def enumerated_return(act, dealer):
    """Through the real dealer, branching at each card that it takes."""
    known = {}

    def gist(ranks):
        return sum("A23456789T".index(rank) + 1 for rank in ranks), "A" in ranks, len(ranks) > 1

    def mean(value_with):
        return sum(map(value_with, "A23456789TTTT")) / 13

    def value(player, dealers):
        if (key := (gist(player), gist(dealers))) not in known:
            hand = played(start(dealers, player, dealer=dealer), act)
            if len(hand.holes[0]) > len(player):
                known[key] = mean(lambda rank: value(player + rank, dealers))
            elif len(hand.board) > len(dealers):
                known[key] = mean(lambda rank: value(player, dealers + rank))
            else:
                known[key] = hand.result().won[0]
        return known[key]

    def with_upcard(upcard):
        known.clear()
        return value("", upcard)

    return mean(with_upcard)


@pytest.mark.parametrize("dealer", EXACT)
def test_the_solver_gives_the_known_values(dealer):
    chasing = dealer == "chasing"
    below = {n: exact_return(lambda state, n=n: state.total < n, chasing) for n in range(12, 20)}
    best = exact_return(best_policy(chasing), chasing)
    found = {"flat17": below[17], "best threshold": max(below.values()), "optimal": best}
    assert found == pytest.approx(EXACT[dealer], abs=5e-6)


@pytest.mark.slow
@pytest.mark.parametrize("dealer", EXACT)
@pytest.mark.parametrize("bot", [Flat17, Optimal])
def test_the_real_dealer_and_bots_give_them_too(bot, dealer):
    expected = EXACT[dealer][bot.__name__.lower()]
    assert enumerated_return(bot().act, dealer) == pytest.approx(expected, abs=5e-6)


@pytest.mark.parametrize(
    ("ranks", "total"), [("AK", 21), ("AA", 12), ("A6", 17), ("A6Q", 17), ("AA9", 21), ("JQ2", 22)]
)
def test_an_ace_is_eleven_while_it_fits(ranks, total):
    assert blackjack_total(cards(ranks)) == total


@pytest.mark.parametrize(
    ("dealer", "dealers", "players", "drawn", "won"),
    [
        ("casino", "A6", ["T9"], 2, (1,)),  # it stands on a soft 17
        ("chasing", "T72", ["T9"], 3, (0,)),
        ("chasing", "T8", ["T8", "T2"], 2, (0, -1)),  # a tie does not beat it
        ("chasing", "T7", ["T2", "T9"], 3, (1, 1)),  # chasing one player, it pays both
        ("casino", "T7", ["T2", "T9"], 2, (-1, 1)),
        ("casino", "T56", ["AK"], 3, (0,)),  # a natural is only 21
        ("casino", "TT", ["AK"], 2, (1,)),
    ],
)
def test_how_the_dealer_draws_and_pays(dealer, dealers, players, drawn, won):
    hand = played(start(dealers, *players, dealer=dealer))
    assert (len(hand.board), hand.result().won) == (drawn, won)


def test_a_bust_loses_at_once_and_is_not_chased():
    def first_hits(view):
        return STAND if view.position else HIT

    assert played(start("T7", "T6", "T7"), first_hits).result().won == (-1, 0)
    assert played(start("T6", "T6", "T7"), first_hits).result().won == (-1, 1)


def test_the_longest_hand_fits_its_stream():
    longest = "A" * 10 + "2" + "A" * 9
    hand = played(start(longest, longest), lambda view: HIT)
    assert (len(hand.holes[0]), len(hand.board), hand.result().won) == (20, 20, (0,))


def test_a_view_is_the_same_whatever_the_hidden_cards():
    def views(dealers, first, second):
        hand = start(dealers, first, second)
        hand.apply(HIT)
        hand.apply(STAND)
        return hand.view()

    view = views("9T", "523", "A6T")
    assert view == views("92", "5T4", "A62")
    assert (view.total, view.soft, view.dealer_card, view.upcards) == (17, True, "9s", cards("5A"))


def test_a_poker_action_changes_nothing():
    view = (hand := start("9T", "52")).view()
    with pytest.raises(IllegalActionError):
        hand.apply(CALL)
    assert hand.view() == view


def test_cards_are_drawn_with_replacement_from_a_stream_for_each_position():
    rng, counts, repeats = Random(1), Counter(), 0
    for _ in range(2000):
        deal = shuffle(entropy := rng.getrandbits(512), 2)
        assert shuffle(entropy, 1) == Deal(deal.holes[:1], deal.runout)
        for place, stream in enumerate((deal.runout, *deal.holes)):
            counts.update([(place, 0, stream[0]), (place, -1, stream[-1])])
            repeats += stream[0] == stream[1]
    assert len(counts) == 6 * 52
    assert chisquare(list(counts.values())).pvalue > 0.001
    assert repeats == pytest.approx(6000 / 52, rel=0.3)
