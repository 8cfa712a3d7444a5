import csv
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from arena import ArenaError, check_class, grade
from arena.engine.seats.seat import HostError
from arena.lab.grading import entries
from arena.tournaments.marking import Marking
from benchmarks.players import tunable
from benchmarks.tuning import queen_value, threshold_value
from tests.support import classes
from tests.support.classes import bot, saved, zipped
from tests.support.commands import hands_of, sql, stored_matches
from tests.support.figures import as_rounded
from tests.support.programs import needs_bubblewrap, needs_chromium

FOLDS = "return FOLD if view.to_call else CALL"
QUICKLY = {"game": "kuhn", "seed": "secret", "isolation": "none", "hands": 800}
PLAYERS = Path(tunable.__file__)


def rows_of(file="marks.csv"):
    with Path(file).open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def bare(marks):
    return [replace(mark, tournament=None) for mark in marks]


@pytest.mark.slow
@needs_bubblewrap
def test_a_download_gets_marks_and_pages_from_the_sandbox(cli):
    secret = Path("answers.txt").absolute()
    secret.write_text("42")
    files = {
        "=1+1 Zoë.zip": zipped({"My Bot/bot.py": bot(top="import numpy")}),
        "bluffer.py": bot(FOLDS),
        "crashes/bot.py": bot("raise ValueError('<b>no</b>')"),
        "damaged.zip": b"?",
        "prying/bot.py": bot(top=f"open({str(secret)!r})"),
    }
    flags = "--against bluffer --pass -2000 --against caller --pass 1000 --hands 400 --workers 1"
    printed = cli("grade", saved("class.zip", files), *flags.split(), "--seed=hidden", "--json")
    result, rows = json.loads(printed.stdout), rows_of()
    assert (result["sandboxed"], "SANDBOX" in printed.stderr) == (True, False)
    assert [(x["bot"], x["against"], x["verdict"]) for x in rows[:4]] == [
        ("'=1+1 Zoë", "bluffer", "pass"),
        ("'=1+1 Zoë", "caller", "fail"),
        ("bluffer", "bluffer", "pass"),
        ("bluffer", "caller", "fail"),
    ]
    assert [x["verdict"] for x in rows[4:]] == ["fail"] * 6
    reasons = {row["bot"]: row["reason"] for row in rows}
    assert reasons["crashes"] == "It forfeited a match (crash). ValueError: <b>no</b>."
    assert "not a zip file" in reasons["damaged"]
    assert "FileNotFoundError" in reasons["prying"]
    for row, mark in zip(rows[:4], result["marks"], strict=False):
        figures = [float(row[name]) for name in ("bb_per_100", "ci95_low", "ci95_high")]
        assert figures == pytest.approx([mark["bb_per_100"], *mark["ci95"]], abs=0.005)
    pages = {row["bot"]: Path(row["feedback"]).read_text("utf-8") for row in rows}
    assert "ValueError: &lt;b&gt;no" in pages["crashes"]
    assert "Leaks" in pages["bluffer"]
    assert not any(word in pages["bluffer"].partition("</style>")[2] for word in ("hidden", "Zoë"))


@pytest.mark.slow
@needs_bubblewrap
def test_a_program_is_built_and_graded_and_a_failed_build_is_explained():
    calls = Path(classes.__file__).with_name("acpc_player.py").read_text("utf-8")
    run = f"{sys.executable} built.py c {{host}} {{port}}"
    files = {
        "a_1_100_bot-1.toml": f'build = "cp source.txt built.py"\nrun = "{run}"',
        "a_1_101_source.txt": calls,
        "b_2_102_bot.toml": 'build = "echo no semicolon; exit 1"\nrun = "./bot"',
    }
    a, b = grade(saved("class.zip", files), against="caller", hands=20, workers=1, seed=1).marks
    assert (a.hands, a.faults, a.real_bb_per_100) == (20, 0, 0)
    assert b.reason == "It cannot play: its build failed: ended with status 1."
    assert "no semicolon" in Path(b.feedback).read_text("utf-8")


@pytest.mark.slow
def test_without_a_sandbox_it_says_so_before_and_after(cli, monkeypatch):
    def refuse():
        raise HostError("It needs bubblewrap.")

    monkeypatch.setattr(entries, "check_sandbox", refuse)
    saved("class", {"a.py": bot(), "b.py": bot(top="1 / 0")})
    flags = "--against caller --game kuhn --hands 20 --workers 1"
    printed = cli("grade", "class", *flags.split())
    first, *_, last = printed.stderr.splitlines()
    assert "WITHOUT A SANDBOX" in first
    assert first.endswith("It needs bubblewrap.")
    assert "WITHOUT A SANDBOX" in last
    assert "Against caller: 0 pass, 1 fail, 1 unsure." in printed.stdout
    assert "arena-entry" not in Path("feedback/b.html").read_text("utf-8")


@pytest.mark.slow
def test_a_mark_depends_on_no_classmate_and_only_new_work_is_played():
    dice = bot(f"{FOLDS} if self.rng.random() < 0.5 else CALL", "import random")
    saved("class", {"a/bot.py": dice})
    (alone,) = grade("class", against="random", **QUICKLY).marks
    matches = stored_matches()
    saved("class", {"0/bot.py": bot(FOLDS), "b/bot.py": dice, "random.py": "1 / 0"})
    _, a, b, _ = grade("class", against="random", **QUICKLY).marks
    assert a == alone
    assert replace(b, bot="a", tournament=1, feedback=a.feedback) == alone
    assert sql("SELECT count(*) FROM matches WHERE event_id = 1") == [(matches,)]
    afresh = grade("class", against="random", db="other.db", **QUICKLY).marks
    assert bare(afresh[1:3]) == bare([a, b])
    saved("class", {"b/bot.py": bot()})
    changed = grade("class", against="random", **QUICKLY).marks
    assert [mark.tournament for mark in changed] == [2, 1, 4, None]
    other_mark = grade("class", against="random", pass_mark=1, **QUICKLY).marks
    assert [mark.tournament for mark in other_mark] == [5, 6, 7, None]


