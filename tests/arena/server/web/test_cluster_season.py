"""A whole season, stored in PostgreSQL and played on a Dask cluster."""

import pytest

import arena
from tests.arena.server.web.telltale import TELLTALE
from tests.support.cluster import cluster_of
from tests.support.commands import sql
from tests.support.figures import as_rounded
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [needs_bubblewrap, pytest.mark.postgres, pytest.mark.slow]

TEAMS = ("Alpha", "Beta")


def test_uploads_climb_a_ladder_and_play_a_final_that_is_published(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # so the worker cannot see the server's copies
    few = {"bots": ["caller"], "settings": {"hands": 40}}
    with cluster_of(tmp_path) as cluster:
        cluster.add_worker("only")
        with serving("--scheduler", cluster.address, workers=None) as server:
            ladder = server.organise("POST", "/api/tournaments", kind="ladder", **few)["id"]
            tokens = {name: server.team(name) for name in TEAMS}
            for name, token in tokens.items():
                assert server.submit(token, TELLTALE.format(name=name))["state"] == "accepted"
            assert server.finished(ladder, *TEAMS)["hands"] == 3 * 40
            own = server.page(f"/sections/tournaments/{ladder}/own-hands", tokens["Alpha"])
            assert "ValueError in bot.py, line 9" in own

            server.organise("PATCH", "/api/season", submissions_open=False)
            final = server.organise("POST", "/api/tournaments", kind="final", **few)
            assert final["warnings"] == []
            server.finished(final["id"], *TEAMS)
            path = f"/api/tournaments/{final['id']}"
            assert server.request("GET", f"{path}/hands").status_code == 403
            assert server.organise("PATCH", path, published=True)["warnings"] == []

            board = server.get(f"{path}/leaderboard")
            hand = server.get(f"{path}/hands", bot="Alpha", fault="crash")["items"][0]["id"]
            told = server.page(f"/hands/{hand}")
            assert "Final 2" in server.page("/")
        assert cluster.jobs_done() >= len(sql("SELECT * FROM matches")) == 2 * 6

    won = dict(
        sql("SELECT bot, sum(won) FROM results WHERE event_id = ? GROUP BY bot", final["id"])
    )
    assert board["finished"]
    assert {row["bot"]: row["raw_bb_per_100"] for row in board["standings"]} == as_rounded(
        {bot: float(chips) * 100 / 10 / 80 for bot, chips in won.items()}
    )
    assert sql("SELECT DISTINCT kind FROM faults") == [("crash",)]
    report = arena.write_report(tournament=final["id"]).read_text()
    for text in (told, report):
        assert ("Alpha-fault" in text, "Alpha-code" in text) == (True, False)
    assert not list(tmp_path.glob("arena.db*"))
