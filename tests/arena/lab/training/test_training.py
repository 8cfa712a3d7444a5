import json
import os
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from arena import ArenaError, Weights, run_tournament, train
from arena.weights import pack_weights
from tests.support.bots import write
from tests.support.commands import hands_of, sql, start, stored_matches, wait_until

LEARNER = """
import os, random, time
import numpy as np
from arena import *

class Counter(Bot):
    def __init__(self):
        self.won = 0
    def act(self, view):
        {act}
    def end_hand(self, outcome):
        self.won += outcome.won[outcome.position]

class Coach(Trainer):
    hands, against = 60, ["random"]
    def __init__(self, boost=1):
        self.boost, self.memory = boost, np.zeros(2)
    def train(self, gym, hands):
        if gym.played and "STALL" in os.environ:
            gym.play(Counter(), hands // 2)
            time.sleep(60)
        {train}
        print("chatter")
        self.memory = self.memory + [won, self.boost * (gym.rng.random() + np.random.rand())]
        gym.log("loss", {{"a": gym.played, "b": float("nan")}})
        gym.heat_map("table", [self.memory], ["only"], ["won", "noise"])
    def weights(self):
        return {{"memory": self.memory}}

class Pupil(Bot):
    trainer = Coach
    def __init__(self, weights="pupil.npz"):
        self.memory = load_weights(weights, self).arrays["memory"]
    def act(self, view):
        return CALL

"""
OLD_WEIGHTS = pack_weights(Weights({"memory": np.ones(2)}, "Pupil", "holdem", {}, ""))
SMALL = {"every": 20, "test_hands": 10, "seed": 1, "workers": 1}


def learner(
    act="return CALL if random.random() + self.rng.random() > 0.3 else FOLD",
    train="gym.play(bot := Counter(), hands); won = bot.won",
):
    return f"pupil={write('learner.py', LEARNER.format(act=act, train=train))}:Pupil"


def points(chart, db="arena.db"):
    query = "SELECT hands, line, value, margin FROM curve_points WHERE chart = ? ORDER BY id"
    return sql(query, chart, db=db)


def test_a_frozen_copy_can_play_bots_that_the_learner_never_met():
    terms = SMALL | {"against": ["caller", "self"], "isolation": "none"}
    trained = train(learner(), test_against=["bluffer", "random"], out="tested.npz", **terms)
    assert list(trained.tests) == ["bluffer", "random"]
    query = """SELECT DISTINCT other.bot FROM results JOIN results AS other USING (hand_id)
        WHERE results.bot = ? AND other.bot != results.bot ORDER BY 1"""
    assert sql(query, "pupil") == [("caller",), ("pupil (self)",)]
    assert sql(query, "pupil (frozen)") == [("bluffer",), ("random",)]
    train(learner(), out="plain.npz", **terms)
    train(resume=trained.tournament, out="again.npz", workers=1)
    memories = [np.load(f"{name}.npz")["memory"].tolist() for name in ("tested", "plain", "again")]
    assert memories == memories[:1] * 3
    with pytest.raises(ArenaError, match="breaks even against self"):
        train(learner(), test_against="self")


@pytest.mark.slow
def test_a_run_stores_its_hands_curves_and_weights(cli):
    flags = ["--against=caller", "--against=bluffer", "--every=30", "--test-hands=10"]
    printed = cli("train", learner(), *flags, "--workers=1", "--json")
    result = json.loads(printed.stdout)
    hands = dict(sql("SELECT bot, count(*) FROM results GROUP BY bot"))
    assert hands == {"pupil": 60, "pupil (frozen)": 40, "caller": 50, "bluffer": 50}
    assert not sql(
        "SELECT deal FROM results WHERE bot = 'pupil'"
        " INTERSECT SELECT deal FROM results WHERE bot = 'pupil (frozen)'"
    )
    ((chips,),) = sql("SELECT sum(won) FROM results WHERE bot = 'pupil'")
    assert np.load("pupil.npz")["memory"][0] == chips
    assert points("winnings")[-1] == (60, "", pytest.approx(chips / 10), None)
    frozen = points("frozen")
    assert [row[:2] for row in frozen] == [(n, x) for n in (30, 60) for x in ("caller", "bluffer")]
    assert result["tests"]["bluffer"]["bb_per_100"] == frozen[-1][2]
    assert points("loss")[-2:] == [(60, "a", 60, None), (60, "b", None, None)]
    assert json.loads(sql("SELECT data FROM figures")[0][0])["cells"][0][0] == chips
    assert "chatter" in printed.stderr

    first = Path("pupil.npz").read_bytes()
    Path("pupil.npz").unlink()
    cli(*shlex.split(result["command"])[1:], "--test-hands=0", "--no-keep-hands", "--db=again.db")
    assert Path("pupil.npz").read_bytes() == first
    assert sql("SELECT count(*) FROM hands", db="again.db") == [(0,)]
    assert run_tournament([learner(), "caller"], hands=2, workers=1).standings[0].faults == 0


