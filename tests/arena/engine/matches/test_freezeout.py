from itertools import groupby, pairwise

import pytest

from arena import run_tournament
from arena.engine.matches.freezeout import Freezeout
from arena.games.game import Result
from arena.games.rules import Rules
from tests.support.bots import native
from tests.support.commands import by_label, sql


def test_stacks_carry_over_and_nobody_is_big_blind_twice_running(cli):
    bots = ["random", "bluffer", "caller"]
    board = run_tournament(
        bots,
        format="freezeout",
        seats=5,
        games=20,
        stack=200,
        level_hands=3,
        ante=1,
        seed=1,
        workers=1,
    )
    rows = sql(
        "SELECT match_id, id, seat, stack, won, blind = big_blind, big_blind, deal % 1000 "
        "FROM hands JOIN seats ON id = hand_id ORDER BY id"
    )
    for _, game in groupby(rows, lambda row: row[0]):
        hands = [list(hand) for _, hand in groupby(game, lambda row: row[1])]
        for before, after in pairwise(hands):
            left = {seat: stack + won for _, _, seat, stack, won, *_ in before if stack + won}
            assert {row[2]: row[3] for row in after} == left
            assert [row[2] for row in before if row[5]] != [row[2] for row in after if row[5]]
        assert [row[3] + row[4] for row in hands[-1] if row[3] + row[4]] == [1000]
        assert all(hand[0][6] == 10 << hand[0][7] // 3 for hand in hands)
    for row in board.standings:
        query = "SELECT avg(place), sum(place = 1) FROM match_seats JOIN entries ON id = entry_id"
        [(place, wins)] = sql(f"{query} WHERE label = ?", row.bot)
        assert (row.finishes.mean_place, row.finishes.wins) == (pytest.approx(place), wins)
        assert row.finishes.ci95[0] < place < row.finishes.ci95[1]
    cli("export", "--out", "all.phhs")
    assert f"{board.hands:,} of {board.hands:,} hands pass" in cli("verify", "all.phhs").stdout


def test_places_follow_the_order_of_busts_then_chips():
    game = Freezeout(Rules("holdem", 5, 100, 5, 10, 0), ())
    for won in ({0: -40, 1: 40}, {0: -60, 2: -100, 3: -100, 4: 260}):
        setup = game.next_setup()
        game.settle(setup, Result(tuple(won.get(seat, 0) for seat in setup.seats), (), True))
    assert game.places() == [5, 2, 3.5, 3.5, 1]


def test_it_ranks_by_place_and_stops_a_game_at_its_last_hand(cli):
    bots = [native("folder.py", "return FOLD"), "bluffer"]
    board = by_label(run_tournament(bots, format="freezeout", games=4, hands=6, isolation="none"))
    assert list(board) == ["bluffer", "folder"]
    assert (board["folder"].finishes.mean_place, board["folder"].hands) == (2, 24)
    assert board["folder"].bb_per_100 == -75
    assert "mean place" in cli("leaderboard").stdout
