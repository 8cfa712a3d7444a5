"""An event goes on when a new release has changed a bundled bot."""

import json

import pytest

from arena import run_tournament
from tests.support.commands import hands_of, sql

OPTIONS = {"hands": 12, "seed": 1, "workers": 1}
WITH_RANDOM = "hand_id IN (SELECT hand_id FROM results WHERE bot = 'random')"


def stored_by_an_older_release(label):
    bot = "SELECT bot_id FROM entries WHERE label = ?"
    sql(f"UPDATE bots SET version = 'older ' || version WHERE id IN ({bot})", label)


@pytest.mark.parametrize("options", [{}, {"seats": 3}, {"format": "gauntlet"}], ids=str)
def test_a_tournament_plays_that_bots_tables_again(cli, options):
    board = run_tournament(["caller", "random", "bluffer"], **OPTIONS, **options)
    stored_by_an_older_release("random")
    expected = len(hands_of()) + len(hands_of(where=WITH_RANDOM))
    result = cli("tournament", "--resume", "--workers", 1, "--json")
    assert "random has changed with this release" in result.stderr
    assert json.loads(result.stdout) == json.loads(json.dumps(board.as_json()))
    assert len(hands_of()) == expected
    assert "has changed" not in cli("tournament", "--resume", "--workers", 1).stderr
