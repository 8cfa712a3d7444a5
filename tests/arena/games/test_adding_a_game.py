"""The manual's page on adding a game works as it is written."""

import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from arena.testing import check_game
from tests.support.commands import sql
from tests.test_docs import blocks


@pytest.mark.slow
def test_a_users_game_is_played_and_checked(cli):
    game, check, _ = blocks("developing/games.md", "python")
    Path("royal.py").write_text(game)
    tournament, show = map(shlex.split, blocks("developing/games.md", "sh")[0].splitlines())
    cli(*tournament[1:], "--seed=1", "--workers=1", "--isolation=none")
    assert "royal hold'em" in cli(*show[1:]).stdout
    assert {card for (cards,) in sql("SELECT cards FROM seats") for card in cards[::2]} == {
        *"TJQKA"
    }
    assert sql("SELECT count(*) FROM faults") == [(0,)]
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_users_dealer_is_checked_and_played(cli):
    Path("high.py").write_text(blocks("developing/games.md", "python")[2])
    check_game(runpy.run_path("high.py")["HIGH_CARD"], hands=50)
    here = ["--game=high.py", "--hands=20", "--seed=1", "--workers=1", "--isolation=none"]
    cli("tournament", "bluffer", "caller", *here)
    moves = sql("SELECT kind, count(*) FROM actions GROUP BY kind ORDER BY kind")
    assert moves == [("bet", 10), ("call", 10), ("check", 10)]
    assert "high card" in cli("show", 1).stdout
