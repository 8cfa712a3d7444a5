"""Tournaments that spend their hands where the order is in doubt."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from arena import ArenaError, read_leaderboard, replay, run_tournament
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.analysis.leaderboards.verdicts import verdicts
from arena.tournaments.settings import Settings
from tests.support.bots import native, write
from tests.support.commands import hands_of, sql, start, stored_matches, wait_until
from tests.support.figures import as_rounded

# `caller` and `bluffer` tie exactly, and win the same from a bot that always folds.
FIELD = ["bluffer", "caller", "random"]
SURE = {"until_sure": True, "game": "limit", "seed": 1, "workers": 1}


def folder(name="folder"):
    return native(f"{name}.py", f"return FOLD  # {name}")


def deals_by_table():
    query = "SELECT hand_id, bot FROM results WHERE rotation = 0 ORDER BY bot"
    tables = {}
    for hand, bot in sql(query):
        tables.setdefault(hand, []).append(bot)
    return Counter(map(" ".join, tables.values()))


@pytest.mark.parametrize("rank_by", ["winnings", "adjusted", "head-to-head"])
def test_a_clear_winner_stops_play_long_before_the_limit(rank_by):
    options = SURE | {"hands": 100_000, "isolation": "none", "rank_by": rank_by}
    board = run_tournament(["bluffer", folder()], **options)
    assert board.finished
    assert not board.standings[0].too_close_to_call
    assert board.until_sure.is_sure
    assert board.hands <= 1000
    assert "Play stopped once first place was sure." in verdicts(board)
    assert run_tournament(resume=True) == board


@pytest.mark.slow
def test_hands_go_to_the_contenders_and_rates_weigh_opponents_equally():
    bots = ["bluffer", "caller", folder("one"), folder("two")]
    board = run_tournament(bots, hands=2000, **SURE | {"isolation": "none"})
    deals = deals_by_table()
    assert deals.pop("one two") < 500
    assert set(deals.values()) == {1000}
    query = (
        "SELECT a.bot, 100 * avg(a.won_bb) FROM results a JOIN results b "
        "ON a.hand_id = b.hand_id AND a.bot != b.bot GROUP BY a.bot, b.bot"
    )
    against_each = sql(query)
    for row in board.standings:
        rates = [float(rate) for bot, rate in against_each if bot == row.bot]
        assert row.bb_per_100 == as_rounded(np.mean(rates))
    assert not board.corrected
    assert read_leaderboard() == board


def test_a_tie_plays_to_the_limit_and_names_nobody():
    board = run_tournament(["bluffer", "caller"], hands=400, **SURE)
    assert (board.hands, board.until_sure.is_sure) == (400, False)
    assert board.standings[0].too_close_to_call == ["caller"]
    assert "The hands ran out before first place was sure." in verdicts(board)


def test_copies_are_known_to_tie():
    bots = ["a=bluffer", "b=bluffer", folder()]
    board = run_tournament(bots, hands=100_000, **SURE | {"isolation": "none"})
    assert board.until_sure.is_sure
    assert board.hands < 10_000
    assert (board.wins_most.copies, board.wins_most.sure > 0.975) == (["b"], True)
    assert next(verdicts(board)) == "a and b are copies, and share first place."


@pytest.mark.parametrize("options", [{"rank_by": "head-to-head"}, {"format": "gauntlet"}])
def test_where_pairs_are_judged_only_the_close_one_plays_on(options):
    run_tournament(["bluffer", "caller", folder()], hands=2000, isolation="none", **SURE, **options)
    assert [table for table, deals in deals_by_table().items() if deals == 1000] == [
        "bluffer caller"
    ]


@pytest.mark.slow
def test_more_places_keep_the_lower_tables_playing():
    bots = ["bluffer", folder("one"), folder("two")]
    options = SURE | {"hands": 2000, "isolation": "none", "rank_by": "head-to-head"}
    assert run_tournament(bots, db="first.db", **options).until_sure.is_sure
    assert not run_tournament(bots, sure_places=2, **options).until_sure.is_sure
    assert deals_by_table().most_common(1) == [("one two", 1000)]


@pytest.mark.slow
def test_a_bot_that_adapts_is_judged_on_whole_matches_of_one_length():
    moody = write(
        "moody.py",
        "from arena import CALL, FOLD, Bot\n"
        "class Moody(Bot):\n"
        "    adapts, mood = True, None\n"
        "    def act(self, view):\n"
        "        self.mood = self.mood or self.rng.choice([CALL, FOLD])\n"
        "        return self.mood\n",
    )
    board = run_tournament([moody, "bluffer"], hands=1030, isolation="none", **SURE)
    assert board.until_sure.match_deals == 20
    assert sql("SELECT DISTINCT hand_count FROM matches") == [(20,)]
    assert board.deals == board.hands / 2


@pytest.mark.parametrize("seats", range(1, 10))
@pytest.mark.parametrize("more", [{}, {"match_deals": 7}, {"short_run": 5}])
def test_every_round_has_each_seat_order_equally_often(seats, more):
    settings = Settings(seats=seats, hands=seats * 5003, until_sure=True, **more)
    runs, rounds = settings.runs(), settings.rounds()
    assert [deal for run in runs for deal in run] == list(range(rounds[-1].stop))
    assert 4800 < rounds[-1].stop <= 5003
    for deals in rounds:
        assert sum(run.start in deals for run in runs) % len(seat_orders(seats)) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "options"),
    [
        (FIELD, {"game": "holdem", "rank_by": "adjusted"}),
        (FIELD, {"game": "limit", "seats": 4, "rank_by": "head-to-head"}),
        (FIELD, {"game": "leduc"}),
        (FIELD, {"game": "kuhn"}),
        (FIELD, {"game": "short-deck", "rank_by": "head-to-head"}),
        (["flat17", "optimal"], {"game": "blackjack", "seats": 1}),
        (["flat17", "optimal", "sarsa"], {"game": "blackjack", "seats": 2}),
    ],
)
def test_it_plays_other_games_and_tables_and_their_hands_replay(bots, options):
    board = run_tournament(bots, hands=600, **SURE | options)
    assert board.finished
    assert board.until_sure.is_sure == (not board.standings[0].too_close_to_call)
    bot = "random" if bots is FIELD else "flat17"
    latest = sql("SELECT hand_id FROM results WHERE bot = ? ORDER BY hand_id DESC LIMIT 3", bot)
    assert {x.same for (hand,) in latest for x in replay(hand, bot).decisions} == {True}


@pytest.mark.slow
def test_any_workers_and_a_kill_give_the_same_hands_and_result():
    options = SURE | {"hands": 5000, "rank_by": "head-to-head"}
    unbroken = run_tournament(FIELD, db="unbroken.db", **options)
    flags = ["--until-sure", "--game=limit", "--seed=1", "--hands=5000", "--rank-by=head-to-head"]
    run = start("tournament", *FIELD, *flags, "--workers=2")
    wait_until(lambda: stored_matches() >= 9)
    run.kill()
    run.communicate()
    assert stored_matches() < stored_matches("unbroken.db")
    assert run_tournament(resume=True, workers=1) == unbroken
    assert hands_of() == hands_of("unbroken.db")
    assert len(set(deals_by_table().values())) > 1


@pytest.mark.slow
def test_a_late_entry_and_a_withdrawal_reopen_the_question():
    options = SURE | {"hands": 2000, "isolation": "none"}
    assert run_tournament(["bluffer", folder()], **options).until_sure.is_sure
    board = run_tournament(["caller"], resume=True)
    assert (board.hands, board.standings[0].too_close_to_call) == (6000, ["caller"])
    board = run_tournament(resume=True, withdraw="folder")
    assert (board.hands, board.until_sure.is_sure) == (2000, False)


def test_a_config_file_asks_for_it(cli):
    Path("event.toml").write_text('bots = ["bluffer", "caller"]\nuntil-sure = true\nhands = 20\n')
    assert "The hands ran out" in cli("tournament", "--config=event.toml", "--workers=1").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"until_sure": True, "format": "freezeout"}, "cannot play freezeouts"),
        ({"sure_places": 3}, "sure_places goes with until_sure"),
        ({"until_sure": True, "sure_places": 0}, "whole number from 1"),
        ({"until_sure": True, "sure_places": 2, "format": "gauntlet"}, "takes no sure_places"),
    ],
)
def test_what_it_cannot_do_is_refused(options, message):
    with pytest.raises(ArenaError, match=message):
        run_tournament(FIELD, **options)
