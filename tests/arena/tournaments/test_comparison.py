import json
from dataclasses import asdict, replace

import pytest

from arena import ArenaError, compare, read_leaderboard
from arena.tournaments import comparison
from benchmarks.players import tunable
from benchmarks.tuning import threshold_value
from tests.arena.analysis.reports.reading import sections, words
from tests.support.bots import native, stock, write
from tests.support.commands import sql
from tests.support.figures import as_rounded


def verdict(cli, *arguments, status):
    printed = cli("compare", *arguments, "--seed=1", "--workers=1", "--json", status=status)
    return json.loads(printed.stdout)


@pytest.mark.slow
def test_the_exit_status_follows_the_verdict(cli):
    better = verdict(cli, "equity", "caller", status=0)
    assert (better["verdict"], better["adjusted_ci95"][0] > 0) == ("better", True)
    assert better["hands"] <= sql("SELECT count(*) FROM hands")[0][0] <= 1000
    assert verdict(cli, "caller", "equity", status=1)["verdict"] == "worse"
    assert verdict(cli, "bluffer", "caller", "--margin=50", status=0)["verdict"] == "within margin"
    capped = verdict(cli, "bluffer", "caller", "--hands=301", status=1)
    assert (capped["verdict"], capped["hands"]) == ("undecided", 300)
    printed = cli("compare", "equity", "random", "--workers=1").stdout
    assert "equity is better than random." in printed
    assert read_leaderboard().standings[0].bot == "equity"


@pytest.mark.slow
def test_the_verdict_is_the_same_for_any_workers():
    one, two = (compare("equity,value=0.5", "equity", seed=1, workers=n) for n in (1, 2))
    assert one.hands > 400
    assert replace(two, tournament=1) == one


@pytest.mark.slow
def test_against_others_the_lead_is_the_difference_in_winnings():
    options = {"against": ["random", "bluffer"], "seats": 3, "hands": 1200, "seed": 1}
    result = compare("a=equity", "b=equity,size=0.7", workers=1, **options)
    rates = dict(sql("SELECT bot, 100 * avg(won_bb) FROM results GROUP BY bot"))
    assert result.hands == 1200
    assert result.bb_per_100 == as_rounded(rates["a"] - rates["b"])
    assert result.bb_per_100 != 0


@pytest.mark.slow
@pytest.mark.parametrize("against", [(), ["random"]])
def test_random_numbers_go_with_the_cards(against):
    """Two spellings of one dice-throwing bot then tie exactly."""
    act = "return raise_to(view.pot_raise()) if view.can_raise and random.random() < 0.4 else CALL"
    bots = [native(f"{name}.py", act, top=f"import random  # {name}") for name in "ab"]
    result = compare(*bots, against=against, hands=100, workers=1)
    assert len(sql("SELECT DISTINCT moves FROM hands")) > 10
    assert (result.bb_per_100, result.adjusted_bb_per_100) == (0, pytest.approx(0, abs=1e-6))


@pytest.mark.slow
def test_bots_that_adapt_are_judged_on_whole_matches():
    source = """
        from arena import *
        class Notes(Bot):
            {}
            def act(self, view): return CALL
            def end_hand(self, outcome): pass
        """
    learner, logger = (
        write("a.py", source.format("")),
        write("b.py", source.format("adapts = False")),
    )
    options = {"hands": 400, "workers": 1, "isolation": "none"}
    result = compare(learner, "equity", **options)
    assert (result.match_deals, result.verdict, result.adjusted_ci95) == (200, "undecided", None)
    assert compare(learner, "equity", adapts=False, **options).match_deals is None
    assert compare(logger, "equity", **options).match_deals is None
    assert compare(stock("old.py"), "equity", **options).match_deals is None

    result = compare(learner, "equity", match_deals=50, seed=1, workers=1, isolation="none")
    assert (result.verdict, result.hands % 100) == ("worse", 0)
    query = "SELECT DISTINCT hand_count FROM matches WHERE event_id = ?"
    assert sql(query, result.tournament) == [(50,)]


def thresholds(*totals):
    return [f"t{total}={tunable.__file__}:Threshold,stand={total}" for total in totals]


ALONE = ["--game=blackjack", "--seats=1", "--isolation=none"]


@pytest.mark.slow
def test_several_versions_are_ranked_with_intervals_that_hold_their_exact_leads(cli):
    result = verdict(cli, *thresholds(19, 15, 20), *ALONE, status=0)
    assert result["ranking"] == ["t15", "t19", "t20"]
    assert [pair["a"] + pair["b"] for pair in result["pairs"]] == ["t15t19", "t15t20", "t19t20"]
    for pair in result["pairs"]:
        exact = threshold_value(int(pair["a"][1:])) - threshold_value(int(pair["b"][1:]))
        assert 0 < pair["adjusted_ci95"][0] < exact < pair["adjusted_ci95"][1]
        assert pair["verdict"] == "better"
    assert read_leaderboard().as_json()["pairs"][1]["hands"] == result["hands"]
    assert "t15 is the best of the 3 versions." in words(sections()["leaderboard"])


