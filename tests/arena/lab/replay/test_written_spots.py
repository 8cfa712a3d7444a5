from pathlib import Path

import pytest

from arena import ArenaError, spot

PINEAPPLE = Path(__file__).parents[4] / "examples/pineapple/open_pineapple.py"


def test_a_line_gives_the_view_of_whoever_is_to_act():
    view = spot("AsKd", "raise 30, call / bet 40", board="Qs Jh 10c")
    assert (view.position, view.hole, view.board) == (1, ("As", "Kd"), ("Qs", "Jh", "Tc"))
    assert (view.street, view.pot, view.to_call, view.min_raise_to) == ("flop", 100, 40, 80)


def test_the_table_is_set_with_a_tournaments_options():
    view = spot("7c 2d", "fold, all-in", stacks=[300, "20bb", 500], blinds="10/20", ante=1)
    assert (view.position, view.to_call, view.stacks) == (1, 279, (0, 379, 499))
    assert spot("AsAd", seats=6, stack="50bb").stacks == (495, 490, 500, 500, 500, 500)


def test_every_kind_of_game_has_spots():
    assert spot("Ks", "check, bet", game="kuhn").to_call == 1
    assert spot("Qh", "bet, call, bet", board="Qs", game="leduc").max_raise_to == 8
    assert spot("AsKsQdJd", "raise 30", game="omaha").max_raise_to == 90
    drawn = spot("2s 4d Th", "hit", board="9c", game="blackjack")
    assert (drawn.total, drawn.dealer_card) == (16, "9c")
    line = "call, check, discard, discard 9h, check"
    assert spot("AsKs9h", line, board="Qd7c3s", game=PINEAPPLE).hole == ("As", "Ks")


@pytest.mark.parametrize(
    ("cards", "moves", "options", "message"),
    [
        ("AsKd", "check", {}, "At the start, 'check' must be one of: fold, call 5, raise to 20"),
        ("AsKd", "call, raise 15", {}, "After call, 'raise 15' must be one of"),
        ("AsKd", "fold", {}, "After fold, the hand is over"),
        ("AsKd", "call, check", {}, r"The board has 3 cards after these moves \(flop\), not 0"),
        ("AsKd", "", {"board": "2c3c4c"}, "The board has 0 cards"),
        ("AsKd", "call, check", {"board": "As3c4c"}, "As is dealt twice"),
        ("As", "", {}, "is dealt 2 cards, not 'As'"),
        ("As2d", "", {"game": "short-deck"}, "no card '2d'"),
        ("AsKd", "", {"stacks": [100, 0]}, "stacks needs chips for each seat"),
        ("AsKd", "", {"bord": "2c"}, "Did you mean 'board'"),
    ],
)
def test_a_line_that_cannot_be_dealt_says_why(cards, moves, options, message):
    with pytest.raises(ArenaError, match=message):
        spot(cards, moves, **options)
