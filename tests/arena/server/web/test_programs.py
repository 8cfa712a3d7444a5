"""An upload in another language, from `arena submit` to a published final."""

from pathlib import Path

import pytest

from arena.server.season.archives import zipped
from tests.support.bots import built_program
from tests.support.commands import sql
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap, pytest.mark.sqlite]

FEW = {"bots": ["caller"], "settings": {"hands": 4}}
LOG = "<b>a private warning</b>"


def as_a_zip(folder):
    return zipped({f"top/{path}": path.read_bytes() for path in Path(folder).iterdir()})


def test_a_program_is_built_once_and_plays_everywhere_even_after_a_restart(
    cli, tmp_path, monkeypatch
):
    monkeypatch.delenv("ARENA_BUILDS")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving() as server:
        ladder = server.organise("POST", "/api/tournaments", kind="ladder", **FEW)["id"]
        owner, rival = server.team("One"), server.team("Two")
        broken = as_a_zip(built_program("broken", "echo 'no such type'; exit 1"))
        refused = server.submit(owner, broken, "broken.zip")
        assert (refused["state"], refused["build_log"]) == ("refused", "no such type\n")
        assert refused["report"]["problems"][0]["spot"] == "while building"

        built_program("mine", f"echo '{LOG}'")
        assert LOG in cli("submit", "mine", "--url", server.url, "--token", owner).output
        server.finished(ladder, "One")
        assert f"Its build printed{LOG}" in server.page("/team", owner)
        assert server.get("/api/submissions/2", server.organiser)["build_log"] == f"{LOG}\n"
        assert "build_log" not in server.get("/api/submissions/2", owner)["report"]
        assert server.request("GET", "/api/submissions/2", rival).status_code == 404
        assert "Your latest hands" in server.page("/team", owner)
        server.page(f"/sections/tournaments/{ladder}/own-hands", owner)

    (built,) = tmp_path.glob("arena-builds-*/*/built/built")
    built_at = built.stat().st_mtime_ns
    with serving(organiser=server.organiser) as server:
        final = server.organise("POST", "/api/tournaments", kind="final", **FEW)["id"]
        assert server.finished(final, "One")["hands"] == 4
        assert server.request("POST", "/api/tables", json={"opponents": ["One"]}).is_success

        table = server.request("POST", "/api/tables", json={"opponents": ["One"], "ante": 1})
        assert table.json()["detail"] == "One speaks ACPC, which has no antes."
        antes = FEW | {"settings": {"hands": 4, "ante": 1}}
        for terms in ({"kind": "final"}, {"bots": ["One", "caller"]}):
            answer = server.request(
                "POST", "/api/tournaments", server.organiser, json=antes | terms
            )
            assert "which has no antes" in answer.json()["detail"]
        server.organise("POST", "/api/tournaments", kind="ladder", **antes)
        assert "which has no antes" in server.get("/api/submissions/2", owner)["warnings"][0]
        (problem,) = server.submit(rival, as_a_zip("mine"), "mine.zip")["report"]["problems"]
        assert problem["detail"] == "Two speaks ACPC, which has no antes."
    assert not sql("SELECT * FROM faults")
    assert built.stat().st_mtime_ns == built_at
