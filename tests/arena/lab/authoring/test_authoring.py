import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from arena import check_bot
from tests.support.bots import native, stock, write


@pytest.mark.slow
def test_a_new_package_installs_an_entry_point_and_passes_its_own_test(cli, install):
    cli("new", "card-shark", "--package")
    project = tomllib.loads(Path("card-shark/pyproject.toml").read_text())["project"]
    site = install(**project["entry-points"]["arena.bots"])
    Path("card-shark/src/card_shark").rename(site / "card_shark")
    assert "Raises strong hands" in cli("bots").stdout
    # Each table starts the bot anew, and the tutorial's test takes it to all the larger ones.
    heads_up = "arena.check_bot = functools.partial(arena.check_bot, seats=2)"
    write("card-shark/conftest.py", f"import arena, functools\n{heads_up}")
    own_test = subprocess.run([sys.executable, "-m", "pytest", "card-shark"], capture_output=True)
    assert b"1 passed" in own_test.stdout


def test_new_overwrites_nothing_and_refuses_names_that_would_not_work(cli):
    Path("mine.py").write_text("precious")
    assert "exists already" in cli("new", "mine", status=2).stderr
    assert Path("mine.py").read_text() == "precious"
    assert "cannot name a bot" in cli("new", "2 fast", status=2).stderr
    assert "Python already uses" in cli("new", "json", "--package", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mistake", "spot"),
    [
        ("assert len(view.stacks) < 9", "9 seats"),
        ("assert view.can_raise", "facing the largest raise"),
        ("assert view.stacks[view.position] > 20", "too short for a full raise|less than a blind"),
        (
            "assert len({s for s, left in zip(view.setup.stacks, view.stacks) if not left}) < 2",
            "side",
        ),
        ("assert view.setup.game == 'holdem'", "limit"),
    ],
)
def test_check_reaches_the_awkward_spots(mistake, spot):
    report = check_bot(native("mine.py", f"{mistake}\nreturn CALL"), isolation="none")
    (problem,) = report.problems
    assert any(words in problem.spot for words in spot.split("|"))


@pytest.mark.slow
def test_check_shows_the_traceback_and_what_was_printed(cli):
    bot = native("mine.py", "print('\\x1b[2Jhm')\nreturn CALL if view.board else 1 / 0")
    output = cli("check", bot, "--game", "limit", status=1).stdout
    assert 'mine.py", line 9, in act' in output
    assert "ZeroDivisionError" in output
    assert "direct.py" not in output
    assert "\\x1b[2Jhm" in output


@pytest.mark.slow
def test_check_sets_an_illegal_action_beside_the_legal_ones(cli):
    output = cli("check", stock("old.py", "return 'check', 0"), status=1).stdout
    assert "returned ('check', 0)" in output
    assert "legal: fold, check, raise to 20–1000" in output


def test_check_explains_a_bot_that_does_not_load(cli):
    output = cli("check", native("mine.py", top="import no_such_thing"), status=1).stdout
    assert "No module named 'no_such_thing'" in output
