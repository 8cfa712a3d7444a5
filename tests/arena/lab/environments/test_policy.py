import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import arena.env
from arena import ArenaError, IllegalActionError, run_tournament
from arena.env import PolicyBot
from tests.support.bots import native
from tests.support.commands import hands_of, sql
from tests.support.environments import by_hash
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving


def trained(game="holdem", **options):
    env = arena.env.aec(game=game, encoder=lambda view: [view.pot, len(view.history)], **options)
    return PolicyBot(by_hash, env)


def test_chances_are_drawn_among_the_legal_actions_with_the_bots_own_generator():
    bot = PolicyBot(lambda batch: np.tile([5, 1, 3], (len(batch["observation"]), 1)), game="kuhn")
    views = [arena.new_hand(game="kuhn").view()] * 2000
    bot.rng.seed(1)
    actions = bot.act_many(views)
    bot.rng.seed(1)
    assert bot.act_many(views) == actions
    assert Counter(x.kind for x in actions) == pytest.approx({"call": 500, "raise": 1500}, abs=60)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([0], "is not legal now"),
        ([1, 1], "the shape"),
        ([[0, -1, 2]], "softmax"),
        ([1.0], "whole"),
        (([1], None), "keep only the actions"),
    ],
)
def test_a_bad_answer_is_explained(answer, message):
    with pytest.raises(IllegalActionError, match=message):
        PolicyBot(lambda batch: answer, game="kuhn").act(arena.new_hand(game="kuhn").view())


def test_a_masked_action_is_replaced_as_it_was_in_training():
    bot = PolicyBot(lambda batch: [0], arena.env.single(game="kuhn"))
    assert bot.act(arena.new_hand(game="kuhn").view()) == arena.CALL


def test_what_is_no_policy_or_no_environment_is_refused():
    with pytest.raises(ArenaError, match="not a dict"):
        PolicyBot({}, arena.env.aec())
    with pytest.raises(ArenaError, match="env must be what"):
        PolicyBot(by_hash, "holdem")


def test_a_policy_plays_at_a_table_of_any_size():
    assert not arena.check_bot(PolicyBot(by_hash, seats=3), isolation="none").problems


@pytest.mark.slow
def test_a_saved_bot_plays_as_the_object_did():
    bot, terms = trained(bets=[0.3, 2]), {"hands": 40, "seed": 1, "isolation": "none"}
    run_tournament([{"agent": bot}, "caller"], db="object.db", **terms)
    run_tournament([bot.save("agent"), "caller"], db="saved.db", **terms)
    assert hands_of("saved.db") == hands_of("object.db")
    assert not sql("SELECT * FROM faults", db="saved.db")


@pytest.mark.slow
def test_saving_replaces_only_a_saved_policy_and_another_python_is_named(caplog):
    native("mine/bot.py")
    with pytest.raises(ArenaError, match="holds another bot"):
        trained().save("mine")
    trained().save("agent")
    code = trained().save("agent") / "bot.py"
    code.write_text(code.read_text().replace("python='3.", "python='2."))
    run_tournament(["agent", "caller"], hands=2, isolation="none")
    assert "saved by Python 2." in sql("SELECT detail FROM faults")[0][0]


@pytest.mark.slow
@needs_bubblewrap
def test_a_saved_bot_is_reviewed_and_uploaded():
    folder = trained("leduc").save("agent")
    assert arena.review(folder, game="leduc", hands=100, seed=1, workers=1).leaks
    archive = Path(shutil.make_archive("agent", "zip", trained().save(folder)))
    with serving() as server:
        submission = server.submit(server.team("Learners"), archive.read_bytes(), archive.name)
    assert submission["state"] == "accepted", submission


@pytest.mark.slow
def test_only_the_environments_need_the_extra_and_nothing_else_imports_it():
    code = """if True:
        import sys, arena, arena.cli
        assert not {"arena.env", "gymnasium", "pettingzoo", "numpy"} & {*sys.modules}
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        import arena.env
        print(arena.env.PolicyBot(lambda batch: [1]).act(arena.new_hand().view()))
        for make in (arena.env.aec, arena.env.single, lambda: arena.env.vector(2)):
            try:
                make()
            except arena.ArenaError as error:
                print(error)
    """
    action, *errors = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert action == "CALL"
    assert [error.endswith('pip install ".[rl]"') for error in errors] == [True] * 3
