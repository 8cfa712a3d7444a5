"""Blackjack through every command, in a database that has poker too."""

import csv
import json
import re
from pathlib import Path

import pytest

import arena
from arena import ArenaError
from bots.flat17 import Flat17
from tests.support.bots import write
from tests.support.commands import by_label, sql
from tests.support.figures import as_rounded

BLACKJACK = {"game": "blackjack", "seed": 1, "workers": 1}
STORY = """\
Hand 4: blackjack, chasing dealer (tournament 1, deal 3, rotation 0)
  4d 6s  bot (first)
  9d Kc  bot (second)
  Jd Kh  The dealer

Draw
  bot (first) hits on 10 and gets 3c
  bot (first) hits on 13 and gets 4h
  bot (first) stands on 17
  bot (second) stands on 19
  The dealer stands on 20

Result
  bot (first) loses: 17 to 20
  bot (second) loses: 19 to 20"""
FAULTY = """
from arena import *

class Faulty(Bot):
    games = ("blackjack", "holdem")

    def act(self, view):
        if view.setup.game == "holdem" or view.total < 12:
            return HIT
        return {12: CALL, 13: raise_to(2), 14: "hit"}.get(view.total, STAND)
"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Blackjack at two seats, hold'em, and blackjack at one."""
    db = tmp_path_factory.mktemp("mixed") / "arena.db"
    arena.run_tournament(["flat17", "optimal"], hands=400, db=db, **BLACKJACK)
    arena.run_tournament(["caller", "random"], hands=40, db=db, seed=1, workers=1)
    alone = {"seats": 1, "dealer": "casino", "hands": 300}
    arena.run_tournament(["flat17", "optimal"], db=db, **alone, **BLACKJACK)
    return db


def rates(db, event):
    query = "SELECT bot, 100 * avg(won_bb) FROM results WHERE event_id = ? GROUP BY 1"
    return dict(sql(query, event, db=db))


@pytest.mark.parametrize("event", [1, 3])
def test_standings_are_real_winnings_and_leads_are_their_differences(mixed, event):
    board = arena.read_leaderboard(mixed, tournament=event, rank_by="adjusted")
    real = rates(mixed, event)
    assert {row.bot: row.bb_per_100 for row in board.standings} == as_rounded(real)
    assert (board.ranked_by, board.standings[0].adjusted_bb_per_100) == ("winnings", None)
    lead = board.crosstable["optimal"]["flat17"].lead
    assert lead == as_rounded(real["optimal"] - real["flat17"])
    assert lead != 0 != sum(real.values())


def test_a_gauntlet_is_not_corrected_as_if_bots_paid_each_other():
    bots = ["optimal", "a=flat17", "b=flat17"]
    board = arena.run_tournament(bots, format="gauntlet", hands=200, **BLACKJACK)
    assert not board.corrected
    assert {x.bot: x.bb_per_100 for x in board.standings} == as_rounded(rates("arena.db", 1))


def test_one_bot_may_play_alone_and_another_join_it(cli):
    write("solo.toml", 'game = "blackjack"\nseats = 1\ndealer = "casino"\nbots = ["flat17"]')
    first = cli("tournament", "--config", "solo.toml", "--hands", 50, "--workers", 1)
    assert "--dealer casino" in first.stderr
    board = arena.run_tournament(["twin=flat17"], resume=True, workers=1)
    assert board.crosstable["twin"]["flat17"].ci95 == (0, 0)


@pytest.mark.parametrize("table", [{}, {"seats": 1}, {"against": "flat17"}])
def test_a_comparison_gives_the_difference(table):
    result = arena.compare("optimal", "b=flat17", hands=80, **table, **BLACKJACK)
    real = rates("arena.db", 1)
    assert result.bb_per_100 == result.adjusted_bb_per_100 != 0
    assert result.bb_per_100 == as_rounded(real["optimal"] - real["b"])
    assert by_label(arena.read_leaderboard())["b"].bb_per_100 == as_rounded(real["b"])


@pytest.mark.parametrize("isolation", ["none", "process"])
def test_a_fault_is_played_as_a_stand(isolation):
    options = {"seats": 1, "hands": 60, "isolation": isolation}
    board = arena.run_tournament([write("faulty.py", FAULTY)], **options, **BLACKJACK)
    assert board.standings[0].fault_counts.keys() == {"illegal"}
    assert sorted(sql("SELECT DISTINCT detail FROM faults")) == [
        ("returned 'hit', not HIT or STAND; legal: hit, stand",),
        ("returned CALL; legal: hit, stand",),
        ("returned raise_to(2); legal: hit, stand",),
    ]
    last_moves = (
        "SELECT kind, max(number) FROM actions WHERE hand_id IN (SELECT hand_id FROM faults)"
    )
    assert {kind for kind, _ in sql(f"{last_moves} GROUP BY hand_id")} == {"stand"}


