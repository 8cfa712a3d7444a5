"""`deepstack` as a judge, and `arena solve` from its ranges."""

from random import Random

import pytest

import arena
from arena import CALL, FOLD, MatchInfo, raise_to
from arena.engine.seats.strategies import checked_opinion
from arena.games.rules import Rules
from arena.lab.review.judge import holes_beside
from bots.deepstack.holdem.settings import STRENGTHS
from bots.deepstack.player import DeepStack
from solvers.holdem.continual import Resolver
from tests.support.databases import sql
from tests.support.hands import awkward_hand, play_out
from tests.support.histories import SPLIT_POT, heads_up, write_hands

pytestmark = pytest.mark.slow

# No bet here is among the judge's sizes.
LINE = "raise 23, call, check, bet 11, call, check, check, bet 31"
BOARD = "Ks 9d 7c 2h 3s"
PLAYED = (
    "d dh p1 ????, d dh p2 5c4d, p2 cbr 23, p1 cc, d db Ks9d7c, p1 cc, p2 cbr 11, p1 cc, "
    "d db 2h, p1 cc, p2 cc, d db 3s, p1 cbr 31, p2 f"
)


@pytest.fixture(scope="module")
def judge():
    (bot := DeepStack()).start_match(MatchInfo(Rules("holdem", 2, 1000, 5, 10, 0), 0, 1))
    return lambda view, action: bot.judge(view, action, holes_beside(view))


def test_a_call_on_the_river_is_worth_the_pot_with_the_nuts_and_its_price_with_the_worst(judge):
    nuts, worst = (arena.spot(cards, LINE, board=BOARD) for cards in ("KhKd", "5c4d"))
    assert (nuts.pot, nuts.to_call) == (99, 31)
    folded = judge(nuts, FOLD)
    assert (folded.worth[FOLD], folded.worth[CALL]) == (0, pytest.approx(99, abs=0.1))
    assert max(folded.worth.values()) > 110
    assert folded.mix[FOLD][holes_beside(nuts).index(("Kd", "Kh"))] == 0
    called = judge(worst, CALL)
    weights = dict(zip(holes_beside(worst), called.ranges[0], strict=True))
    possible = {hole: weight for hole, weight in weights.items() if not {*hole} & {"5c", "4d"}}
    ties = sum(x for (low, high), x in possible.items() if low[0] + high[0] == "45")
    assert called.worth[CALL] == pytest.approx(-31 + 65 * ties / sum(possible.values()), abs=0.2)


def test_the_action_taken_is_valued_whatever_it_is(judge):
    view = arena.spot("KhKd", LINE, board=BOARD, stacks=(1000, 1000))
    assert judge(view, raise_to(77)).worth[raise_to(77)] > 99
    free = judge(arena.spot("AsAd", "call"), FOLD)
    assert free.worth[FOLD] == 0 < 20 < free.worth[CALL]
    covering = arena.spot("AsAd", stacks=(40, 1000))
    assert 15 < judge(covering, raise_to(1000)).worth[raise_to(1000)] < 45  # 15 if all fold
    assert judge(arena.spot("AsAd", seats=3), CALL) == "deepstack judges only heads-up hands"


def test_any_stacks_antes_and_bets_get_a_sound_judgement(judge, monkeypatch):
    for cards, effort in STRENGTHS["fast"].items():
        monkeypatch.setitem(STRENGTHS["fast"], cards, effort._replace(iterations=2))
    rng, hands, last_calls = Random(1), 25, 0
    while hands:
        if len((hand := awkward_hand(rng, "holdem")).setup.seats) > 2:
            continue
        hands -= 1
        for view, action in play_out(rng, hand):
            worth, mix, ranges = judge(view, action)
            checked_opinion(worth.items(), [*mix.items()], ranges, view, action, len(ranges[0]))
            if view.to_call and not view.can_raise:
                assert -view.to_call - 0.1 <= worth[CALL] <= view.pot + 0.1
                last_calls += 1
    assert last_calls


def test_a_review_reuses_the_solves_that_the_judge_played_by(monkeypatch):
    solves, solve = [], Resolver._solved

    def counted(self, carried, player, seen):
        if carried.board.cards and self.efforts[5].iterations > 1:
            solves.append((carried.board.cards, carried.root, player, seen))
        return solve(self, carried, player, seen)

    monkeypatch.setattr(Resolver, "_solved", counted)
    review = arena.review("caller", hands=2, seed=2, workers=1)
    assert (review.hands, review.skipped, review.judge) == (2, {}, "deepstack")
    assert len(solves) == len({*solves}) > 3
    assert sql("SELECT count(*) FROM reviews") == [(2,)]


def test_a_stored_river_is_solved_with_the_judges_ranges(cli):
    for hand in (heads_up(PLAYED), SPLIT_POT, heads_up("d dh p1 ????, d dh p2 ????, p2 f")):
        arena.import_hands(write_hands("a.phhs", hand))
    solved = arena.solve(hand=1, after="bet 31")
    assert (solved.board, solved.pot, solved.stack) == (tuple(BOARD.split()), 68, 966)
    shares = {mix.hand: mix.share for mix in solved.hands}
    assert "5c4d" in shares  # which was held, however unlikely
    first = {cell.hand: cell.share for row in arena.solve(hand=1).grid for cell in row}
    assert first["AA"] < first["Q9o"] / 10  # aces would have raised before the flop

    assert arena.solve(hand=2, street="turn", oop="AK", ip="AK", iterations=1).pot == 25
    for arguments, message in {
        "--hand 2": "deepstack has no ranges here: deepstack judges only heads-up hands.",
        "--hand 3": "Nobody acted on the turn or river in hand 3.",
        "--hand 4": "There is no hand 4",
        "--hand 1 Ks9d7c2h": "not both",
        "--street turn Ks9d7c2h": "--street goes with --hand.",
        "": "Give a board",
    }.items():
        assert message in cli("solve", *arguments.split(), status=2).stderr