@pytest.mark.slow
def test_the_frozen_figure_is_that_of_its_stored_hands():
    """Two callers play every deal alike from both sides."""
    tests = train(learner(), against="caller", **SMALL).tests
    assert tests["caller"].bb_per_100 == pytest.approx(0, abs=1e-6)
    options = {"hands": 1, "test_hands": 1000, "seed": 1, "workers": 1, "out": "pupil.npz"}
    tests = train(learner(), against="equity", **options).tests
    query = "SELECT 100 * avg(won_bb) FROM results WHERE event_id = 2 AND bot = 'pupil (frozen)'"
    low, high = tests["equity"].ci95
    assert low < high < -200
    assert sql(query)[0][0] == pytest.approx(tests["equity"].bb_per_100, rel=0.25)


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_weights_and_curves_of_an_unbroken_one():
    bot = learner(train="bot = Counter(); [gym.play(bot, 10) for _ in 'ab']; won = bot.won")
    train(bot, out="whole.npz", db="whole.db", **SMALL)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]
    with start("train", bot, *flags, env=os.environ | {"STALL": "1"}) as run:
        wait_until(lambda: stored_matches() == 5)
        run.kill()
    assert not Path("pupil.npz").exists()
    assert train(resume=True, workers=1).hands == 60
    assert Path("pupil.npz").read_bytes() == Path("whole.npz").read_bytes()
    assert hands_of() == hands_of("whole.db")
    assert all(points(x) == points(x, "whole.db") for x in ("winnings", "frozen", "loss"))
    with pytest.raises(ArenaError, match="no unfinished training run"):
        train(resume=True)


@pytest.mark.slow
def test_copies_on_several_cores_learn_what_one_core_does():
    bot = learner(train="won = sum(each.won for each in gym.play_copies(Counter(), hands))")
    options = {"hands": 600, "every": 600, "test_hands": 0, "seed": 1, "seats": 3}
    for workers in (1, 2):
        train(bot, against=["self", "random"], workers=workers, out=f"{workers}.npz", **options)
    assert Path("1.npz").read_bytes() == Path("2.npz").read_bytes()
    query = "SELECT bot, sum(won) FROM results WHERE event_id = 2 GROUP BY bot"
    totals = dict(sql(query))
    assert totals.keys() == {"pupil", "pupil (self)", "random"}
    assert np.load("2.npz")["memory"][0] == totals["pupil"]


