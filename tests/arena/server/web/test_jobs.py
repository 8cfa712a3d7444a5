"""Jobs outlive the server, and take turns."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import arena
from tests.support.bots import native
from tests.support.commands import hands_of, has_ended, sql, stored_matches, wait_until
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = pytest.mark.slow

BOTS = ["bluffer", "caller", "random"]


def start(server, hands, bots=BOTS):
    return server.organise("POST", "/api/tournaments", bots=bots, settings={"hands": hands})["id"]


@contextmanager
def paused(processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@needs_bubblewrap
def test_a_killed_server_goes_on_with_no_match_or_upload_lost_or_doubled():
    with serving() as server:
        server.organise("POST", "/api/tournaments", kind="ladder", bots=[], settings={"hands": 4})
        token, number = server.team("Patient"), start(server, 4000)
        wait_until(lambda: stored_matches() >= 2)
        children = psutil.Process(server.process.pid).children(recursive=True)
        with paused(workers_of(server)):  # or they might finish first
            assert server.upload(token, Path(native("mine.py")).read_bytes()).status_code == 202
            server.process.kill()
            server.process.wait()
    wait_until(lambda: all(map(has_ended, children)))
    assert stored_matches() < 12
    assert sql("SELECT state FROM submissions") == [("waiting",)]

    with serving(organiser=server.organiser) as server:
        assert server.finished(number)["matches_played"] == stored_matches() == 12
        server.finished(1, "Patient")
    ((settings,),) = sql("SELECT settings FROM events WHERE id = ?", number)
    arena.run_tournament(BOTS, hands=4000, seed=json.loads(settings)["seed"], workers=1, db="b.db")
    assert hands_of() == hands_of("b.db")


@needs_bubblewrap
@pytest.mark.sqlite
def test_an_upload_plays_on_after_the_system_clears_temporary_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving() as server:
        server.organise("POST", "/api/tournaments", kind="ladder", bots=[], settings={"hands": 4})
        server.submit(server.team("Old"), Path(native("mine.py")).read_bytes())
        server.finished(1, "Old")
        (copies,) = tmp_path.glob("arena-uploads-*")
        shutil.rmtree(copies)
        number = server.finished(start(server, 20, ["Old", "caller"]))["id"]
        standings = server.get(f"/api/tournaments/{number}/leaderboard")["standings"]
        assert [(row["hands"], row["faults"]) for row in standings] == [(20, 0)] * 2

        final = {"kind": "final", "settings": {"game": "blackjack"}}
        refusal = server.request("POST", "/api/tournaments", server.organiser, json=final)
        assert refusal.status_code == 409
        assert "do not play blackjack: Old" in refusal.text


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "popen_loky" in " ".join(child.cmdline())]


@pytest.mark.sqlite
def test_a_reader_whose_figures_die_with_their_worker_can_try_again():
    arena.run_tournament(["caller", "random"], hands=20, workers=1)
    with serving() as server, ThreadPoolExecutor() as reader:
        answer = reader.submit(server.request, "GET", path := "/api/tournaments/1/leaderboard")
        wait_until(lambda: workers_of(server))
        workers_of(server)[0].kill()  # while it is still importing
        assert answer.result().status_code == 503
        assert server.get(path)["hands"] == 20


def test_a_short_tournament_does_not_wait_for_a_long_one_or_for_a_dead_worker():
    with serving() as server:
        long = start(server, 10**6)
        wait_until(stored_matches)
        for worker in workers_of(server):
            worker.kill()
        assert server.finished(start(server, 20))["hands"] == 3 * 20
        assert server.get(f"/api/tournaments/{long}")["state"] == "running"

        assert server.organise("POST", f"/api/tournaments/{long}/cancel")["state"] == "cancelled"
        server.finished(start(server, 20))
        played = server.get(f"/api/tournaments/{long}")["matches_played"]
        server.finished(last := start(server, 20))
        assert server.get(f"/api/tournaments/{long}")["matches_played"] == played
        late = server.request("POST", f"/api/tournaments/{last}/cancel", server.organiser)
        assert late.status_code == 409


@pytest.mark.sqlite
def test_a_house_bot_that_is_edited_stops_its_tournament_until_it_is_put_back():
    original = Path(native("house.py")).read_text()
    with serving("house.py") as server:
        Path("house.py").write_text(f"{original}# edited\n")
        path = f"/api/tournaments/{start(server, 20, ['house', 'caller'])}"
        wait_until(lambda: server.get(path)["state"] == "failed")
        assert "house has changed" in server.get(path, server.organiser)["error"]
        assert server.get(path)["error"] is None
    Path("house.py").write_text(original)
    with serving(organiser=server.organiser) as server:
        assert server.finished(1)["hands"] == 20
