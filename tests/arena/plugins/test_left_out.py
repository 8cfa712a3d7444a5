"""What looks like a bot in a folder of submissions, and is left out, gets the true reason."""

from pathlib import Path

import pytest

from arena import ArenaError
from arena.plugins.finding import find_bots
from tests.support.bots import native, write


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *((name, "does not end in .py") for name in ("c.py.txt", "d.txt", "e.pyw", "f", "g.PY")),
        ("ann/bot.py.txt", "does not end in .py"),
        ("test_pilot.py", "starts with test_"),
        ("_draft.py", "starts with _"),
        (".secret.py", "is hidden"),
        ("ann/a/b/c/d/bot.py", "no main file near its top"),
    ],
)
def test_a_misnamed_bot(name, reason, caplog):
    native("in/a.py")
    native(f"in/{name}")
    assert [spec.label for spec in find_bots(["in"])] == ["a"]
    (warning,) = caplog.messages
    assert reason in warning
    assert f"in/{name.partition('/')[0]}" in warning


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("b.zip", "", "is an archive"),
        ("b.ipynb", "def act(", "is a notebook"),
        ("b.py", "print('hello')", "defines no class"),
        ("b.txt", "class Mine(Bot):\ndef act(self, view) oops", "does not end in .py"),
        ("b.txt", "from a import Player\nclass Mine(Player): pass", "does not end in .py"),
        ("b/notes.txt", "", "has no Python file that defines a bot"),
        ("helper.py", "class Broken(", "is imported by another file"),
    ],
)
def test_other_things_that_were_meant_as_entries(name, text, reason, caplog):
    native("in/a.py", top="import helper")
    write(f"in/{name}", text)
    find_bots(["in"])
    (warning,) = caplog.messages
    assert reason in warning


def test_a_link_to_nothing(caplog):
    native("in/a.py")
    Path("in/b.py").symlink_to("gone.py")
    find_bots(["in"])
    assert "b.py is a link to nothing" in caplog.text


def test_helpers_notes_and_tests_get_no_warning(caplog):
    native("in/a.py", top="import helper, _kit\nTABLE = 'table.txt'")
    native("in/_kit.py")
    native("in/README.md")
    for name in ("helper.py", "table.txt", "marks.csv", "test_a.py", "__init__.py", "._a.py"):
        write(f"in/{name}", "ROWS = 1")
    assert [spec.label for spec in find_bots(["in"])] == ["a"]
    assert not caplog.messages


def test_the_reasons_are_given_even_if_one_bot_or_none_is_left(caplog):
    native("in/ann.txt")
    with pytest.raises(ArenaError, match="There are no bots"):
        find_bots(["in"])
    native("in/bot.py")
    find_bots(["in"])
    assert ["ann.txt has a name" in message for message in caplog.messages] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "hints"),
    [(["in"], 1), (["in", "--isolation", "none"], 0), (["in/a.py", "caller"], 0)],
)
@pytest.mark.slow
def test_submissions_at_the_default_isolation_get_a_hint(cli, arguments, hints):
    native("in/a.py")
    native("in/b.py")
    result = cli("tournament", *arguments, "--hands", 2, "--seed", 1, "--workers", 1, "--json")
    assert result.stderr.count("--isolation sandbox") == hints
    assert "sandbox" not in result.stdout
