import random
from pathlib import Path

import numpy as np
import pytest

import arena.env
from arena import ArenaError
from arena.env import LearningCurve, PolicyBot
from tests.support.commands import sql

QUICKLY = {"test_hands": 200, "seed": 1, "isolation": "none"}


def always(number):
    return lambda batch: [number if mask[number] else 1 for mask in batch["action_mask"]]


def test_tests_are_stored_as_a_curve_on_fresh_deals_at_the_environments_table():
    env = arena.env.single(against=["bluffer"], blinds="10/20", stack="20bb")
    curve = LearningCurve("mine", env, against={"folder": lambda view: arena.FOLD}, **QUICKLY)
    states = random.getstate(), np.random.get_state()[1].tolist()
    curve.test(PolicyBot(always(0), env), 0)
    (last,) = curve.test(PolicyBot(always(5), env), np.int64(500)).values()
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states
    # A bot that always folds loses a blind in every hand, except to another that folds first.
    points = sql("SELECT hands, line, value FROM curve_points WHERE chart = 'frozen' ORDER BY id")
    assert [point[:2] for point in points] == [(0, "folder"), (500, "folder")]
    assert [point[2] for point in points] == pytest.approx([0, 75], abs=5)
    assert last.bb_per_100 == points[1][2]
    query = "SELECT count(DISTINCT deal), min(won) FROM results WHERE bot = 'mine (frozen)'"
    assert sql(query) == [(200, -10)]


@pytest.mark.slow
def test_the_report_draws_it_and_the_command_does_not_resume_it(cli):
    curve = LearningCurve("mine", arena.env.single(against="caller"), **QUICKLY)
    assert list(curve.test("bluffer", 100)) == ["caller"]
    page = Path(arena.write_report(tournament=curve.tournament)).read_text("utf-8")
    assert "Frozen, against caller" in page
    assert "Steps of training" in page
    assert "no unfinished" in cli("train", "--resume", status=2).output
    again = cli("train", "--resume", "--tournament=1", "--out=x.npz", status=2)
    assert "trained elsewhere" in again.output


def test_mistakes_are_found_before_any_training():
    for options, message in [
        ({"against": "equty"}, "Did you mean 'equity'"),
        ({"against": "self"}, "breaks even"),
        ({"against": "equity", "game": "kuhn"}, "does not play kuhn"),
        ({"test_hands": 0}, "must be from 1"),
    ]:
        with pytest.raises(ArenaError, match=message):
            LearningCurve("mine", **options)
    assert not Path("arena.db").exists()


def test_a_bot_that_cannot_be_tested_adds_no_point():
    curve = LearningCurve("mine", **QUICKLY)
    curve.test("caller", 10)
    for bot, trained, message in [
        ("caller", 5, "cannot fall from 10 to 5"),
        (PolicyBot(always(1), game="kuhn"), 20, "does not play holdem"),
        (lambda view: 1 / 0, 20, "mine had a fault"),
    ]:
        with pytest.raises(ArenaError, match=message):
            curve.test(bot, trained)
    curve.test("caller", 15)
    assert sql("SELECT hands FROM curve_points ORDER BY id") == [(10,), (15,)]
