import json
import os
import shlex
import signal
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil
import pytest

from arena import CALL, FOLD, ArenaError, Bot, run_tournament, tune
from arena.analysis.tuning.surface import Round, Surface
from arena.lab.tuning import tuning
from arena.lab.tuning.candidates import first_candidates, next_candidates
from arena.lab.tuning.planning import fewest_hands, round_sizes, stages_of
from arena.options.tuning import Parameter, parameters
from arena.plugins.syntax import parse_bot, written_with
from arena.tournaments.settings import Settings
from benchmarks.players import tunable
from benchmarks.tuning import threshold_value
from tests.arena.analysis.reports.reading import figures, sections, words
from tests.support.bots import write
from tests.support.commands import hands_of, has_ended, sql, start, stored_matches, wait_until

HERE = {"seed": 1, "isolation": "none"}
ALONE = {"game": "blackjack", "seats": 1, **HERE}
ONE_SEAT = ["--game=blackjack", "--seats=1"]
THRESHOLD = f"{tunable.__file__}:Threshold"

DICE = """
    import numpy as np
    from arena import *

    class Dice(Bot):
        games = ("blackjack",)

        def __init__(self, chance=0.5, style="plain", stand=17):
            self.chance, self.stand = chance, stand
            assert style != "broken"

        def act(self, view):
            return HIT if view.total < self.stand and np.random.random() < self.chance else STAND
    """


@pytest.mark.slow
def test_it_finds_a_known_threshold_and_measures_its_lead_on_fresh_deals():
    search = {"param": {"stand": [12, 15, 19, 20]}, "hands": 12_000}
    result = tune(f"{THRESHOLD},stand=19", **search, **ALONE)
    assert (result.best, result.play_as) == ({"stand": 15}, f"{THRESHOLD},stand=15")
    assert 0 < result.ci95[0] < threshold_value(15) - threshold_value(19) < result.ci95[1]
    assert 11_990 < result.hands == sql("SELECT count(*) FROM hands")[0][0] <= 12_000

    ((first,),) = sql("SELECT min(deal) FROM results WHERE bot = 'Threshold'")
    query = "SELECT bot, 100 * avg(won_bb), count(*) FROM results WHERE deal >= ? GROUP BY bot"
    (_, untuned, deals), (_, winner, same_deals) = sorted(sql(query, first))
    assert deals == same_deals >= 1200
    assert result.lead_bb_per_100 == pytest.approx(winner - untuned)
    query = "SELECT count(*) FROM results WHERE bot <> 'Threshold' GROUP BY bot"
    assert min(sql(query))[0] < max(sql(query))[0] / 3  # a loser was dropped


def test_the_search_finds_a_peak_that_no_single_result_shows():
    """A round's level is fifty times as noisy as the differences within it."""
    space = parameters("param", ["a=0:1", "b=-20:20", "c=x/y/z"])
    rng, rounds, surface, seen = np.random.default_rng(1), [], None, []

    def value(a, b, c):
        return -10 * (a - 0.8) ** 2 - ((b + 5) / 15) ** 2 + (c == "y")

    for seed, size in enumerate(round_sizes(space)):
        wanted = (space, size, seed)
        chosen = next_candidates(*wanted, surface, seen, []) if seed else first_candidates(*wanted)
        assert len(set(chosen)) == size
        noise = rng.normal(size=(size, 400)) * 5 + rng.normal(size=400) * 250
        rates = noise + np.array([[value(*setting)] for setting in chosen])
        rounds.append(Round.of(chosen, rates, swing=10))
        surface, seen = Surface(space, rounds), list(dict.fromkeys(seen + chosen))
    assert value(*seen[surface.means(seen).argmax()]) > 0.85


@pytest.mark.parametrize(("seats", "match_deals"), [(1, None), (2, 200), (6, None), (9, 3)])
@pytest.mark.parametrize("spare", [0, 1, 12_345, 10**8])
def test_the_stages_keep_to_the_budget_and_share_no_deal(seats, match_deals, spare):
    settings = Settings(seats=seats, match_deals=match_deals)
    tables = [*(3 * size for size in round_sizes([Parameter("a", 0.0, 1.0)] * 4)), 6]
    hands, step = fewest_hands(tables, settings) + spare, match_deals or 1
    *_, last = stages = stages_of(hands, tables, settings)
    assert 0 <= hands - sum(x.tables * len(x.deals) * seats for x in stages) < 6 * seats * step
    assert all(a.deals.stop == b.deals.start for a, b in pairwise(stages))
    assert all(len(x.deals) >= 10 and len(x.deals) % step == 0 for x in stages)
    assert len(last.deals) >= 2 * step


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_broken_run_with_two_workers_resumes_to_the_result_of_one(cli, ending):
    search = [write("dice.py", DICE), "--param=chance=0:1", "--hands=1000", "--seed=1", *ONE_SEAT]
    unbroken = cli("tune", *search, "--isolation=none", "--db=whole.db", "--json").stdout
    run = start("tune", *search, "--workers=2")
    wait_until(lambda: stored_matches() >= 15)
    family = psutil.Process(run.pid).children(recursive=True)
    if ending == signal.SIGINT:
        os.killpg(run.pid, ending)  # as a terminal does
        errors = run.communicate()[1]
        assert (run.returncode, "arena tune --resume --tournament 1" in errors) == (130, True)
    else:
        run.kill()
        run.communicate()
    wait_until(lambda: all(map(has_ended, family)))
    assert "Unfinished" in words(sections()["tuning"])
    assert cli("tune", "--resume", "--workers=1", "--json").stdout == unbroken
    assert hands_of() == hands_of("whole.db")


