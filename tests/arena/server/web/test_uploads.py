"""From a team's files to the ladder."""

import json
from codecs import BOM_UTF8
from datetime import timedelta
from pathlib import Path

import pytest

from arena.server.season.archives import MAX_UPLOAD, zipped
from arena.server.season.uploads import UPLOADS_AN_HOUR
from storage.events import now
from tests.support.bots import IS_A_FORK, native, stock, write
from tests.support.commands import sql, wait_until
from tests.support.databases import database_in, working_in
from tests.support.layouts import ENGINE, course_bot
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    with working_in(folder), serving() as server:
        server.db, settings = database_in(folder), {"hands": 20}
        server.organise(
            "POST", "/api/tournaments", kind="ladder", bots=["caller"], settings=settings
        )
        yield server


def source(act="return CALL", **parts):
    return Path(native("draft.py", act, **parts)).read_bytes()


def withdraw(server, submission):
    server.organise("PATCH", f"/api/teams/{submission['team']}", withdrawn=True)
    wait_until(lambda: submission["name"] not in server.get("/api/tournaments/1")["bots"])


def test_a_new_version_plays_only_its_own_tables_on_deals_that_nobody_has_had(server, cli):
    one, two = server.team("One"), server.team("Two")
    forked = source("return FOLD", top=f"assert {IS_A_FORK}")
    first, other = server.submit(one, source()), server.submit(two, forked)
    assert server.finished(1, "One", "Two")["hands"] == 3 * 20
    assert not sql("SELECT * FROM faults", db=server.db)
    before = sql("SELECT * FROM matches", db=server.db)

    refused = server.submit(one, source("return 1 / 0"))
    (problem,) = refused["report"]["problems"]
    assert (refused["state"], problem["kind"]) == ("refused", "crash")
    assert "ZeroDivisionError" in problem["detail"]
    assert server.submit(one, source())["version"] == first["version"]
    second = server.submit(one, source("return CALL  # better"))
    wait_until(lambda: len(sql("SELECT * FROM matches", db=server.db)) > len(before))
    wait_until(lambda: sql("SELECT finished_at FROM events", db=server.db) != [(None,)])

    after = sql("SELECT * FROM matches", db=server.db)
    assert (after[: len(before)], len(after) - len(before)) == (before, 2 * 2)
    versions = server.get("/api/bots/One/versions")["items"]
    assert [(each["version"], each["counts"], each["hands"]) for each in versions] == [
        (second["version"], True, 40),
        (first["version"], False, 40),
    ]
    deals = "SELECT min(cards), max(cards) FROM results WHERE rotation = 0 GROUP BY hand_id"
    assert len(set(sql(deals, db=server.db))) == 5 * 10

    withdraw(server, other)
    server.finished(1)
    standings = server.get("/api/tournaments/1/leaderboard")["standings"]
    assert {row["bot"]: row["hands"] for row in standings} == {"One": 20, "caller": 20}
    assert "arena serve" in cli("tournament", "--resume", "--db", server.db, status=2).stderr
    withdraw(server, second)


@pytest.mark.sqlite
def test_uploaded_code_runs_only_in_the_sandbox(server, tmp_path):
    mark = tmp_path / "escaped"
    snooping = f"""
        print("sees the database:", os.path.exists({str(server.db)!r}))
        if os.path.isdir({str(tmp_path)!r}):
            open({str(mark)!r}, "w")
    """
    token = server.team("Snoop")
    submission = server.submit(token, source(top=snooping))
    server.finished(1, "Snoop")
    hand = server.get("/api/tournaments/1/hands", token)["items"][0]["id"]
    assert "sees the database: False" in json.dumps(server.get(f"/api/hands/{hand}", token))
    assert not mark.exists()
    withdraw(server, submission)


@pytest.mark.sqlite
def test_submit_sends_a_file_with_what_it_uses_and_explains_a_refusal(server, cli, monkeypatch):
    monkeypatch.setenv("ARENA_TOKEN", server.team("Typists"))
    monkeypatch.setenv("ARENA_URL", f"{server.url}/team")
    write("helper.py", "import json; ODDS = json.load(open('odds.json'))")
    write("odds.json", "[1]")
    write("diary.txt", "not for sending")
    stock("mine.py", top="from helper import ODDS")
    result = cli("submit", "mine.py")
    assert "Sending 3 files: helper.py, mine.py, odds.json" in result.stderr
    assert "Typists passes" in result.stdout
    write("odds.json", "[1")
    result = cli("submit", ".", status=1)
    assert "Sending 4 files: diary.txt" in result.stderr
    assert "JSONDecodeError" in result.stdout
    assert "wrong, or has been revoked" in cli("submit", "mine.py", "--token=x", status=2).stderr
    assert "Python file" in cli("submit", "equity", status=2).stderr
    withdraw(server, server.get("/api/submissions", server.organiser)["items"][0])


