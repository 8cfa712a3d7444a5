import os
import sys

import pytest

from arena import check_bot
from arena.plugins.finding import find_bots
from arena.plugins.libraries import choose_keras_backend
from tests.support.bots import native, write
from tests.support.layouts import ENGINE, course_bot, faults_of

EVERY_IMPORT = """
    import importlib, pickle
    import {0}.helper
    from {0} import helper, other
    from {0}.helper import Table
    from arena.odds import equity
    from bots.equity import Equity
    from bots import caller
    assert helper is {0}.helper is importlib.import_module("{0}.helper")
    assert other.WHOSE == "{1}" and caller.Caller and Equity.act
    assert pickle.loads(b"c{0}.helper\\nTable\\n.") is Table
    assert type(pickle.loads(pickle.dumps(Table()))) is Table
"""


def with_a_package(folder, package, main, has_init=True):
    write(f"{folder}/{package}/helper.py", "class Table: pass")
    write(f"{folder}/{package}/other.py", f"WHOSE = {folder!r}")
    if has_init:
        write(f"{folder}/{package}/__init__.py", "from . import helper")
    return native(f"{folder}/{main}", top=EVERY_IMPORT.format(package, folder))


@pytest.mark.slow
@pytest.mark.parametrize("has_init", [True, False])
@pytest.mark.parametrize("package", ["bots", "solvers", "storage", "examples"])
def test_a_bots_own_package_may_have_one_of_our_names(package, has_init):
    inside = with_a_package("a", package, f"{package}/inside.py", has_init)
    beside = with_a_package("b", package, "beside.py", has_init)
    assert faults_of(inside, beside) == {"inside": 0, "beside": 0}
    assert f"{package}.helper" not in sys.modules


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["none", "process", "sandbox"])
def test_its_modules_and_ours_may_have_the_very_same_names(isolation):
    write("a/solvers/equity.py", "OWN = True")
    write("a/storage.py", "OWN = True")
    write("a/bots/caller.py", "OWN = True")
    top = """
        import storage, bots.equity
        from solvers.equity import OWN
        from bots.caller import OWN, Caller
        from arena.odds import equity
        assert storage.OWN and bots.equity.Equity
    """
    bot = native("a/bots/mine.py", "assert equity(view.hole, samples=9) >= 0\nreturn CALL", top)
    assert faults_of(bot, isolation=isolation) == {"mine": 0}


@pytest.mark.parametrize(("package", "start"), [("bots", "bots"), ("agents", "")])
def test_its_package_may_import_the_bot(package, start):
    write(f"a/{package}/__init__.py", f"from {start}.mine import Player")
    write(f"a/{package}/base.py", "SIZE = 1")
    top = f"from {start}.base import SIZE\nfrom {package} import base"
    assert faults_of(native(f"a/{package}/mine.py", top=top)) == {"mine": 0}


def test_two_bots_may_each_put_a_module_of_one_name_on_the_path():
    path, top = sys.path[:], "sys.path.insert(0, os.path.abspath('lib'))\nimport ranges"
    for name in "ab":
        write(f"{name}/lib/ranges.py", f"WHOSE = {name!r}")
        native(
            f"{name}/bot.py", f"import ranges\nassert ranges.WHOSE == {name!r}\nreturn CALL", top
        )
    assert faults_of("a", "b") == {"a": 0, "b": 0}
    assert sys.path == path


@pytest.mark.parametrize("isolation", ["none", pytest.param("sandbox", marks=pytest.mark.slow)])
def test_a_pickle_may_hold_a_class_of_the_bots_main_file(isolation):
    init = """
        for module in (b"mine", b"__main__"):
            assert pickle.loads(b"c%s\\nNode\\n." % module) is Node
    """
    bot = native("mine.py", top="import pickle\nclass Node: pass", init=init)
    assert faults_of(bot, isolation=isolation) == {"mine": 0}


def test_a_file_may_build_on_the_bundled_bot_whose_name_it_has():
    write("a/bots/helper.py", "")
    code = "import bots.helper\nfrom bots.caller import Caller\nclass Mine(Caller): pass"
    assert faults_of("mine=" + write("a/bots/caller.py", code)) == {"mine": 0}


@pytest.mark.parametrize("main", ["course/mine.py", "course/agents/mine.py"])
def test_a_bot_plays_with_a_renamed_copy_of_the_engine(main):
    write("course/poker/players.py", ENGINE)
    write("course/poker/utils/cards.py", "SUITS = 4")
    bot = course_bot(main, "poker", top="from poker.utils.cards import SUITS")
    assert faults_of(bot) == {"mine": 0}
    assert [spec.target for spec in find_bots(["course"])] == ["mine.py"]


def test_the_stock_engine_stands_in_for_an_absent_copy():
    top = (
        "from game.engine.card import Card\nfrom game.game import setup_config\n"
        "setup_config(1, 100, 5).register_player('checks its class', BasePokerPlayer())"
    )
    assert faults_of(course_bot("a/mine.py", top=top)) == {"mine": 0}
    assert "game" not in sys.modules
    bot = course_bot("b/mine.py", top="import game.extras")
    (problem,) = check_bot(bot, isolation="none").problems
    assert "game.extras is no part of PyPokerEngine" in problem.detail


@pytest.mark.parametrize(("module", "package"), [("cv2", "opencv-python"), ("shark", "shark")])
def test_a_missing_package_is_one_line(module, package, caplog, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    write("helper.py", f"\nimport {module}")
    line = (
        f"ModuleNotFoundError: No module named '{module}' (helper.py, line 2). "
        f"If it is a package, install it with: pip install {package}"
    )
    (problem,) = check_bot(native("mine.py", top="import helper"), isolation="none").problems
    assert problem.detail == line
    faults_of("mine.py")
    assert f"mine cannot play, and forfeits: {line}" in caplog.messages


@pytest.mark.parametrize(
    ("variable", "in_file", "backend"),
    [("", None, "jax"), ("", "absent", "jax"), ("", "numpy", ""), ("torch", None, "torch")],
)
def test_keras_gets_our_backend_unless_the_user_chose_one(variable, in_file, backend, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", variable)
    monkeypatch.setenv("KERAS_HOME", "keras")
    if in_file:
        write("keras/keras.json", f'{{"backend": "{in_file}"}}')
    choose_keras_backend()
    assert os.environ["KERAS_BACKEND"] == backend


def test_a_bot_that_can_do_without_tensorflow_is_left_to():
    top = "try:\n    import tensorflow.keras\nexcept ImportError:\n    pass\nelse:\n    1 / 0"
    assert faults_of(native("mine.py", top=top)) == {"mine": 0}


@pytest.mark.slow
def test_keras_is_found_under_tensorflows_name_too(monkeypatch):
    monkeypatch.delenv("KERAS_BACKEND", raising=False)
    top = """
        import tensorflow as tf
        from tensorflow import keras
        from tensorflow.keras.layers import Dense
        import keras as plain, pytest
        assert tf.keras is keras is plain and plain.layers.Dense is Dense
        assert keras.backend.backend() == "jax"
        with pytest.raises(ModuleNotFoundError, match="tensorflow"):
            tf.constant
    """
    assert faults_of(native("mine.py", top=top), isolation="sandbox") == {"mine": 0}
