import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from arena import ArenaError, read_leaderboard, run_tournament
from arena.analysis.leaderboards.answers import answer, head_to_head
from arena.analysis.leaderboards.estimates import Estimate
from arena.analysis.leaderboards.headlines import Circle
from arena.analysis.leaderboards.standings import Leaderboard, Margin, answers_in_words
from arena.analysis.leaderboards.verdicts import verdicts
from arena.cli import main

QUICK = {"seed": 1, "isolation": "none", "workers": 1}
CIRCLE = {"ab": 30, "bc": 20, "ca": 10}
# Solid steals the owner's blinds. The feeder gives its stack to the owner, who alone limps.
PLAYERS = """
from arena import CALL, FOLD, Bot, raise_to

class Solid(Bot):
    def act(self, view):
        return raise_to(view.min_raise_to) if view.can_raise else CALL

class Third(Bot):
    def act(self, view):
        return FOLD if view.to_call else CALL

class Owner(Bot):
    def act(self, view):
        return FOLD if 5 < view.to_call < 500 else CALL

class Feeder(Bot):
    def act(self, view):
        if not view.to_call and not view.board:
            return raise_to(view.max_raise_to - 1)
        return FOLD
"""


def crosstable_of(leads, margin=5):
    """`leads` is by pair of one-letter names."""
    table = {bot: {} for pair in leads for bot in pair}
    for (bot, other), lead in leads.items():
        for row, column, won in ((bot, other, lead), (other, bot, -lead)):
            table[row][column] = Margin(won, (won - margin, won + margin), abs(won) <= margin)
    return table


def words(leads, seats=2, copies=None):
    best = head_to_head(crosstable_of(leads), copies)
    board = Leaderboard(1, "round-robin", "holdem", seats, True, head_to_head=best)
    return list(answers_in_words(board))


def order(board):
    return [bot for tier in board.head_to_head.tiers for bot in tier]


def test_sureness_is_the_chance_that_every_lead_is_real():
    leads = {"b": Estimate(1, stats.norm.interval(0.95, 1, 2)), "c": Estimate(9, (8, 10))}
    found = answer("a", leads)
    assert found.sure == pytest.approx(stats.norm.sf(0, 1, 2), abs=1e-6)
    assert found.too_close_to_call == ["b"]
    assert answer("a", leads | {"d": leads["b"]}).sure == pytest.approx(found.sure**2, abs=1e-5)


@pytest.mark.parametrize(
    ("lead", "sure"),
    [(Estimate(5, None), None), (Estimate(5, (5, 5)), 1), (Estimate(0, (0, 0)), 0.5)],
)
def test_sureness_without_scatter(lead, sure):
    assert answer("a", {"b": lead}).sure == sure


def test_leads_whose_widened_intervals_all_leave_out_zero_are_sure_together():
    barely = {str(rival): Estimate(1, (1e-6, 2)) for rival in range(19)}
    assert answer("a", barely).sure == pytest.approx(0.975**19, abs=1e-4)
    assert answer("a", barely, among=19).sure == pytest.approx(0.975, abs=1e-3)


def test_the_answer_in_words():
    assert words({"ab": 2.55, "ac": 50, "bc": 900}) == [
        "Best head to head: a (84% sure; b may beat it)."
    ]
    assert words({"ab": 50}, seats=3) == ["Best head to head at shared tables: a (over 99% sure)."]


def test_a_circle_at_the_top_is_named_in_its_direction():
    assert words(CIRCLE) == [
        "Best head to head: c (though no bot beats all the others).",
        "A circle: c beats a, which beats b, which beats c.",
    ]
    assert words(CIRCLE | {"ca": 1}) == [
        "Best head to head: c (under 50% sure; a may beat it).",
        "A circle that may be luck: c beats a, which beats b, which beats c.",
    ]


def test_a_lower_circle_is_named_only_if_luck_does_not_explain_it():
    beaten = {"za": 9, "zb": 9, "zc": 9}
    assert head_to_head(crosstable_of(beaten | CIRCLE)).circle == Circle(["c", "a", "b"], False)
    assert head_to_head(crosstable_of(beaten | CIRCLE | {"ca": 1})).circle is None


def test_the_surest_circle_may_be_a_long_one():
    leads = {"ab": 50, "bc": 50, "cd": 50, "da": 50, "ac": 1, "bd": 1}
    circle = head_to_head(crosstable_of(leads)).circle
    assert ("".join(circle.bots) in "abcdabc", len(circle.bots)) == (True, 4)


def test_a_copy_stands_behind_its_original_whatever_its_luck():
    lucky = {"xa": 9, "xb": 99, "xc": 99}
    best = head_to_head(crosstable_of(CIRCLE | lucky), {"x": "a"})
    assert best.tiers == [["c", "a", "x", "b"]]
    assert words({"ab": 50, "xa": 3, "xb": 50}, copies={"x": "a"}) == [
        "Best head to head: a and its copy (over 99% sure)."
    ]


