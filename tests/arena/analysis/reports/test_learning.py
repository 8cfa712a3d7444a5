import re
from itertools import accumulate
from pathlib import Path

import pytest

import arena
from arena.analysis.reports.runs import RunSummary, by_setting, numbers_of
from tests.arena.analysis.reports.learner import train
from tests.arena.analysis.reports.reading import figures, sections, words
from tests.support.bots import native
from tests.support.commands import sql


def heading(**options):
    return words(re.search("<header>.*</header>", sections(**options)["header"], re.S)[0])


def test_the_curves_are_those_of_the_stored_hands_and_of_the_log():
    trained = train()
    section = sections()["game-1"]
    winnings, *frozen, loss, several, table = (each["data"] for each in figures(section))
    won = sql("SELECT won_bb FROM results WHERE bot = 'Logger' ORDER BY hand_id")
    assert winnings[0]["x"] == list(range(21))
    assert winnings[0]["y"] == pytest.approx([0, *accumulate(sum(won, ()))], abs=0.5)
    for (band, line), (opponent, test) in zip(frozen, trained.tests.items(), strict=True):
        assert (line["x"], band["x"]) == ([10, 20], [10, 20, 20, 10])
        assert [line["y"][1], band["y"][2], band["y"][1]] == pytest.approx(
            [test.bb_per_100, *test.ci95], abs=0.5
        )
        assert f"{opponent} {test.bb_per_100:+z,.1f}" in words(section)
    assert loss[0]["y"] == [0.0001, 0.00005]
    assert [line["y"] for line in several] == [[10, 20], [None, None]]
    assert table[0]["z"] == [[-1, None], [0.25, 20]]


def test_no_seed_command_or_folder_is_published(tmp_path):
    rival = native(tmp_path / "private" / "rival.py", init="pass")
    Path(rival).write_text(Path(rival).read_text().replace("(self):", "(self, book):"))
    against = [f"{rival},book=/private/{name}" for name in "ab"]
    train(f",notes={tmp_path}/private/notes.txt", against=against, hands=10)
    page = sections()["header"]
    assert "notes=…/notes.txt" in page
    assert "Frozen, against rival,book=…/b" in page
    assert not [x for x in ("5eed", tmp_path.name, "private/", "learner.py", ".npz") if x in page]


def test_runs_are_named_by_what_differs():
    def names(*runs):
        numbered = [
            RunSummary(n, True, *run[:2], "hands", *run[2:], {}, {})
            for n, run in enumerate(runs, 1)
        ]
        return [f"{name} ({numbers_of(alike)})" for name, alike in by_setting(numbered)]

    plain = ("q", "aaaaaaaa", {"k": "k=1"}, {"against": "against x"})
    tuned = ("q", "bbbbbbbb", {"k": "k=1", "alpha": "alpha=0.3"}, plain[3])
    assert names(plain, plain) == ["q (run 1)", "q (run 2)"]
    assert names(plain, tuned, tuned, tuned, plain) == ["q (runs 1, 5)", "q, alpha=0.3 (runs 2–4)"]
    assert names(plain, (*plain[:3], {"against": "against y"}), ("net", *tuned[1:])) == [
        "q, against x (run 1)",
        "q, against y (run 2)",
        "net (run 3)",
    ]
    assert names(plain, ("q", "cccccccc", *plain[2:])) == [
        "q, version aaaaaa (run 1)",
        "q, version cccccc (run 2)",
    ]


@pytest.mark.slow
def test_a_bare_report_shows_what_was_done_last(cli):
    def tournament():
        arena.run_tournament(["random", "caller"], hands=2, workers=1)

    tournament()
    assert "no training run" in cli("report", "--training", status=2).stderr
    train(test_hands=0)
    train(test_hands=0, game="limit")
    assert (
        heading()
        == "Learning curves Training runs 2, 3 No-limit hold&#39;em Fixed-limit hold&#39;em"
    )
    tournament()
    cli("play", "caller")
    assert "Tournament 4" in heading()
    assert "runs 2, 3" in heading(training=True)
    assert heading(tournament=[3, 3]).endswith("Training run 3")
    mixed = cli("report", "--tournament=2", "--tournament=4", status=2)
    assert "Number 4 is not a training run" in mixed.stderr
    assert "arena hands --tournament 5" in cli("report", "--tournament=5", status=2).stderr


def test_an_unfinished_run_says_how_far_it_is():
    train(test_hands=0)
    sql("UPDATE events SET finished_at = NULL")
    sql("DELETE FROM curve_points WHERE hands > 10")
    assert "20 hands (unfinished: 10 so far)" in words(sections()["game-1"])
    sql("DELETE FROM curve_points")
    assert "No stage of training has ended" in sections()["game-1"]
