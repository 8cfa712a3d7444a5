"""Single hands, worked out on paper. Blinds are 5/10, and the players are a, b, c by position."""

from pathlib import Path

import pytest

from arena.analysis.tracker.reading import read_styles

FLOP, TURN, RIVER = "d db Kh9c4d", "d db 3s", "d db 8h"
CHECKED_DOWN = f"{TURN}, p1 cc, p2 cc, {RIVER}, p1 cc, p2 cc"


@pytest.fixture
def play(cli):
    def run(actions, stacks=(200, 200, 200), holes="AsAd QsQd 7c2d", antes=None, times=1):
        players = len(stacks)
        dealing = [f"d dh p{n} {hole}" for n, hole in enumerate(holes.split()[:players], 1)]
        hand = f"""
            variant = 'NT'
            antes = {antes or [0] * players}
            blinds_or_straddles = {[5, 10, 0][:players]}
            min_bet = 10
            starting_stacks = {list(stacks)}
            actions = {dealing + actions.split(", ")}
            players = {list("abc"[:players])}
        """
        Path("hands.phhs").write_text("".join(f"[{n}]\nhand = {n}{hand}" for n in range(times)))
        cli("import", "hands.phhs")
        return {style.bot: style for style in read_styles()}

    return run


def rates(styles, name):
    return [tuple(styles[bot].rates[name]) for bot in sorted(styles)]


def test_a_walk_is_a_hand_but_no_chance_to_play_it(play):
    styles = play("p3 f, p1 f")
    assert rates(styles, "vpip") == rates(styles, "pfr") == [(0, 1), (0, 0), (0, 1)]
    assert styles["b"].by_position == {"BB": (1, 0.5, 50, None)}


def test_completing_the_small_blind_is_voluntary_and_checking_the_big_is_not(play):
    styles = play(f"p3 f, p1 cc, p2 cc, {FLOP}, p1 cbr 10, p2 f")
    assert rates(styles, "vpip") == [(1, 1), (0, 1), (0, 1)]
    assert rates(styles, "cbet") == rates(styles, "fold_to_cbet") == [(0, 0)] * 3


def test_only_the_opener_can_fold_to_a_three_bet(play):
    styles = play("p3 cbr 30, p1 cbr 90, p2 f, p3 f")
    assert rates(styles, "three_bet") == [(1, 1), (0, 0), (0, 0)]
    assert rates(styles, "fold_to_three_bet") == [(0, 0), (0, 0), (1, 1)]


def test_an_all_in_leaves_no_chance_to_raise_or_continue_but_sees_the_flop(play):
    styles = play(f"p2 cbr 200, p1 cc, {FLOP}, {TURN}, {RIVER}", stacks=(300, 200))
    assert rates(styles, "vpip") == rates(styles, "went_to_showdown") == [(1, 1), (1, 1)]
    assert rates(styles, "pfr") == [(0, 0), (1, 1)]
    assert rates(styles, "three_bet") == rates(styles, "cbet") == [(0, 0), (0, 0)]
    assert styles["a"].by_street == {"preflop": (1, 20, 2000, None)}


def test_a_bet_into_the_raiser_takes_away_its_continuation_bet(play):
    styles = play(f"p2 cbr 30, p1 cc, {FLOP}, p1 cbr 20, p2 f", stacks=(200, 200))
    assert rates(styles, "cbet") == rates(styles, "fold_to_cbet") == [(0, 0), (0, 0)]


def test_a_fold_to_a_raised_continuation_bet_is_not_a_fold_to_it(play):
    flop = "p1 cc, p2 cc, p3 cbr 20, p1 cbr 60, p2 f, p3 f"
    styles = play(f"p3 cbr 30, p1 cc, p2 cc, {FLOP}, {flop}")
    assert rates(styles, "cbet") == [(0, 0), (0, 0), (1, 1)]
    assert rates(styles, "fold_to_cbet") == [(0, 1), (0, 0), (0, 0)]
    assert rates(styles, "aggression_factor") == [(1, 0), (0, 0), (1, 0)]
    assert rates(styles, "aggression_frequency") == [(1, 1), (0, 1), (1, 2)]


def test_a_side_pot_wins_at_showdown_even_in_a_losing_hand(play):
    styles = play(f"p3 cbr 200, p1 cc, p2 cc, {FLOP}, {TURN}, {RIVER}", stacks=(100, 110, 200))
    assert rates(styles, "won_at_showdown") == [(1, 1), (1, 1), (0, 1)]
    assert [styles[bot].winnings.won_bb for bot in "abc"] == [20, -9, -11]


def test_an_uncalled_bet_is_no_win_beside_a_big_blind_ante(play):
    actions = f"p3 cbr 55, p1 f, p2 cc, {FLOP}, {TURN}, {RIVER}"
    styles = play(actions, stacks=(200, 60, 200), antes=[0, 10, 0])
    assert rates(styles, "won_at_showdown") == [(0, 0), (1, 1), (0, 1)]


def test_a_split_pot_wins_for_both(play):
    styles = play(f"p2 cc, p1 cc, {FLOP}, p1 cc, p2 cc, {CHECKED_DOWN}", (200, 200), "AsQd AdQs")
    assert rates(styles, "won_at_showdown") == [(1, 1), (1, 1)]


TO_THE_RIVER = f"p2 cc, p1 cc, {FLOP}, p1 cc, p2 cc, {TURN}, p1 cc, p2 cc, {RIVER}"


def test_a_call_costs_what_it_put_in_and_not_the_blind(play):
    styles = play(f"{TO_THE_RIVER}, p1 cbr 40, p2 cc", (200, 200), "AsAd 7c2d", times=10)
    assert [
        (spot.description, spot.cost_bb, spot.cost_bb_per_100) for spot in styles["b"].spots
    ] == [
        ("limps preflop from the BTN with a weak hand", 4.5, 450),
        ("calls a bet on the river in position with no pair", 4, 400),
    ]
    assert styles["a"].spots == []


def test_folding_the_best_hand_on_the_river_costs_the_pot(play):
    styles = play(f"{TO_THE_RIVER}, p1 cbr 40, p2 f", (200, 200), "7c2d AsAd", times=10)
    spot = styles["b"].spots[0]
    assert spot.description == (
        "folds to a bet on the river in position with top pair or an overpair"
    )
    assert (spot.times, spot.chances, spot.cost_bb, spot.ci95) == (10, 10, 6, (6, 6))


def test_an_earlier_fold_is_credited_with_part_of_its_equity(play):
    actions = "p2 cc, p1 cc, d db AhAc9d, p1 cbr 20, p2 f"  # four aces, which cannot lose
    spot = play(actions, (200, 200), "7c2d AsAd", times=10)["b"].spots[0]
    assert (spot.action, spot.cost_bb) == ("fold", pytest.approx(0.6 * 6 - 2))
