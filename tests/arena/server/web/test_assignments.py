"""Assignments, deadlines and marks, on a real server."""

import csv
import io
import json
import re
import signal
import time
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from storage.events import now
from tests.support.bots import write
from tests.support.commands import sql, wait_until
from tests.support.databases import database_in, working_in
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

BOT = """
from arena import CALL, FOLD, Bot, raise_to
class Mine(Bot):
    games = ("holdem", "kuhn")
    def act(self, view):
        return {move}
"""
FOLDER = BOT.format(move="FOLD if view.to_call else CALL")
RAISER = BOT.format(move="raise_to(view.pot_raise(1)) if view.can_raise else CALL")
BROKEN = "1 / 0"
MEMBERS = [
    ("001", 1, "=Student 1"),
    ("002", 1, "Zoë Student"),
    ("003", 2, "Student 3"),
    ("004", 3, "Student 4"),
]
FIRST, SECOND = "/api/assignments/1", "/api/assignments/2"
# A bot that always folds to one that always raises loses its blinds: 75 bb/100.
BASELINES = [{"bot": "easy", "pass_mark": -2000}, {"bot": "hard", "pass_mark": 2000}]
HOUSE = ("easy=raiser.py", "hard=raiser.py")


def from_now(**span):
    return f"{now() + timedelta(**span)}Z"


def marks_of(server, token, path=FIRST):
    return {each["name"]: each for each in server.get(f"{path}/marks", token)["items"]}


def marked(server, token, kind="final"):
    """A team's standing, once it has such marks."""
    wait_until(lambda: all(each[kind] for each in marks_of(server, token).values()), seconds=180)
    (own,) = marks_of(server, token).values()
    return own


