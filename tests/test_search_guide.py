"""The guide to search and its CFR example, run as their reader would run them."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

import arena
from tests.support.bots import native
from tests.support.commands import by_label, notes_of, sql
from tests.support.games import EXAMPLE
from tests.support.programs import needs_bubblewrap
from tests.test_docs import blocks

pytestmark = pytest.mark.slow

KUHN_CFR = str(EXAMPLE.parent / "kuhn_cfr.py")
STEPPING, ROLLOUTS, OPENSPIEL = blocks("guides/search.md", "python")


def test_the_cfr_example_finds_the_value_of_kuhn_and_ends_on_a_leaderboard(capsys):
    runpy.run_path(KUHN_CFR, run_name="__main__")
    value, _, exploitability = map(float, re.findall(r"-?\d\.\d{5}", capsys.readouterr().out))
    assert value == pytest.approx(-1 / 18, abs=5e-4)
    assert 0 < exploitability < 0.005
    standings = by_label(arena.read_leaderboard())
    assert standings["KuhnCfr"].bb_per_100 > 0 > standings["random"].bb_per_100
    assert sql("SELECT count(*) FROM faults") == [(0,)]


def test_the_cfr_example_is_a_bot_by_its_file():
    assert arena.exploit(f"{KUHN_CFR},iterations=50", game="kuhn").exploitability < 0.03


def test_the_stepping_and_the_outside_policies_work(cli):
    exec(STEPPING, {})
    exec(OPENSPIEL, {})
    assert not arena.check_bot("openspiel.json", isolation="none").problems
    for line in blocks("guides/search.md", "sh")[1].splitlines():
        cli(*shlex.split(line)[1:], "--workers=1")
    assert by_label(arena.read_leaderboard())["solved"].hands == 200


@pytest.mark.parametrize(
    ("game", "isolation"),
    [
        ("blackjack", "none"),
        ("leduc", "process"),
        pytest.param(str(EXAMPLE / "open_pineapple.py"), "sandbox", marks=needs_bubblewrap),
    ],
    ids=["blackjack", "leduc", "plugin"],
)
def test_the_bot_that_searches_plays_without_a_fault(game, isolation):
    Path("rollouts.py").write_text(ROLLOUTS)
    bots = ["rollouts.py", "flat17" if game == "blackjack" else "caller"]
    quick = {"hands": 10, "workers": 1, "time_limit": 30}
    board = arena.run_tournament(bots, game=game, isolation=isolation, **quick)
    assert by_label(board)["rollouts"].hands == 10
    assert sql("SELECT count(*) FROM faults") == [(0,)]


def test_an_illegal_step_in_a_search_is_a_crash_with_its_line():
    bot = native("slip.py", "Hand.from_view(view, self.rng).apply(raise_to(1))")
    arena.run_tournament([bot, "caller"], hands=2, isolation="none")
    assert sql("SELECT DISTINCT kind FROM faults") == [("crash",)]
    assert re.search(r"(?s)slip.py.*raise_to\(1\) is not legal", notes_of("faults", "slip")[0])