@pytest.mark.slow
def test_twins_sit_for_self_and_the_usual_opponents_test_it():
    bot = learner(train="gym.play(Counter(), hands, twins=[twin := Counter()]); won = twin.won")
    assert train(bot, against="self", **SMALL).tests.keys() == {"random"}
    query = "SELECT sum(won) FROM results WHERE bot = 'pupil (self)'"
    assert np.load("pupil.npz")["memory"][0] == sql(query)[0][0] != 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ({"act": "return 1 / 0"}, r"pupil had a fault \(crash\):\n(?s:.*)ZeroDivisionError"),
        ({"train": "{}['oops']"}, r"pupil failed:\n(?s:.*)learner.py(?s:.*)KeyError"),
        ({"train": "gym.log('frozen', 1)"}, "the arena's own"),
        ({"train": "gym.heat_map('q', [[1, 2]], ['a'], ['b'])"}, "a cell for each"),
        ({"train": "gym.play(Counter(), 1, seats=12)"}, "not 12"),
    ],
)
def test_a_learners_mistake_stops_the_run_and_spares_the_old_weights(code, message):
    Path("pupil.npz").write_bytes(OLD_WEIGHTS)
    with pytest.raises(ArenaError, match=message):
        train(learner(**code), out="pupil.npz", **SMALL)
    assert Path("pupil.npz").read_bytes() == OLD_WEIGHTS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "pupil.npz exists"),
        (["--out=learner.py"], "holds no weights"),
        (["--out=pupil.npz", "--against=qlambda,weights=pupil.npz"], "qlambda plays from"),
    ],
)
def test_no_file_is_replaced_but_weights_that_are_named(cli, arguments, message):
    bot = learner()
    Path("pupil.npz").write_bytes(OLD_WEIGHTS)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in cli("train", bot, *arguments, status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


@pytest.mark.slow
def test_a_finished_run_writes_its_weights_again_where_it_is_told():
    Path("pupil.npz").write_bytes(OLD_WEIGHTS)
    bot = learner().replace("pupil=", "other=")
    train(bot, **SMALL)
    with pytest.raises(ArenaError, match="Run 1 has finished"):
        train(resume=1)
    train(resume=1, out="again.npz", workers=1)
    assert Path("again.npz").read_bytes() == Path("other.npz").read_bytes()


@pytest.mark.slow
def test_an_opponents_faults_are_told_and_the_last_hint_can_be_pasted(cli):
    write("broken.py", "from arena import Bot\nclass Broken(Bot):\n    def act(self, view): 1 / 0")
    flags = ["--against=broken.py", "--isolation=none", "--test-hands=0", "--hands=4"]
    printed = cli("train", learner(), *flags, "--out=a, b.npz", "--workers=1").stdout
    ((faults,),) = sql("SELECT count(*) FROM faults")
    assert faults > 1
    assert f"broken had {faults} faults" in printed
    (bot,) = shlex.split(re.search("Play it as (.*)", printed)[1])
    assert run_tournament([bot, "caller"], hands=2, workers=1).standings[0].faults == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name the bot"),
        (["equity"], "equity cannot learn"),
        (["{},bost=2"], "Did you mean 'boost'"),
        (["{}", "--against=randon"], "Did you mean 'random'"),
        (["{}", "--hands=0"], "hands must be from 1"),
        (["{}", "--out=nowhere/w.npz"], "there is no folder"),
        (["{}", "--out=arena.db"], "is a database"),
        (["{}", "--out=."], "is a folder"),
        (["{}", "--out=new/"], "the name of a file"),
        (["{},weights=old.npz"], "Training starts afresh"),
        (["sarsa", "--seats=1", "--against=flat17"], "there is no opponent"),
        (["{}", "--resume"], "from the stored run"),
    ],
)
def test_bad_input_is_refused_before_anything_is_stored(cli, arguments, message):
    assert message in cli("train", *(x.format(learner()) for x in arguments), status=2).stderr
    assert not Path("arena.db").exists()


@pytest.mark.slow
def test_wrong_weights_stop_a_tournament_before_it_deals():
    bot = learner()
    train(bot, hands=1, test_hands=0, db="training.db")
    good = Path("pupil.npz").read_bytes()
    Path("cut.npz").write_bytes(good[:-40])
    Path("empty.npz").touch()
    np.savez("foreign.npz", memory=np.zeros(2))
    np.savez("pickled.npz", memory=np.array([{}]))
    write("other.py", Path("learner.py").read_text().replace("Pupil", "Other"))
    for entry, message in [
        (f"{bot},weights=gone.npz", "Cannot read the weights /.*/gone.npz"),
        *((f"{bot},weights={x}.npz", "is damaged") for x in ("cut", "empty", "foreign", "pickled")),
        ("other.py:Other", "holds weights for Pupil, not Other"),
    ]:
        with pytest.raises(ArenaError, match=message):
            run_tournament([entry, "caller"], isolation="none")
    assert not Path("arena.db").exists()