def verdicts(marks):
    return [(mark["against"], mark["verdict"]) for mark in marks]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The first deadline has passed, with Early in time, Late late, and nothing from Absent."""
    with working_in(folder := tmp_path_factory.mktemp("course")):
        write("raiser.py", RAISER)
        with serving(*HOUSE) as server:
            tokens = {name: server.team(name) for name in ("Early", "Late", "Absent")}
            for member in MEMBERS:
                sql("INSERT INTO members (id, team_id, name, email) VALUES (?, ?, ?, '')", *member)
            terms = {"baselines": BASELINES, "settings": {"hands": 1000}, "time_zone": "Asia/Tokyo"}
            server.organise(
                "POST", "/api/assignments", title="One", deadline=from_now(days=1), **terms
            )
            terms = {"settings": {"game": "kuhn"}, "has_ladder": True}
            server.organise("POST", "/api/assignments", title="<i>Two</i>", **terms)
            sql("UPDATE assignments SET seed = 'a secret seed'")
            server.submit(tokens["Early"], FOLDER)
            practice = marked(server, tokens["Early"], "practice")
            # These arrive in time, one upon the other, and are checked after the deadline.
            slow = "import time; time.sleep(0.5)\n"
            sent = [server.upload(tokens["Early"], x) for x in (f"{FOLDER}#", slow + BROKEN)]
            server.organise("PATCH", FIRST, deadline=from_now())
            assert marks_of(server, tokens["Early"])["Early"]["status"] == "marking"
            late = server.submit(tokens["Late"], FOLDER)
            marked(server, tokens["Early"])
            yield SimpleNamespace(
                server=server,
                tokens=tokens,
                practice=practice,
                sent=[each.json() for each in sent],
                late=late,
                sql=lambda query, *values: sql(query, *values, db=database_in(folder)),
            )


def test_practice_marks_follow_an_upload_and_stay_with_it(course):
    assert (course.practice["status"], course.practice["final"]) == ("open", [])
    marks = course.practice["practice"]
    assert [(mark["against"], mark["real_bb_per_100"]) for mark in marks] == [
        ("easy", -75),
        ("hard", -75),
    ]
    assert course.server.get("/api/submissions/1", course.tokens["Early"])["practice"] == marks


def test_the_last_good_upload_that_arrived_in_time_is_marked_on_fresh_deals(course):
    (own,) = marks_of(course.server, course.tokens["Early"]).values()
    assert (own["submission"], own["status"], own["passed"]) == (course.sent[0]["id"], "final", 1)
    assert verdicts(own["final"]) == [("easy", "pass"), ("hard", "fail")]
    query = (
        "SELECT cards FROM results JOIN markings USING (event_id) WHERE deal < 10 AND is_final = ?"
    )
    practice, final = (set(course.sql(query, is_final)) for is_final in (False, True))
    assert len(practice & final) < 5 < min(len(practice), len(final))


def test_a_late_upload_counts_for_as_long_as_an_extension_covers_it(course):
    server, token = course.server, course.tokens["Late"]
    assert (course.late["state"], course.late["late"]) == ("accepted", True)
    assert "JST (Asia/Tokyo)" in course.late["warnings"][0]
    own = marks_of(server, token)["Late"]
    assert (own["status"], own["submission"], own["passed"]) == ("late", None, 0)
    assert "Count the late upload" in server.page("/assignments/1", server.organiser)

    extension = f"{FIRST}/extensions/{own['team']}"
    server.organise("PUT", extension, deadline="2999-01-01 09:00")
    assert server.get(FIRST, token)["your_deadline"] == "2999-01-01T00:00:00Z"
    assert "2999" not in server.request("GET", FIRST, course.tokens["Early"]).text
    assert "1 Jan 2999, 09:00 JST (Asia/Tokyo), with your extension" in server.page("/team", token)
    assert marks_of(server, token)["Late"]["status"] == "open"
    server.organise("PUT", extension, deadline=from_now())
    early = marks_of(server, server.organiser)["Early"]["final"]
    assert marked(server, token)["final"] == [mark | {"bot": "Late"} for mark in early]
    server.organise("DELETE", extension)
    assert marks_of(server, token)["Late"] == own


def test_assignments_stand_side_by_side(course):
    server = course.server
    before = marks_of(server, server.organiser)
    for team, bot in (("Early", RAISER), ("Absent", FOLDER)):
        assert not server.submit(course.tokens[team], bot, assignment=2)["late"]
    ladder = server.finished(server.get(SECOND)["ladder"], "Early", "Absent")
    assert (ladder["game"], ladder["title"]) == ("kuhn", "<i>Two</i> ladder")
    assert server.get(FIRST)["ladder"] is None
    assert marks_of(server, server.organiser) == before
    listed = server.get("/api/submissions", course.tokens["Early"], assignment=2)["items"]
    assert [each["assignment"] for each in listed] == [2]
    for token in (None, course.tokens["Early"], server.organiser):
        for path in ("/", "/team", "/assignments/2"):
            assert "<i>Two</i>" in server.page(path, token)
    for path in ("/organiser", "/assignments/2/settings"):
        assert "<i>Two</i>" in server.page(path, server.organiser)
    form = server.request("GET", "/organiser", server.organiser).text
    ticks = re.findall(r'data-assignments="(\d)"><input [^>]* value="(\w+)"', form)
    assert sorted(ticks) == [("1", "Early"), ("2", "Absent"), ("2", "Early")]


def test_only_an_assignment_that_nothing_depends_on_can_be_deleted(course):
    server, before = course.server, course.server.get("/api/assignments")
    mistake = server.organise("POST", "/api/assignments", title="Oops", deadline=from_now(days=1))
    path = f"/api/assignments/{mistake['id']}"
    server.organise("PUT", f"{path}/extensions/1", deadline=from_now(days=2))
    assert f"DELETE {path}" in server.request("GET", "/organiser", server.organiser).text
    server.organise("DELETE", path)
    assert (
        server.upload(course.tokens["Early"], FOLDER, assignment=mistake["id"]).status_code == 404
    )
    assert not course.sql("SELECT * FROM extensions WHERE assignment_id = ?", mistake["id"])
    for used, reason in ((FIRST, "is the first assignment"), (SECOND, "has an upload")):
        assert reason in server.request("DELETE", used, server.organiser).json()["detail"]
    assert server.get("/api/assignments") == before


def test_a_team_reads_its_faults_in_practice_and_only_their_kinds_in_the_final(course):
    """The check never has these blinds, so it finds no fault."""
    server, token = course.server, course.tokens["Absent"]
    terms = {"baselines": BASELINES[:1], "settings": {"hands": 20, "blinds": "10/20"}}
    number = server.organise("POST", "/api/assignments", title="Faults", **terms)["id"]
    path, page = f"/api/assignments/{number}", f"/assignments/{number}"
    bot = BOT.format(move="CALL if view.setup.big_blind != 20 else int('not a number')")
    assert server.submit(token, bot, assignment=number)["state"] == "accepted"
    wait_until(lambda: marks_of(server, token, path)["Absent"]["practice"])
    assert "Crash × 4ValueError: invalid literal" in server.page(page, token)
    server.organise("PATCH", path, deadline=from_now())
    wait_until(lambda: marks_of(server, token, path)["Absent"]["final"])
    final = server.page(page, token)
    assert ("Crash × 20" in final, "ValueError" in final) == (True, False)


def test_the_form_keeps_a_missing_baseline_and_every_digit_of_a_pass_mark(course):
    server = course.server
    number = server.organise("POST", "/api/assignments", title="Gone")["id"]
    baselines = json.dumps([["gone", -5.5555556]])
    course.sql("UPDATE assignments SET baselines = ? WHERE id = ?", baselines, number)
    form = server.request("GET", f"/assignments/{number}/settings", server.organiser).text
    assert ('value="gone" checked' in form, 'value="-5.5555556"' in form) == (True, True)
    server.organise("DELETE", f"/api/assignments/{number}")


def test_the_spreadsheet_has_a_row_for_each_member(course):
    content = course.server.request("GET", f"{FIRST}/marks.csv", course.server.organiser).content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    names = ("id", "name", "status", "passed", "out_of", "easy verdict", "hard verdict")
    assert [[row[name] for name in names] for row in rows] == [
        ["004", "Student 4", "missing", "0", "2", "", ""],
        ["001", "'=Student 1", "final", "1", "2", "pass", "fail"],
        ["002", "Zoë Student", "final", "1", "2", "pass", "fail"],
        ["003", "Student 3", "late", "0", "2", "", ""],
    ]
    assert rows[0]["deadline"].endswith("+09:00")
    page = course.server.page("/assignments/1", course.server.organiser)
    assert "Zoë Student 002 Early 1 of 2 marked pass" in page


def test_nobody_but_the_organiser_reaches_a_marking_run(course):
    server = course.server
    ((event, hand, seed),) = course.sql(
        "SELECT event_id, hand_id, seed FROM results JOIN markings USING (event_id), assignments"
        " WHERE is_final AND assignments.id = 1 ORDER BY hand_id LIMIT 1"
    )
    paths = [f"/api/tournaments/{event}{part}" for part in ("", "/hands", "/stats")]
    paths += [f"/tournaments/{event}", f"/tournaments/{event}/hands", f"/hands/{hand}"]
    paths += [f"/api/hands/{hand}", f"/sections/tournaments/{event}/faults"]
    published = {"json": {"published": True}}
    assert server.request("PATCH", paths[0], server.organiser, **published).status_code == 409
    for path in paths:
        tokens = (None, course.tokens["Late"], course.tokens["Early"], server.organiser)
        statuses = [server.request("GET", path, token).status_code for token in tokens]
        assert statuses == [404, 404, 404, 200], path
    assert marks_of(server, course.tokens["Absent"]).keys() == {"Absent"}
    assert "You passed 1 of 2" in server.page("/assignments/1", course.tokens["Early"])
    for token in (None, course.tokens["Absent"]):
        for path in ("/", "/team", "/assignments/1", "/bots", f"/bots/easy?tournament={event}"):
            page = server.page(path, token)
            page = page.replace("Student 4", "") if token else page  # the team's own member
            assert not [word for word in ("1 of 2", "Grading", "Student", seed) if word in page]
    assert seed not in server.request("GET", "/api/assignments", server.organiser).text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"title": "<I>two</I>"}, "already"),
        ({"title": " "}, "needs a title"),
        ({"settings": {"game": "kuhn"}}, "its game cannot change"),
        ({"settings": {"seed": "1"}}, "seed"),
        ({"baselines": [{"bot": "Early"}]}, "must be a house bot"),
        ({"baselines": [{"bot": "eazy"}]}, "easy"),
        ({"baselines": [{"bot": "cfr"}]}, "does not play holdem"),
        ({"baselines": [{"bot": "easy"}] * 2}, "twice"),
        ({"deadline": "2030-03-31 01:30", "time_zone": "Europe/London"}, "clocks go forward"),
    ],
)
def test_a_mistaken_change_is_refused_whole(course, change, message):
    server = course.server
    before = server.get(FIRST)
    answer = server.request("PATCH", FIRST, server.organiser, json={"has_ladder": True} | change)
    assert (answer.is_client_error, message in answer.text) == (True, True), answer.text
    assert server.get(FIRST) == before


def test_a_new_pass_mark_has_everyone_marked_again(course):
    server, token = course.server, course.tokens["Early"]
    before = marked(server, token)
    server.organise("PATCH", FIRST, baselines=[{"bot": "hard", "pass_mark": -2000}])
    assert verdicts(marked(server, token)["final"]) == [("hard", "pass")]
    as_a_form_sends = server.get(FIRST)["settings"] | {"time_limit": "2"}
    server.organise("PATCH", FIRST, baselines=BASELINES, settings=as_a_form_sends)
    assert marks_of(server, token)["Early"] == before


def test_an_upload_is_in_time_though_the_server_reads_it_too_late(course):
    server, token = course.server, course.tokens["Absent"]
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        server.process.send_signal(signal.SIGSTOP)
        try:
            path = "/api/submissions?filename=bot.py&assignment=2"
            connection.request("POST", path, BROKEN, {"Authorization": f"Bearer {token}"})
            deadline = from_now(seconds=0.1)
            time.sleep(0.3)
        finally:
            server.process.send_signal(signal.SIGCONT)
        sent = json.load(connection.getresponse())
    server.organise("PATCH", SECOND, deadline=deadline)
    assert not server.get(f"/api/submissions/{sent['id']}", token)["late"]
    assert server.upload(token, BROKEN, assignment=2).json()["late"]
    server.organise("PATCH", SECOND, deadline=None)


@pytest.mark.sqlite
def test_a_crash_loses_no_deadline_and_changes_no_mark(cli):
    """Near its pass mark, a bot plays every hand. The copy is marked without a crash."""
    write("raiser.py", RAISER)
    terms = {"baselines": [{"bot": "random", "pass_mark": 30}], "deadline": from_now(days=1)}
    with serving() as server:
        token, organiser = server.team("Early"), server.organiser
        server.submit(token, BROKEN)  # so that the first assignment is in use
        server.organise(
            "POST",
            "/api/assignments",
            title="Two",
            settings={"game": "kuhn", "hands": 2000},
            **terms,
        )
        sql("UPDATE assignments SET seed = '1'")
        url = ("--url", server.url, "--token", token)
        assert (
            "1 (Competition), 2 (Two)"
            in cli("submit", "raiser.py", *url, "--assignment=3", status=2).stderr
        )
        told = cli("submit", "raiser.py", *url, "--assignment=two").stderr
        assert "counts for Early in Two" in told
        assert f"marks will be at {server.url}/assignments/2" in told
        server.organise("PATCH", SECOND, deadline=from_now())
        cli("copy", database_in(), "copy.db")
        final = "SELECT 1 FROM markings JOIN matches USING (event_id) WHERE is_final"
        wait_until(lambda: sql(final))
        server.process.kill()
        server.process.wait()
    assert sql(f"{final} AND marks IS NULL")
    results = []
    for db in (database_in(), "copy.db"):
        with serving(f"--db={db}", organiser=organiser, workers=1 + len(results)) as server:
            wait_until(lambda: marks_of(server, token, SECOND)["Early"]["final"], seconds=180)
            results.append(marks_of(server, token, SECOND))
    assert results[0] == results[1]
