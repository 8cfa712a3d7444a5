"""What a user sees of a game that lacks luck terms, tracker statistics and exploitability."""

from pathlib import Path

import pytest

from arena import flop_game
from arena.games.compiled import has_holdems_cards, variant_of
from tests.support.bots import write
from tests.support.games import PINEAPPLE

BARE = """
from arena import flop_game

GAME = flop_game("bare", "bare poker", luck=None, tracker=None)
"""
NO_LUCK = "Luck is not measured in bare poker, so there are no adjusted winnings."
NO_TRACKER = "There are no tracker statistics for bare poker, only these simple rates."


@pytest.mark.slow
def test_each_absence_is_one_sentence(cli):
    game = f"--game={write('bare.py', BARE)}"
    quickly = ("--hands=40", "--seed=1", "--isolation=none", "--workers=1")
    assert NO_LUCK in cli("tournament", "random", "caller", game, *quickly).stdout
    stats = cli("stats").stdout
    assert (NO_TRACKER in stats, "fold to bet" in stats, "VPIP" in stats) == (True, True, False)
    cli("report", "--out=report.html")
    report = Path("report.html").read_text("utf-8")
    assert (NO_LUCK in report, NO_TRACKER in report) == (True, True)
    refusal = cli("exploit", "caller", game, status=2).stderr
    assert "Exploitability is not measured in bare poker" in refusal


def test_omaha_takes_no_aivat(cli):
    assert "takes no aivat" in cli("tournament", "--game=omaha", "--aivat", status=2).stderr


def test_only_games_that_the_kernels_follow_get_their_figures():
    assert has_holdems_cards(flop_game("a", "a", betting="pot-limit"))
    assert not has_holdems_cards(flop_game("a", "a", deck=PINEAPPLE.deck[4:]))
    assert variant_of(flop_game("a", "a", hole_cards=5, ranking="omaha"))
    assert not variant_of(flop_game("a", "a", ranking=lambda hole, board: 1))
    assert not variant_of(flop_game("a", "a", hole_cards=3))
    assert not variant_of(PINEAPPLE)