def test_pairs_that_have_not_met_are_judged_through_their_opponents():
    gauntlet = {"ga": 100, "gb": 20, "gc": -30}
    best = head_to_head(crosstable_of(gauntlet))
    assert (best.tiers, best.sure) == ([["c"], ["g"], ["b"], ["a"]], None)
    assert words(gauntlet) == ["Best head to head: c (though it has not met 2 rivals)."]
    chain = {"ed": 9, "dc": 9, "cb": 9, "ba": 9}
    assert head_to_head(crosstable_of(chain)).tiers == [[bot] for bot in "edcba"]


def test_one_feeder_does_not_decide_a_pair_that_has_not_met():
    leads = {"ax": 20, "ay": 20, "bx": 10, "by": 10, "xy": 5}
    fed = {"af": 10, "bf": 9000, "xf": 10, "yf": 10}
    assert head_to_head(crosstable_of(leads | fed)).tiers == [[bot] for bot in "abxyf"]


def test_a_field_of_equals_is_seldom_sure_of_a_winner_or_a_circle():
    rng, pairs = np.random.default_rng(1), list(map("".join, combinations("abcdef", 2)))
    luck = rng.normal(0, 5 / 1.96, (100, len(pairs)))
    found = [head_to_head(crosstable_of(dict(zip(pairs, each, strict=True)))) for each in luck]
    assert sum(best.sure > 0.95 for best in found) <= 5
    assert sum(bool(x.circle and not x.circle.too_close_to_call) for x in found) <= 5
    assert any(best.circle for best in found)


@pytest.mark.slow
def test_a_feeder_buys_the_winnings_but_nothing_head_to_head():
    Path("field.py").write_text(PLAYERS)
    field = ["solid=field.py:Solid", "owner=field.py:Owner", "third=field.py:Third"]
    options = {"blinds": "5/10", "stack": 1000, "hands": 200, **QUICK}
    fair = run_tournament(field, **options)
    fed = run_tournament([*field, "feeder=field.py:Feeder", "copy=field.py:Owner"], **options)
    assert (fair.wins_most.bot, fair.head_to_head.bot) == ("solid", "solid")
    assert (fed.wins_most.bot in ("owner", "copy"), fed.head_to_head.bot) == (True, "solid")
    assert [bot for bot in order(fed) if bot not in ("feeder", "copy")] == order(fair)
    assert fed.head_to_head.sure > 0.99


def test_head_to_head_takes_the_luck_out_whatever_ranks_the_table():
    real = run_tournament(["random", "caller", "bluffer"], hands=40, **QUICK)
    ranked = read_leaderboard(rank_by="head-to-head")
    adjusted = read_leaderboard(rank_by="adjusted")
    assert real.head_to_head == ranked.head_to_head == head_to_head(adjusted.crosstable)
    assert real.head_to_head != head_to_head(real.crosstable)
    assert (real.wins_most.bot, ranked.wins_most) == (real.standings[0].bot, adjusted.wins_most)
    assert ranked.crosstable == adjusted.crosstable


@pytest.mark.parametrize(
    "options",
    [
        {"hands": 40},
        {"hands": 30, "seats": 3, "game": "limit"},
        {"hands": 40, "format": "gauntlet"},
        {"games": 4, "format": "freezeout", "stack": "5bb"},
    ],
)
def test_it_can_be_the_events_rule(options):
    field = ["random", "caller", "bluffer"]
    board = run_tournament(field, rank_by="head-to-head", **options, **QUICK)
    assert board == read_leaderboard()
    assert board.ranked_by == "head-to-head"
    assert [row.bot for row in board.standings] == order(board) == list(board.crosstable)
    assert [row.head_to_head_rank for row in board.standings] == [1, 2, 3]
    printed = CliRunner().invoke(main, ["leaderboard"]).stdout
    for text in (printed, str(board)):
        assert f"Wins most from this field: {board.wins_most.bot} (" in text
        assert f": {board.head_to_head.bot} (" in text.partition("Best head to head")[2]
        assert "Ranked head to head" in text
        assert not any(said in text for said in ("First place", "comes first", "tops the"))
    fields = json.loads(CliRunner().invoke(main, ["leaderboard", "--json"]).stdout)
    assert fields["head_to_head"]["tiers"] == board.head_to_head.tiers


def test_it_says_why_the_best_bot_is_behind_in_a_crosstable_of_real_winnings():
    board = run_tournament(["random", "caller", "bluffer"], hands=40, **QUICK)
    best, second, third = order(board)
    clear = replace(board.head_to_head, tiers=[[best], [second], [third]])

    def said_after(lead):
        cells = dict.fromkeys([second, third], Margin(lead, None, True))
        changed = replace(board, head_to_head=clear, crosstable=board.crosstable | {best: cells})
        return "Head to head has the luck taken out, unlike the crosstable." in verdicts(changed)

    assert (said_after(-1), said_after(1)) == (True, False)


def test_against_the_house_there_is_one_answer():
    options = {"game": "blackjack", "hands": 20, **QUICK}
    with pytest.raises(ArenaError, match="play the house"):
        run_tournament(["optimal", "flat17"], rank_by="head-to-head", **options)
    board = run_tournament(["optimal", "flat17"], **options)
    assert (board.wins_most.bot, board.head_to_head) == (board.standings[0].bot, None)
    with pytest.raises(ArenaError, match="play the house"):
        read_leaderboard(rank_by="head-to-head")