class Thrifty(Bot):
    games = ("kuhn",)

    def __init__(self, price=0, unused=0):
        self.price = price

    def act(self, view):
        return CALL if view.to_call <= self.price else FOLD


@pytest.mark.slow
def test_a_class_is_tuned_and_must_be_given_again_to_resume():
    options = {"param": {"price": [0, 9]}, "game": "kuhn", "against": "bluffer", "hands": 1200}
    bot = partial(Thrifty, unused=1)

    def interrupt(hands, _):
        if hands > 300:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), tuning.prepared(bot, False, options | HERE) as run:
        run.tune(interrupt)
    with pytest.raises(ArenaError, match="holds no code of Thrifty"):
        tune(resume=True)
    with pytest.raises(ArenaError, match="takes the bots and their settings from the database"):
        tune(bot, resume=True, hands=5000)
    result = tune(bot, resume=True)
    assert (result.best, result.play_as) == ({"price": 9}, None)
    assert replace(tune(bot, **options, **HERE), tournament=1) == result == tune(bot, resume=1)


def test_a_bot_that_is_edited_stops_the_run_until_it_is_put_back():
    options = {"param": "stand=14/15", "hands": 400, **ALONE}
    bot = write("dice.py", DICE)

    def edit(hands, _):
        if hands == 52:  # after the last match of the second round
            write(bot, DICE + "# edited")

    run = tuning.prepared(bot, False, options)
    with pytest.raises(ArenaError, match="dice has changed since tuning run 1"), run as begun:
        begun.tune(edit)
    write(bot, DICE)
    assert tune(resume=True).hands == 400


@pytest.mark.slow
def test_a_pypokerengine_player_is_tuned_at_three_seats_against_two_opponents(cli):
    source = """
        from pypokerengine.players import BasePokerPlayer

        class Old(BasePokerPlayer):
            def __init__(self, folds=True):
                self.folds = folds

            def declare_action(self, valid_actions, hole_card, round_state):
                return ("fold", 0) if self.folds else ("call", valid_actions[1]["amount"])

            def receive_round_result_message(self, winners, hand_info, round_state):
                self.last = winners
        """
    flags = "--param folds=true/false --against caller --against bluffer --game limit --seats 3"
    flags += " --hands 1800 --seed 1 --isolation none --json"
    bot = write("old.py", source)
    assert "shorten --match-deals" in cli("tune", bot, *flags.split(), status=2).stderr
    result = json.loads(cli("tune", bot, *flags.split(), "--match-deals=10").stdout)
    assert (result["play_as"], result["faults"]) == ("old.py,folds=false", {})
    assert result["against"] == ["caller", "bluffer"]
    assert sql("SELECT DISTINCT hand_count FROM matches") == [(10,)]


def test_with_no_opponent_it_plays_the_untuned_bot():
    result = tune(Thrifty, param="price=0/1", game="kuhn", hands=600, **HERE)
    query = (
        "SELECT count(DISTINCT bot), sum(CASE bot WHEN 'Thrifty' THEN 1 ELSE 0 END) FROM results"
    )
    assert set(sql(f"{query} GROUP BY hand_id")) == {(2, 1)}
    assert result.lead_bb_per_100 == pytest.approx(0, abs=5)  # since nobody ever bets
    assert "too close to call" in str(result)


