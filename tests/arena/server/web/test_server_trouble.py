"""A server whose sandbox stops working refuses no upload and charges no bot."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.bots import native, program
from tests.support.commands import sql, wait_until
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [needs_bubblewrap, pytest.mark.slow, pytest.mark.sqlite]


# Seats' sandboxes are built by a fork server, which must see the stand-in from inside its own.
SHOW_TO_SERVERS = """case "$*" in *fork_server*) for each; do
    shift; [ "$each" != -- ] || set -- "$@" --bind {0} {0}; set -- "$@" "$each"
done;; esac
"""


def test_an_upload_waits_and_a_tournament_stops_until_the_trouble_is_over(tmp_path):
    full, refusals = tmp_path / "full", tmp_path / "refusals"
    program(
        "bin/bwrap",
        SHOW_TO_SERVERS.format(tmp_path) + f'[ -e "{full}" ] || exec {shutil.which("bwrap")} "$@"\n'
        f'echo "bwrap: No space left on device" | tee -a "{refusals}" >&2; exit 1',
    )
    environment = os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    settings = {"hands": 2}
    with serving(env=environment) as server:
        server.organise(
            "POST", "/api/tournaments", kind="ladder", bots=["caller"], settings=settings
        )
        token = server.team("owls")
        full.touch()
        number = server.upload(token, Path(native("bot.py")).read_bytes()).json()["id"]
        wait_until(lambda: refusals.exists() and refusals.read_text().count("\n") >= 2)
        assert server.get(f"/api/submissions/{number}", token)["state"] == "waiting"
        full.unlink()
        server.finished(1, "owls")

        full.touch()
        server.organise("POST", "/api/tournaments", bots=["owls", "random"], settings=settings)
        wait_until(lambda: server.get("/api/tournaments/2", server.organiser)["error"])
        assert "No space left" in server.get("/api/tournaments/2", server.organiser)["error"]
    full.unlink()
    with serving(organiser=server.organiser) as server:
        server.finished(2)
    assert sql("SELECT count(*) FROM hands") == [(4,)]
    assert sql("SELECT * FROM faults") == []