@pytest.mark.sqlite
def test_an_upload_may_be_a_repository_and_is_told_of_a_missing_package(server, cli):
    token = server.team("Coursework")
    write("repo/game/players.py", ENGINE)
    write("repo/bots/helper.py", "open('table.txt', 'w').write('learned')")
    bot = course_bot("repo/bots/mine.py", top="import bots.helper")
    files = {str(path): path.read_bytes() for path in Path("repo").rglob("*.py")}
    assert server.submit(token, zipped(files), "repo.zip")["state"] == "accepted"
    sent = cli("submit", bot, f"--url={server.url}", f"--token={token}")
    assert "Coursework passes" in sent.stdout
    refused = server.submit(token, source(top="import cv2"))
    assert refused["report"]["problems"][0]["detail"] == (
        "ModuleNotFoundError: No module named 'cv2' (bot.py, line 3). "
        "Put it in the upload, or ask the organiser to install it with: pip install opencv-python"
    )
    withdraw(server, refused)


@pytest.mark.sqlite
def test_the_bot_in_a_zip_is_found_or_the_team_is_told_why_not(server):
    token, bot = server.team("Zippers"), source()

    def checked(files, **query):
        return server.submit(token, zipped(files), "Entry.ZIP", **query)

    def reason(files, **query):
        (problem,) = checked(files, **query)["report"]["problems"]
        return problem["detail"]

    assert "No file has a class" in reason({"notes.txt": b"hello"})
    assert "several bots (a.py, b.py)" in reason({"a.py": bot, "b.py": bot})
    assert reason({"a.py": bot}, main="b.py") == "There is no b.py in the upload."
    from_a_mac = checked({"entry/mine.py": bot, "__MACOSX/entry/._mine.py": b"\0"})
    assert (from_a_mac["state"], from_a_mac["main"]) == ("accepted", "entry/mine.py")
    from_windows = server.submit(token, BOM_UTF8 + bot.replace(b"\n", b"\r\n"), "mine (1).py")
    assert (from_windows["state"], from_windows["main"]) == ("accepted", "mine (1).py")
    withdraw(server, from_windows)


def test_size_rate_and_closing_are_enforced(server):
    token, nothing = server.team("Busy"), zipped({"notes.txt": b""})
    assert server.upload(token, b"#" * (MAX_UPLOAD + 1)).status_code == 413
    assert server.upload(token, iter([b"#" * MAX_UPLOAD, b"#"])).status_code == 413
    assert server.upload(token, b"#", "../bot.py").status_code == 400
    assert server.upload(token, nothing, "a.zip", main="/etc/x.py").status_code == 400

    server.organise("PATCH", "/api/season", submissions_open=False)
    assert server.upload(token, b"#").json() == {"detail": "Submissions are closed."}
    server.organise("PATCH", "/api/season", submissions_open=True)

    number = server.upload(token, source(top="time.sleep(3); 1 / 0")).json()["id"]
    assert "still being checked" in server.upload(token, b"#").text
    final = server.request("POST", "/api/tournaments", server.organiser, json={"kind": "final"})
    assert "Wait for the check of 1 upload" in final.text
    wait_until(lambda: server.get(f"/api/submissions/{number}", token)["state"] == "refused")
    for _ in range(UPLOADS_AN_HOUR - 1):
        server.submit(token, nothing, "a.zip")
    answer = server.upload(token, b"#")
    assert (answer.status_code, "uploads an hour" in answer.text) == (429, True)
    sql("UPDATE submissions SET created_at = ?", str(now() - timedelta(hours=1)), db=server.db)
    assert server.submit(token, nothing, "a.zip")["state"] == "refused"


def test_an_upload_is_asked_in_batches_unless_its_rival_remembers(server):
    net = "from arena import Bot, CALL\nclass Net(Bot):\n    def act_many(self, views):\n"
    net += "        print(f'batch of {len(views)}')\n        return [CALL] * len(views)\n"
    bots = {"Net": net.encode(), "Plain": source(), "Plans": source("self.plan = 1\nreturn CALL")}
    uploads = [server.submit(server.team(name), code) for name, code in bots.items()]
    server.finished(1, *bots)
    rivals = sql(
        "SELECT DISTINCT label FROM batched_seats AS batched"
        " JOIN match_seats AS other ON other.match_id = batched.match_id"
        " JOIN entries ON entries.id = other.entry_id WHERE other.seat != batched.seat",
        db=server.db,
    )
    assert {"caller", "Plain", "Plans"} & {label for (label,) in rivals} == {"caller", "Plain"}
    assert any("batch of 4" in text for (text,) in sql("SELECT text FROM outputs", db=server.db))
    for upload in uploads:
        withdraw(server, upload)