@pytest.mark.slow
def test_a_setting_that_crashes_cannot_win_and_the_report_draws_the_rest(cli):
    search = ["--param", 'style=broken/plain/"</script><b>"', "--param", "stand=12:20"]
    flags = ["--hands=1500", "--seed=secret", "--isolation=none", *ONE_SEAT]
    printed = cli("tune", write("dice.py", DICE), *search, *flags).stdout
    assert "Forfeited a match: dice#" in printed
    line = shlex.split(printed.splitlines()[-1])[-1]
    assert not run_tournament([line], hands=20, **ALONE).standings[0].faults

    report = sections(tournament=1)
    stand, style, search = figures(report["tuning"])
    assert stand["data"][1]["x"] == list(range(12, 21))
    assert stand["data"][1]["y"][dict(parse_bot(line).options)["stand"] - 12] == 0
    assert "&lt;/script&gt;&lt;b&gt;" in style["layout"]["xaxis"]["ticktext"][-1]
    assert {x for trace in search["data"] for x in trace["x"]} == set(range(1, 13))
    assert not any("broken" in trace["name"] for trace in search["data"])
    assert printed.splitlines()[2] in words(report["tuning"])
    assert "AssertionError" in report["faults"]
    assert not any(text in report["header"] for text in ("secret", str(Path.cwd()), "</script><b>"))


def test_if_every_setting_crashes_it_stops_after_one_round():
    bot = write("dice.py", DICE.replace('style != "broken"', 'style == "plain"'))
    with pytest.raises(ArenaError, match="No setting played without a forfeit, by dice#1, dice#2"):
        tune(bot, param="style=a/b", hands=1000, **ALONE)
    assert stored_matches() == 2


@pytest.mark.parametrize(
    ("bot", "options", "message"),
    [
        ("equity", {"param": "valeu=0:1"}, "no option 'valeu'. Did you mean 'value'"),
        ("equity", {"param": "value=0.1/high"}, "value must be a number, not 'high'"),
        ("equity", {"param": "value=0.5:0.5"}, "range of value is empty"),
        ("equity", {"param": {"value": (3, 1)}}, "range of value is empty"),
        ("equity", {"param": {"value": range(0)}}, "range of value is empty"),
        ("equity", {"param": {"value": (0, float("nan"))}}, "must be two numbers"),
        ("equity", {"param": "value=1:1.0000000000000002"}, "too narrow"),
        ("equity", {"param": "value=0:1:2"}, "must be two numbers"),
        ("equity", {"param": "value=0:"}, "must be two numbers"),
        ("equity", {"param": "value=1"}, "from 2 to 20 choices"),
        ("equity", {"param": "value=1//2"}, "none can be empty"),
        ("equity", {"param": "value=1/1.0"}, "must all differ"),
        ("equity", {"param": {"value": [None, 1]}}, "A choice is a number"),
        ("equity", {"param": {"value": 1}}, "Give value a range"),
        ("equity", {"param": "value"}, "has no values"),
        ("equity", {"param": "=0:1"}, "cannot be the name"),
        ("equity", {"param": ["size=1:3", "size=1/2"]}, "tuned twice"),
        ("equity", {"param": [f"a{n}=0:1" for n in range(13)]}, "At most 12"),
        ("equity", {}, "Say what to tune"),
        ("equity", {"params": "value=0:1"}, "Did you mean 'param'"),
        ("random", {"param": "x=0:1"}, "It takes none"),
        (Thrifty(), {"param": "price=0:9", "game": "kuhn"}, "not an instance"),
        (Thrifty, {"param": "price=0:9", "game": "kuhn", "hands": 99}, "at least 1,300"),
        (THRESHOLD, {"param": "stand=12:20"}, "does not play holdem"),
        (THRESHOLD, {"param": "stand=12:20", **ALONE, "against": "flat17"}, "plays alone"),
        ("dice.py,style=broken", {"param": "stand=12:20", **ALONE}, "cannot play with the options"),
        ("acpc:true", {"param": "x=0:1"}, "takes no options"),
        (None, {}, "Name the bot"),
    ],
)
def test_bad_input_stores_nothing(bot, options, message):
    write("dice.py", DICE)
    with pytest.raises(ArenaError, match=message):
        tune(bot, **HERE | options)
    assert not Path("arena.db").exists()


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("x=1:3", "1 to 3, whole numbers"),
        ("x=1.0:3", "1 to 3"),
        ("x=0:1", "0 to 1"),
        ("x = -1 : 1e3", "-1 to 1000"),
        ('x=a/"b/c:d"/2', "a or b/c:d or 2"),
        ({"x": range(2)}, "0 or 1"),
        ({"x": range(0, 30, 10)}, "0 or 10 or 20"),
        ({"x": (np.int64(2), np.int64(5))}, "2 to 5, whole numbers"),
        ({"x": list(np.array([0.5, 2]))}, "0.5 or 2.0"),
    ],
)
def test_values_are_read_as_they_were_meant(given, meant):
    assert [each.in_words for each in parameters("param", given)] == [meant]


@pytest.mark.parametrize("value", [1e-7, -3, False, "a,b", "12", "true", 'say "a,b"', " a"])
def test_the_line_to_paste_reads_back_as_the_same_options(value):
    line = written_with('mine=a.py,x=5,keep="1,2"', {"x": value})
    assert parse_bot(line) == ("mine", "a.py", (("keep", "1,2"), ("x", value)))
