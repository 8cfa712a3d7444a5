"""What the server tells teams and the organiser as a season changes under them."""

import json
import re
import stat
import time
from pathlib import Path

import pytest

import arena
from arena.server.season.archives import zipped
from arena.server.season.reading import FRESH_SECONDS
from tests.support.bots import native
from tests.support.commands import sql, wait_until
from tests.support.databases import database_in, working_in
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [needs_bubblewrap, pytest.mark.slow]

SHORT, ENDLESS = {"hands": 20}, {"hands": 10**7}
PLAIN = "from arena import *\nclass Plain(Bot):\n    def act(self, view):\n        return CALL\n"
# It passes its check, whose matches are shorter, and then crashes in one seat of the two.
FRAGILE = """
import numpy as np
from arena import *
class Fragile(Bot):
    def start_match(self, match):
        self.is_broken = match.hands == 25 and match.seat == {seat}
    def act(self, view):
        np.ones(1) / 0  # a trade secret
        if self.is_broken and view.street == "river":
            raise KeyError("held " + "".join(view.hole))  # another trade secret
        return CALL
"""


@pytest.fixture(scope="module")
def running_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    with working_in(folder), serving() as server:
        server.db = database_in(folder)
        yield server


@pytest.fixture
def server(running_server):
    """It is left with no team and nothing to play."""
    yield (server := running_server)
    for event in server.get("/api/tournaments")["items"]:
        server.request("POST", f"/api/tournaments/{event['id']}/cancel", server.organiser)
    for team in server.get("/api/teams", server.organiser)["items"]:
        withdraw(server, team["id"])


def start(server, kind, bots, **settings):
    return server.organise("POST", "/api/tournaments", kind=kind, bots=bots, settings=settings)


def withdraw(server, team, withdrawn=True):
    server.organise("PATCH", f"/api/teams/{team}", withdrawn=withdrawn)


def wait_for_field(server, event, *bots):
    wait_until(lambda: set(server.get(f"/api/tournaments/{event}")["bots"]) == set(bots))


def wait_for_matches(count, db, event):
    query = "SELECT count(*) FROM matches WHERE event_id = ?"
    wait_until(lambda: sql(query, event, db=db) == [(count,)])


def hands_by_bot(server, event):
    standings = server.get(f"/api/tournaments/{event}/leaderboard")["standings"]
    return {row["bot"]: row["hands"] for row in standings}


def test_a_team_learns_of_its_crashes_and_nobody_else_learns_its_code(server):
    ladder, token = start(server, "ladder", ["caller"], hands=50)["id"], server.team("Fragile")
    own, api = f"/sections/tournaments/{ladder}/own-hands", f"/api/tournaments/{ladder}"
    told = []
    for version, seat in enumerate((1, 0)):  # of which the team sees the first
        upload = server.submit(token, FRAGILE.format(seat=seat))
        wait_for_matches(2 + 2 * version, server.db, ladder)
        server.finished(ladder, "Fragile")
        told.append(server.page(own, token))
        assert "crash × 25. KeyError in bot.py, line 10" in told[-1]
    assert ["'held " in text.partition("old version")[0] for text in told] == [True, False]
    assert told[1].count("Crash in") == 5
    assert len(re.findall(r"Crash in hand \d+ old version", told[1])) == 5
    rows = server.get(f"{api}/hands", token, limit=200)["items"]
    marks = [(row["version"] == upload["version"], row["superseded"]) for row in rows]
    assert marks == [(False, True)] * 25 + [(True, False)] * 25

    assert "can study" in server.organise("PATCH", api, published=True)["warnings"][0]
    noted = "SELECT min(hand_id) FROM outputs UNION SELECT min(hand_id) FROM faults"
    for (hand,) in sql(noted, db=server.db):
        for path in (f"/hands/{hand}", f"/api/hands/{hand}"):
            assert "trade secret" in server.page(path, token)
            assert "trade secret" not in server.page(path)
    for section in ("faults", "biggest-hands"):
        assert "trade secret" not in server.page(f"/sections/tournaments/{ladder}/{section}")


def test_a_bot_plays_the_games_that_it_declares_and_is_told_when_nothing_plays(server, cli):
    ladder, token = start(server, "ladder", [], **SHORT)["id"], server.team("Poker")
    folder = zipped({"entry/tight.py": PLAIN, "entry/loose.py": PLAIN})
    upload = server.submit(token, folder, "entry.zip", main="tight.py:Plain")
    assert (upload["state"], upload["main"]) == ("accepted", "entry/tight.py:Plain")
    assert "waits for an opponent" in upload["warnings"][0]
    assert server.get("/api/bots", limit=200)["items"][-1]["games"] == ["holdem", "limit"]

    # The first release stored only the game that it had checked.
    report = json.dumps(upload["report"])
    sql("UPDATE submissions SET report = ? WHERE id = ?", report, upload["id"], db=server.db)
    final = start(server, "final", ["caller"], game="limit", **SHORT)
    assert server.finished(final["id"], "Poker")["hands"] == 20

    blackjack = start(server, "ladder", ["flat17"], game="blackjack", seats=1, **SHORT)
    assert "do not play blackjack: Poker" in blackjack["warnings"][0]
    ladder = blackjack["id"]
    assert server.finished(ladder)["bots"] == ["flat17"]
    assert "does not play blackjack" in server.page("/team", token)

    server.organise("POST", f"/api/tournaments/{ladder}/cancel")
    start(server, "ladder", [], **SHORT)
    server.organise("POST", f"/api/tournaments/{ladder + 1}/cancel")
    told = cli("submit", native("mine.py"), "--url", server.url, "--token", token).stderr
    for text in (told, server.page("/team", token)):
        assert ("No ladder is running" in text, "plays for" in text) == (True, False)