@pytest.mark.slow
def test_an_interrupted_class_goes_on_to_the_same_marks_and_hands(monkeypatch):
    saved("class", {"a.py": bot(), "b.py": bot(FOLDS)})
    options = QUICKLY | {"against": ["random", "caller"], "pass_mark": [0, 5]}
    whole, store = grade("class", db="whole.db", **options), Marking.store

    def store_a_few(self, match):
        if stored_matches() == 11:
            raise KeyboardInterrupt
        return store(self, match)

    monkeypatch.setattr(Marking, "store", store_a_few)
    with pytest.raises(KeyboardInterrupt) as interruption:
        grade("class", **options)
    monkeypatch.setattr(Marking, "store", store)
    assert interruption.value.__notes__[0].endswith("--seed secret")
    assert grade("class", **options) == whole
    assert hands_of() == hands_of("whole.db")
    assert sql("SELECT count(finished_at), count(*) FROM events") == [(2, 2)]


@pytest.mark.slow
def test_marks_agree_with_exact_values_in_kuhn_and_blackjack():
    def marks_of(player, **options):
        code = f"import {tunable.__name__} as t\nclass Mine(t.{player}): pass\n"
        return grade(saved(player, {"a/bot.py": code}), **QUICKLY | options).marks

    rivals = [f"{label}={PLAYERS}:Stealer" for label in "xy"]
    value = queen_value()
    low, high = marks_of("Queen", against=rivals, pass_mark=[value - 15, value + 15], hands=9000)
    assert (low.verdict, high.verdict) == ("pass", "fail")
    assert low.ci95[0] < value < low.ci95[1]
    lead = threshold_value(17) - threshold_value(20)
    rival = f"{PLAYERS}:Threshold,stand=20"
    (mark,) = marks_of("Threshold", against=rival, game="blackjack", hands=9000)
    assert (mark.verdict, mark.ci95[0] < lead < mark.ci95[1]) == ("pass", True)


@pytest.mark.slow
def test_at_more_seats_copies_of_the_baseline_fill_the_table():
    saved("class", {"a.py": bot(FOLDS)})
    options = QUICKLY | {"game": "holdem", "seats": 4, "hands": 198}
    (mark,) = grade("class", against="caller", **options).marks
    ((hands, rate),) = sql("SELECT count(*), 100 * avg(won_bb) FROM results WHERE bot = 'a'")
    assert (mark.hands, mark.real_bb_per_100) == (hands, as_rounded(rate))
    assert hands == 200


@pytest.mark.slow
@needs_chromium
def test_a_judge_adds_its_leaks_to_a_page_that_fits_a_phone(browser):
    saved("class", {"a.py": bot(FOLDS)})
    (mark,) = grade("class", against="random", judge="cfr", **QUICKLY).marks
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.goto(Path(mark.feedback).absolute().as_uri())
    assert "It folds" in page.inner_text("#leaks")
    assert "arena hands" not in page.inner_text("body")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.close()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"against": None}, "Name the baselines"),
        ({"pass_mark": [1, 2]}, "2 pass marks for 1 baseline"),
        ({"pass_mark": float("nan")}, "A pass mark is a number"),
        ({"against": "flat17"}, "does not play kuhn"),
        ({"game": "blackjack", "seats": 1}, "2 seats or more"),
        ({"game": "blackjack", "against": "flat17", "judge": "cfr"}, "Only poker"),
        ({"out": "gone/marks.csv"}, "no folder gone"),
        ({"out": "marks.xlsx"}, "such as marks.csv"),
        ({"out": "class"}, "has the entries"),
        ({"feedback": "class/a.py"}, "name of a folder"),
    ],
)
def test_a_teachers_mistake_is_refused_before_anything_is_stored(options, message):
    with pytest.raises(ArenaError, match=message):
        grade(saved("class", {"a.py": bot()}), **QUICKLY | {"against": "caller"} | options)
    assert not stored_matches()


@pytest.mark.slow
def test_our_own_files_and_the_baseline_in_the_folder_are_no_entries(caplog):
    saved(".", {"a.py": bot(), "baseline.py": bot(FOLDS)})
    for _ in range(2):
        assert [x.bot for x in grade(".", against="baseline.py", **QUICKLY).marks] == ["a"]
    assert "left out" not in caplog.text


@pytest.mark.slow
def test_check_takes_a_class(cli):
    files = {"a_1_100_bot.py": bot(), "b_2_101_bot.py": bot("1 / 0"), "c_3_102_bot.zip": b"?"}
    flags = ("--game=kuhn", "--isolation=none")
    printed = cli("check", saved("class.zip", files), *flags, status=1).stdout
    assert "ZeroDivisionError" in printed
    assert "1 of 3 pass." in printed
    reports = json.loads(cli("check", saved("class", files), *flags, "--json", status=1).stdout)
    assert [(x["bot"], len(x["problems"])) for x in reports] == [("a_1", 0), ("b_2", 1), ("c_3", 1)]
    (report,) = check_class(saved("one", {"a.py": bot()}), game="kuhn", isolation="none")
    assert (report.problems, report.hands > 0) == ([], True)
