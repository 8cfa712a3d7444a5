import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from arena import check_bot, compare, find_hands, read_stats, run_tournament, show_hand
from arena.cli import main
from solvers import leduc
from solvers.values import winnings
from tests.support.commands import by_label, hands_of, sql

LEDUC = {"game": "leduc", "seed": 1, "workers": 1}


@pytest.mark.slow
def test_its_hands_are_stored_found_shown_and_counted(cli):
    run_tournament(["random", "caller"], hands=20, seed=1, workers=1)
    board = run_tournament(["cfr", "random"], hands=1000, **LEDUC)
    assert [(row.bot, row.faults) for row in board.standings] == [("cfr", 0), ("random", 0)]

    found = find_hands(game="leduc", bot="cfr", position="second", cards="k", limit=1000)
    query = "FROM results WHERE bot = 'cfr' AND position_name = 'second' AND cards LIKE 'K_'"
    assert (
        {row.id for row in found} == {hand for (hand,) in sql(f"SELECT hand_id {query}")} != set()
    )
    assert {row.game for row in find_hands(position="first", limit=2000)} == {"leduc"}
    assert {row.game for row in find_hands(position="BTN", limit=2000)} == {"holdem"}

    paired = next(row for row in found if row.showdown and row.board[0] == "K")
    assert f"cfr (second) shows {paired.cards}: a pair of kings" in show_hand(paired.id)

    (row,) = read_stats(bot="cfr")
    query = "SELECT kind FROM actions JOIN results USING (hand_id, position) WHERE bot = 'cfr'"
    made = Counter(kind for (kind,) in sql(query))
    assert (row["bet_times"], row["bet_chances"]) == (made["bet"], made["bet"] + made["check"])
    assert row["fold_to_bet"] == made["fold"] / (made["fold"] + made["call"] + made["raise"])
    assert "fold to bet" in cli("stats").stdout

    cli("report", "--tournament=2")
    assert "Leduc poker" in Path("report.html").read_text()
    exported = cli("export", "--game=leduc", "--format=jsonl").stdout.splitlines()
    assert [json.loads(line)["game"] for line in exported] == ["leduc"] * 1000
    for form in ("phh", "acpc"):
        assert "--format csv" in cli("export", "--game=leduc", "--format", form, status=2).stderr


@pytest.mark.slow
def test_aivat_pins_down_a_result_that_real_winnings_leave_open():
    """`caller` never folds or raises, so the truth is a sum over the tree."""
    (tree, spots), truth = leduc.LEDUC.whole, 0
    calling = np.array([[spot.betting.endswith("c")] * 3 for spot in spots])
    for player in range(2):
        strategy = np.array([*leduc.equilibrium(leduc.LEDUC).values()])
        for children in map(tree.children, tree.turns(1 - player)):
            strategy[children] = calling[children]
        truth += 50 * winnings(tree, leduc.LEDUC.matchups, strategy, player)
    row = by_label(run_tournament(["cfr", "caller"], hands=2000, aivat=True, **LEDUC))["cfr"]
    (low, high), real = row.adjusted_ci95, row.ci95
    assert low < truth < high
    assert high - low < (real[1] - real[0]) / 2


@pytest.mark.slow
def test_isolation_leaves_the_hands_as_they_are():
    run_tournament(["cfr", "bluffer"], hands=40, **LEDUC)
    run_tournament(["cfr", "bluffer"], hands=40, **LEDUC | {"isolation": "process", "db": "b.db"})
    assert hands_of() == hands_of("b.db")


def test_bots_are_compared_and_checked():
    assert compare("cfr", "random", **LEDUC).verdict == "better"
    report = check_bot("cfr")
    assert (report.games, report.problems) == (["leduc", "kuhn"], [])
    assert report.decisions > 50


def test_a_person_plays_it():
    command = ["play", "bluffer", "--game=leduc", "--hands=1", "--seed=1"]
    printed = CliRunner().invoke(main, command, input="c\nc\nc\nc\n").output
    assert "bluffer bets 4" in printed
    assert sql("SELECT pot, showdown FROM hands") == [(14, 1)]


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--seats=3", "leduc has 2 seats, not 3"),
        ("--blinds=1/2", "its stakes are fixed"),
        ("--format=freezeout", "has no freezeouts"),
        ("equity", "equity does not play leduc"),
    ],
)
def test_what_it_cannot_be_is_refused(cli, flag, message):
    assert message in cli("tournament", "cfr", "--game=leduc", flag, status=2).stderr