def test_a_withdrawn_team_leaves_what_is_running_and_comes_back_with_its_results(server):
    ladder, token = start(server, "ladder", ["caller"], **SHORT)["id"], server.team("Away")
    team = server.submit(token, PLAIN)["team"]
    server.finished(ladder, "Away")
    cookie = server.request("POST", "/api/session", json={"token": token}).headers["set-cookie"]
    final = start(server, "final", ["caller"], hands=10**5)
    assert "Submissions are still open" in final["warnings"][0]
    path = f"/api/tournaments/{final['id']}"
    assert "still running" in server.organise("PATCH", path, published=True)["warnings"][0]
    assert "still running" in server.page("/organiser", server.organiser)
    server.organise("PATCH", path, published=False)

    withdraw(server, team)
    for event in (final["id"], ladder):
        wait_for_field(server, event, "caller")
    assert server.finished(final["id"])["hands"] == 0
    refusal = server.request("GET", "/api/submissions", token)
    assert (refusal.status_code, "Away has been withdrawn" in refusal.text) == (401, True)
    browser = {"Cookie": cookie.partition(";")[0]}
    assert "Away has been withdrawn" in server.request("GET", "/team", headers=browser).text

    withdraw(server, team, False)
    wait_for_field(server, final["id"], "caller", "Away")
    server.finished(ladder, "Away")
    versions = server.get("/api/bots/Away/versions")["items"]
    assert [(x["tournament"], x["counts"]) for x in versions] == [(final["id"], 1), (ladder, 1)]
    assert hands_by_bot(server, ladder) == {"Away": 20, "caller": 20}


def test_the_home_page_passes_over_a_cancelled_tournament_and_numbers_the_untitled(server):
    finished = server.finished(start(server, "tournament", ["caller", "random"], **SHORT)["id"])
    newest = start(server, "tournament", ["caller", "random"], **ENDLESS)["id"]

    def featured():
        page = server.request("GET", "/").text
        return re.findall(r'<h2><a href="/tournaments/\d+"><bdi>(.*?)<', page)

    assert featured() == [f"Tournament {newest}"]
    server.organise("POST", f"/api/tournaments/{newest}/cancel")
    assert featured() == [f"Tournament {finished['id']}"]


def test_what_is_hidden_says_to_sign_in_in_the_same_words_as_what_is_not_there(server):
    arena.compare(native("mine.py"), "caller", hands=4, seed=1, isolation="none", db=server.db)
    hidden = server.get("/api/tournaments", server.organiser)["items"][0]["id"]
    answers = [server.request("GET", f"/tournaments/{x}") for x in (hidden, 9999)]
    assert [answer.status_code for answer in answers] == [404, 404]
    assert answers[0].text == answers[1].text.replace("9999", str(hidden))
    assert "signing in as the organiser shows it" in answers[0].text
    assert 'id="sign-in"' in answers[0].text
    missing = server.request("GET", "/api/tournaments/9999", server.organiser)
    assert missing.json() == {"detail": "There is no tournament 9999."}


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("PATCH /api/season", {"submission_open": False}, "submission_open"),
        ("POST /api/teams", {"team name": "A"}, "team name"),
        ("POST /api/session", {"password": "A"}, "password"),
        ("POST /api/tables", {"oponents": ["caller"]}, "oponents"),
        ("POST /api/tournaments", {"kind": "cup", "settings": {"seed": 1}}, "seed"),
        ("POST /api/tournaments", {"settings": {"stack": [1]}}, "stack"),
        ("POST /api/tournaments", {"settings": {"blinds": {}}}, "blinds"),
    ],
)
def test_a_field_that_is_unknown_or_wrong_is_named(running_server, route, body, field):
    answer = running_server.request(*route.split(), running_server.organiser, json=body)
    assert (answer.status_code, answer.json()["detail"].partition(":")[0]) == (400, field)


def test_a_bundled_bot_that_a_release_has_changed_plays_its_tables_again():
    with serving() as server:
        assert "This is a new season" in server.greeting
        ladder = start(server, "ladder", ["bluffer", "caller", "random"], **SHORT)["id"]
        final = start(server, "final", ["bluffer", "caller", "random"], **SHORT)["id"]
        over = start(server, "tournament", ["caller", "random"], **SHORT)["id"]
        for event in (ladder, final, over):
            server.finished(event)
    sql("UPDATE events SET finished_at = NULL WHERE id = ?", final)
    sql("UPDATE bots SET version = 'earlier' WHERE source LIKE 'bots.random%'")
    with serving(organiser=server.organiser) as server:
        assert "new season" not in server.greeting
        for event in (ladder, final):
            wait_for_matches(6 + 4, None, event)
            time.sleep(FRESH_SECONDS)  # for which the server keeps what it last read
            assert "random changed" in server.finished(event)["warnings"][0]
            assert set(hands_by_bot(server, event).values()) == {40}
        assert not server.finished(over)["warnings"]
    assert server.errors.count("random has changed with this release") == 2


@pytest.mark.sqlite
def test_only_its_owner_can_read_a_new_season_or_a_backup(running_server, cli):
    cli("copy", running_server.db, "backup.db")
    for file in (running_server.db, f"{running_server.db}-wal", "backup.db"):
        assert stat.S_IMODE(Path(file).stat().st_mode) == 0o600