def test_check_knows_both_games():
    report = arena.check_bot(write("faulty.py", FAULTY), isolation="none", game="blackjack")
    assert len(report.problems) == 3
    assert "against the chasing dealer's" in report.problems[0].spot
    (problem,) = arena.check_bot("faulty.py", isolation="none", game="holdem").problems
    assert problem.detail.startswith("returned HIT; legal: fold")
    assert not arena.check_bot("optimal").problems


@pytest.mark.parametrize(
    ("filters", "condition"),
    [
        ({"min_result": 1}, "won_bb >= 1"),
        ({"max_result": -1}, "won_bb <= -1"),
        ({"position": "second"}, "position_name = 'second'"),
        ({"position": "BB"}, "position_name = 'BB'"),
        ({"cards": "22+, A2+"}, "starting_hand LIKE 'A%' OR length(starting_hand) = 2"),
        ({"street": "flop", "min_result": -100}, "last_street IN ('flop', 'turn', 'river')"),
    ],
)
def test_searches_and_statistics_agree_with_sql(mixed, filters, condition):
    expected = sql(f"SELECT hand_id, bot FROM results WHERE {condition}", db=mixed)
    found = arena.find_hands(mixed, sort="result", **filters)
    assert sorted((row.id, row.bot) for row in found) == sorted(expected) != []
    assert sum(row["hands"] for row in arena.read_stats(mixed, **filters)) == len(expected)


def test_statistics(mixed, cli):
    (row,) = arena.read_stats(mixed, tournament=1, bot="flat17")
    seats = "FROM results WHERE event_id = 1 AND bot = 'flat17'"
    counted = sql(f"SELECT avg(won > 0), avg(won = 0), 100 * avg(won) {seats}", db=mixed)
    assert [(row["won"], row["pushed"], row["bb_per_100"])] == [as_rounded(counted[0])]
    moves = seats.replace("results", "results JOIN actions USING (hand_id, position)")
    hits = sql(f"SELECT sum(kind = 'hit'), count(*) {moves}", db=mixed)
    assert hits == [(row["hit_times"], row["hit_chances"])]
    assert {"VPIP", "pushed", "second"} <= set(cli("stats", "--db", mixed).stdout.split())


def test_a_hand_is_told(mixed, cli):
    # Versions decide who sits first, so this is a hand that both bots play alike.
    story = re.sub("flat17|optimal", "bot", arena.show_hand(4, db=mixed))
    assert story == STORY
    shown = json.loads(cli("show", 4, "--db", mixed, "--json").stdout)
    assert [move["kind"] for move in shown["actions"]] == ["hit", "hit", "stand", "stand"]
    assert "17 to 20" in cli("hands", "--db", mixed).stdout


def test_only_tables_can_be_exported(mixed):
    assert arena.export_hands("all.csv", db=mixed) == 1040
    rows = csv.DictReader(Path("all.csv").read_text().splitlines())
    assert "hit, stand" in {row["actions"] for row in rows}
    for name in ("all.phhs", "all.log"):
        with pytest.raises(ArenaError, match=r"its game is blackjack\. Use --format csv"):
            arena.export_hands(name, db=mixed)
        assert arena.export_hands(name, db=mixed, game="holdem") == 40


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tournament --game blackjack --format freezeout", "no freezeouts"),
        ("tournament --game blackjack --aivat", "takes no aivat"),
        ("tournament --game blackjack --rank-by adjusted", "takes no rank_by adjusted"),
        ("tournament --game blackjack --blinds 1/2", "takes no blinds"),
        ("tournament --game blackjack --seats 3", "1 to 2 seats"),
        ("tournament --game blackjack --dealer casion", "Did you mean 'casino'"),
        ("tournament flat17 --game blackjack --seats 1 --format gauntlet", "needs two seats"),
        ("tournament caller flat17 --game blackjack", "caller does not play blackjack"),
        ("tournament --dealer casino", "setting of blackjack"),
        ("compare flat17 optimal --game blackjack --seats 1 --against flat17", "no --against"),
        ("hands --tournament 1 --cards AK", "means nothing in blackjack"),
        ("stats --game blackjack --position BB", "first, second"),
        ("hands --game limit --position first", "not in limit"),
    ],
)
def test_what_does_not_apply_is_refused(mixed, cli, command, message):
    assert message in cli(*command.split(), "--db", mixed, status=2).stderr


def test_the_stock_engine_seats_no_blackjack_bot():
    with pytest.raises(ArenaError, match="does not play hold'em"):
        arena.as_player(Flat17())