def test_each_further_version_widens_the_intervals(cli):
    def width(*bots):
        result = verdict(cli, *bots, *ALONE, f"--hands={100 * len(bots)}", status=1)
        (pair,) = [x for x in result.get("pairs", [result]) if {x["a"], x["b"]} == {"t15", "t16"}]
        return pair["adjusted_ci95"][1] - pair["adjusted_bb_per_100"]

    assert width(*thresholds(15, 16)) < 0.9 * width(*thresholds(15, 16, 14))
    assert width(*thresholds(15, 16, 14)) < 0.95 * width(*thresholds(15, 16, 14, 13, 17))
    assert read_leaderboard(tournament=1).as_json()["pairs"] == []
    assert "First place is too close to call between" in cli("leaderboard").stdout


@pytest.mark.slow
@pytest.mark.parametrize("adapting", [{}, {"match_deals": 10}])
def test_versions_share_one_fit_of_the_luck_and_read_as_they_were_judged(adapting):
    options = {"against": ["caller", "other=random"], "game": "leduc", "hands": 1200, "seed": 1}
    result = compare("a=random", "bluffer", "twin=random", workers=1, **options, **adapting)
    board = read_leaderboard()
    assert board.pairs == result.pairs
    assert asdict(board.comparison).items() <= result.as_json().items()
    rows = {row.bot: row for row in board.standings}
    for pair in result.pairs:
        a, b = rows[pair.a], rows[pair.b]
        lead = a.adjusted_bb_per_100 - b.adjusted_bb_per_100
        assert pair.adjusted_bb_per_100 == pytest.approx(lead, abs=1e-6)
        assert pair.bb_per_100 == as_rounded(a.bb_per_100 - b.bb_per_100)
        are_twins = "bluffer" not in (pair.a, pair.b)
        assert (abs(lead) < 1e-6) == (abs(lead - pair.bb_per_100) < 1e-6) == are_twins
    assert len(result.to_csv().splitlines()) == 4


@pytest.mark.parametrize("totals", [(17, 20), (15, 20, 19)])
def test_an_interrupted_comparison_resumes_to_the_unbroken_result(cli, totals):
    options = {"game": "blackjack", "seats": 1, "isolation": "none", "seed": 1, "margin": 1}

    def interrupt(so_far):
        raise KeyboardInterrupt

    stored = comparison.prepared(thresholds(*totals), False, options)
    with pytest.raises(KeyboardInterrupt) as stop, stored as (event, workers):
        comparison.play(event, workers, interrupt)
    assert "arena compare --resume --tournament 1" in stop.value.__notes__[0]
    assert "from the database" in cli("compare", "--resume", "--hands=9", status=2).stderr
    result = compare(resume=True)
    assert result.hands > 50 * len(totals)
    assert replace(compare(*thresholds(*totals), **options), tournament=1) == result
    assert "no unfinished comparison" in cli("compare", "--resume", status=2).stderr
    assert "has finished" in cli("compare", "--resume", "--tournament=1", status=2).stderr


@pytest.mark.parametrize(
    ("bots", "message"), [(1, "2 to 20"), (21, "2 to 20"), (3, "Add --against")]
)
def test_the_number_of_versions_is_checked(bots, message):
    with pytest.raises(ArenaError, match=message):
        compare(*["caller"] * bots)


def test_faults_are_part_of_the_answer(cli):
    bot = native("shaky.py", "return None if view.street == 'river' else CALL")
    printed = cli("compare", bot, "caller", "--hands=20", "--workers=1", status=1).stdout
    assert "Faults of shaky: " in printed
    assert "comes first" not in cli("leaderboard").stdout


def test_a_forfeit_is_no_verdict(cli):
    """Two bots that only check and fold would otherwise be within any margin of each other."""
    bots = [native(f"{name}.py", f"raise KeyError('{name}')") for name in "ab"]
    result = verdict(cli, *bots, "--margin=500", "--isolation=none", status=1)
    assert (result["verdict"], result["forfeited"], result["hands"]) == ("undecided", ["a", "b"], 0)
    printed = cli("compare", "equity", bots[1], "--workers=1", "--isolation=none", status=1).stdout
    assert "b failed so often as to forfeit" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"margin": -1}, "margin must be 0 bb/100 or more"),
        ({"margin": float("nan")}, "margin must be"),
        ({"seats": 3}, "Add --against"),
        ({"hands": 3, "against": "random"}, "at least 4"),
        ({"hands": 100, "adapts": True}, "at least 400"),
        ({"match_deals": 5, "adapts": False}, "only for bots that adapt"),
        ({"against": ["randon"]}, "Did you mean 'random'"),
        ({"against": 5}, "5 is not a bot"),
        ({"marjin": 1}, "Did you mean 'margin'"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ArenaError, match=message):
        compare("equity", "caller", **options)


def test_a_list_of_bots_is_told_to_be_spread():
    with pytest.raises(ArenaError, match="an argument of its own"):
        compare(["equity", "caller"])


def test_a_margin_is_in_the_unit_of_its_game():
    with pytest.raises(ArenaError, match="margin must be 0 chips/100 or more"):
        compare("random", "caller", game="leduc", margin=-1, seed=1, isolation="none")


def test_a_bot_that_does_not_load_is_no_verdict():
    with pytest.raises(ArenaError, match="broken does not load"):
        compare("equity", native("broken.py", top="1 / 0"))
