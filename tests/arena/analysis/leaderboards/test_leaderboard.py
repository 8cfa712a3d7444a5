import json

import numpy as np
import pytest
from scipy import stats

from arena import read_leaderboard, run_tournament
from arena._support.database import find_event, open_database
from arena.analysis.leaderboards.curves import curves_of
from tests.support.commands import by_label, sql
from tests.support.figures import as_rounded

FIELD = ["random", "caller", "bluffer"]


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_agrees_with_scipy_on_the_stored_hands(seats):
    board = run_tournament(FIELD, seats=seats, hands=600, blinds="1/2", seed=1, workers=1)
    for standing in board.standings:
        query = "SELECT 100 * avg(won_bb), count(*) FROM results WHERE bot = ? GROUP BY deal"
        by_deal, hands = np.transpose(sql(query, standing.bot))
        assert standing.hands == hands.sum()
        assert standing.bb_per_100 == as_rounded(by_deal.mean())
        expected = stats.ttest_1samp(by_deal, 0).confidence_interval()
        assert standing.ci95 == as_rounded(tuple(expected))
    assert board.hands == sql("SELECT count(*) FROM hands")[0][0]


def test_above_two_seats_the_crosstable_is_the_difference_at_shared_tables():
    board = run_tournament(FIELD, seats=3, hands=300, seed=1, workers=1)
    rates = {row.bot: row.bb_per_100 for row in board.standings}
    lead = board.crosstable["caller"]["random"].lead
    assert lead == as_rounded(rates["caller"] - rates["random"])


@pytest.mark.parametrize("options", [{"hands": 60}, {"format": "freezeout", "games": 2}])
def test_a_kept_leaderboard_is_read_without_the_deals_and_equals_a_recount(options, monkeypatch):
    played = run_tournament(FIELD, seed=1, workers=1, **options)
    with monkeypatch.context() as patch:
        patch.delattr("arena.analysis.leaderboards.leaderboard.Tallies")
        kept = [read_leaderboard(rank_by=ranking) for ranking in ("winnings", "adjusted")]
    sql("DELETE FROM leaderboards")
    assert kept == [played, read_leaderboard(rank_by="adjusted")]


def test_another_release_counts_for_itself(monkeypatch):
    run_tournament(FIELD, hands=20, seed=1, workers=1)
    sql("""UPDATE leaderboards SET boards = replace(boards, '"hands": 60', '"hands": 1')""")
    assert read_leaderboard().hands == 1
    monkeypatch.setattr("arena.analysis.leaderboards.leaderboard.release", lambda: "next")
    assert read_leaderboard().hands == 60


def test_a_deal_counts_only_once_every_rotation_is_in():
    run_tournament(FIELD, hands=20, seed=1, workers=1)
    sql("DELETE FROM matches WHERE lineup_id > 1 AND rotation = 1")
    board = read_leaderboard()
    assert (board.hands, len(board.standings)) == (20, 2)
    sql("DELETE FROM matches WHERE rotation = 1")
    assert read_leaderboard().standings == []


def test_one_deal_gives_no_interval_and_no_winner():
    row = by_label(run_tournament(["random", "bluffer"], hands=2, workers=1))["random"]
    assert (row.ci95, row.too_close_to_call) == (None, ["bluffer"])


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_adjusted_winnings_add_up_to_zero_and_are_surer(seats):
    board = run_tournament(["equity", "caller"], seats=seats, hands=3000, seed=1, workers=1)
    assert sum(row.adjusted_bb_per_100 for row in board.standings) == pytest.approx(0, abs=1e-6)
    for row in board.standings:
        assert row.ci95[0] < row.adjusted_bb_per_100 < row.ci95[1]
        assert np.ptp(row.adjusted_ci95) < 0.8 * np.ptp(row.ci95)


def test_it_ranks_by_the_figure_that_it_names(cli):
    adjusted = run_tournament(
        ["random", "caller"], rank_by="adjusted", hands=200, seed=3, workers=1
    )
    real = read_leaderboard(rank_by="winnings")
    assert (adjusted.ranked_by, real.ranked_by) == ("adjusted", "winnings")
    assert adjusted.standings[0].adjusted_bb_per_100 > 0 > adjusted.standings[0].bb_per_100
    assert real.run_off == adjusted.run_off[::-1]
    first, second = real.standings
    assert real.crosstable[first.bot][second.bot].lead == first.bb_per_100 > 0
    assert "Ranked by adjusted" in cli("leaderboard").stdout
    by_default = cli("tournament", "random", "caller", "--hands=2", "--workers=1").stdout
    assert "Ranked by real" in by_default
    assert "Did you mean 'winnings'" in cli("leaderboard", "--rank-by=wins", status=2).stderr


def test_it_says_when_the_luck_alone_hides_the_winner(cli):
    sure = cli("tournament", "equity", "caller", "--hands=60", "--seed=6", "--workers=1").stdout
    answer, ranking, _ = sure.split("\n\n")[2].splitlines()
    assert answer.startswith("Best head to head, and so wins most: equity (")
    assert answer.endswith("% sure with the luck taken out).")
    assert ranking.startswith("Ranked by real winnings, which are still too close to call: see")


@pytest.mark.slow
def test_curves_end_at_the_leaderboard():
    board = run_tournament(FIELD, hands=2500, seed=1, workers=1)
    with open_database(None) as database:
        curves = curves_of(database, find_event(database, None), points=10)
    for row in board.standings:
        curve, per_100 = curves[row.bot], 100 / row.hands
        assert curve.hands == list(range(500, 5001, 500))
        assert curve.won[-1] * per_100 == as_rounded(row.bb_per_100)
        assert curve.adjusted[-1] * per_100 == as_rounded(row.adjusted_bb_per_100)
        assert curve.margins[-1] * per_100 == pytest.approx(np.ptp(row.ci95) / 2, rel=0.01)
        query = "SELECT sum(won_bb) FROM results WHERE bot = ? AND deal < 375"
        assert curve.won[2] == pytest.approx(sql(query, row.bot)[0][0])


@pytest.mark.slow
def test_a_large_field_is_printed_without_its_crosstable(cli):
    bots = [f"bot{number}=random" for number in range(13)]
    printed = cli("tournament", *bots, "--hands=2", "--seed=1", "--isolation=none").stdout
    assert len(printed.splitlines()) < 2 * len(bots)
    assert "`arena report` draws it" in printed
    assert len(json.loads(cli("leaderboard", "--json").stdout)["crosstable"]) == len(bots)
