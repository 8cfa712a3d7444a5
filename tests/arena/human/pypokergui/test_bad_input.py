import re
import socket
from importlib.metadata import PackageNotFoundError
from pathlib import Path

import pytest

from arena.engine.matches.job import shuffled
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import raise_to
from arena.games.rules import Rules
from arena.human.pypokergui import installation
from arena.human.pypokergui.forms import chosen_name, declared_action
from tests.support.bots import write
from tests.support.programs import needs_pypokergui


@pytest.fixture
def view():
    setup = Rules("holdem", 2, 2000, 5, 10, 0).setup((0, 1))
    return GAMES["holdem"].start(setup, shuffled("1", "holdem", 2, 0)).view()


@pytest.mark.parametrize(("typed", "chips"), [("20", 20), (" $60 ", 60), ("2,000", 2000)])
def test_amounts_may_be_typed_as_they_are_shown(view, typed, chips):
    assert declared_action("raise", typed, view) == raise_to(chips)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        (" ", "needs an amount"),
        ("19", "too small"),
        ("2001", "too large"),
        *((typed, "whole number") for typed in ("-30", "30.5", "30,5", "lots", "9" * 5000)),
    ],
    ids=lambda text: text[:10],
)
def test_a_bad_amount_says_why(view, typed, why):
    with pytest.raises(ArenaError, match=f"{why}.* You can raise to 20–2,000"):
        declared_action("raise", typed, view)


def test_no_raise_is_taken_where_none_is_allowed(view):
    with pytest.raises(ArenaError, match="cannot raise"):
        declared_action("raise", "0", view._replace(min_raise_to=0, max_raise_to=0))


def test_names():
    assert [chosen_name(typed, ()) for typed in ("", " Zoë\tB ")] == ["you", "Zoë B"]
    assert chosen_name("👩\u200d🚀", ()) == "👩\u200d🚀"
    for typed in ("x" * 61, "\x1b[2J", "\ud800"):
        with pytest.raises(ArenaError, match="at most 60 characters"):
            chosen_name(typed, ())


@needs_pypokergui
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--game=leduc", "only holdem and limit"),
        ("--hands=0", "from 1 to 100,000"),
        ("--config=event.toml", "ending in .yaml"),
        ("--config=missing.yaml", "No such file"),
        ("--config=rising.yaml --fresh-stacks", "remove blind_structure"),
        ("caller " * 9, "at most 8 bots"),
        ("caller random --seats=2", "takes 3 seats"),
        ("acpc:true", "Add --fresh-stacks"),
        ("caller --port={busy}", "Cannot listen"),
    ],
)
def test_a_bad_command_says_why_and_stores_nothing(cli, arguments, message):
    rules = "max_round: 5, initial_stack: 100, small_blind: 1"
    write("rising.yaml", f"{{{rules}, blind_structure: {{2: {{small_blind: 2}}}}}}")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = arguments.format(busy=taken.getsockname()[1]).split()
        assert message in cli("gui", *arguments, status=2).stderr
    assert not Path("arena.db").exists()


@pytest.mark.parametrize(("found", "state"), [(None, "not installed"), ("0.0.1", "have 0.0.1")])
def test_without_the_right_pypokergui_it_gives_the_line_to_run(cli, monkeypatch, found, state):
    def version(name):
        if found is None:
            raise PackageNotFoundError(name)
        return found

    monkeypatch.setattr(installation, "version", version)
    why, line = cli("gui", status=2).stderr.splitlines()
    assert state in why
    assert re.fullmatch(r".*python\S* -m pip install --no-deps pypokergui==0\.0\.7", line)
