"""A team's upload at a table, and its hands in the replayer."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from arena.errors import ArenaError
from arena.games.cards import split_cards
from arena.server.season import seatable
from arena.server.season.season import open_season
from arena.server.web.live_seating import TableTerms, seat_bots
from tests.arena.server.web.test_table_pages import STILL, finish, press, sit
from tests.arena.server.web.test_tables import cards_in
from tests.support.commands import sql
from tests.support.databases import database_in
from tests.support.hands import described
from tests.support.pages import visiting
from tests.support.programs import needs_bubblewrap, needs_chromium
from tests.support.server import serving

pytestmark = [needs_bubblewrap, pytest.mark.slow]

# Its first raise tells whether it can see the server's folder, and it prints its namespaces.
NAMESPACES = ("net", "pid", "mnt")
LOOKOUT = """
import os
from arena import *
class Lookout(Bot):
    def act(self, view):
        print("red-output", *(os.readlink(f"/proc/self/ns/{{x}}") for x in {namespaces}))
        if view.history or view.min_raise_to != 20:
            return CALL
        return raise_to(99 if os.path.exists({secret!r}) else 21)
"""


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    db = database_in(folder := tmp_path_factory.mktemp("table_teams"))
    with serving("--db", db, cwd=folder) as server:
        terms = {"hands": 30, "seats": 3}
        server.organise(
            "POST", "/api/tournaments", kind="ladder", bots=["random", "bluffer"], settings=terms
        )
        red, blue = server.team("red"), server.team("blue")
        (secret := folder / "secret.txt").touch()
        lookout = LOOKOUT.format(secret=str(secret), namespaces=NAMESPACES)
        assert server.submit(red, lookout)["state"] == "accepted"
        server.finished(1, "red")
        yield SimpleNamespace(server=server, db=db, red=red, blue=blue)


def test_an_upload_sits_in_the_sandbox(season):
    opened = season.server.request("POST", "/api/tables", json={"opponents": ["red"]})
    assert opened.json()["table"]["frames"][-1]["caption"] == "red raises to 21"
    assert "red-output" not in opened.text


@needs_chromium
def test_a_visitor_plays_an_upload_through_to_stored_hands(browser, season):
    with visiting(browser, season.server.url, **STILL) as page:
        event = sit(page, opponents=["red"])
        press(page, "f")
        press(page, "Space")
        finish(page, "c")
        expect(page.locator("#log")).to_contain_text("red raises to 21")
        page.click("#leave")
        page.get_by_role("link", name="See your hands").click()
        expect(page.locator(".hand-rows a")).to_have_count(2)
        page.locator(".hand-rows a").first.click()
        expect(page.locator("#log")).to_contain_text("red raises to 21")
        assert "red-output" not in page.content()
    reds = "JOIN results USING (hand_id, position) WHERE event_id = ? AND bot = 'red'"
    moves = sql(
        f"SELECT kind, amount FROM actions {reds} ORDER BY hand_id, number", event, db=season.db
    )
    assert moves == [("raise", 21)] + [("check", 0)] * 4
    assert not sql(f"SELECT detail FROM faults {reds}", event, db=season.db)
    printed = sql(f"SELECT text FROM outputs {reds}", event, db=season.db)
    inside = set(" ".join(text for (text,) in printed).split()) - {"red-output"}
    assert len(inside) == len(NAMESPACES)  # one process played both hands
    assert inside.isdisjoint(str(Path("/proc/self/ns", name).readlink()) for name in NAMESPACES)


def test_without_a_sandbox_an_upload_is_not_seated(season, monkeypatch):
    monkeypatch.setattr(seatable, "_sandbox_problem", lambda: "There is no sandbox.")
    with open_season(season.db) as bare, pytest.raises(ArenaError, match="no bot 'red'"):
        seat_bots(bare, ["red"], TableTerms(opponents=["red"]).settings())


def test_the_replayer_shows_a_team_one_rotation_from_its_own_seat(season):
    def read(token):
        paths = (f"/hands/{hand}", f"/api/hands/{hand}/frames")
        return [season.server.request("GET", path, token) for path in paths]

    query = "SELECT id, board, moves, showdown FROM hands WHERE id IN"
    query += " (SELECT hand_id FROM results WHERE event_id = 1 AND bot = 'red')"
    seen = hidden = 0
    for hand, board, moves, showdown in sql(query, db=season.db):
        page, frames = read(season.red)
        assert page.status_code == frames.status_code
        if page.status_code == 404:
            continue
        query = "SELECT position, bot, cards FROM results WHERE hand_id = ?"
        seats = sql(query, hand, db=season.db)
        folded = {
            position for _, position, kind, _ in described("holdem").unpack(moves) if kind == "fold"
        }
        known = [held for at, bot, held in seats if bot == "red" or (showdown and at not in folded)]
        assert cards_in(frames.text) == set(split_cards(board + "".join(known)))
        assert not cards_in(page.text)
        assert set(re.findall(r"Output of <bdi>(\w+)", page.text)) <= {"red"}
        assert {answer.status_code for answer in (*read(None), *read(season.blue))} == {404}
        everything = set(split_cards(board + "".join(held for *_, held in seats)))
        assert cards_in(read(season.server.organiser)[1].text) == everything
        seen, hidden = seen + 1, hidden + len(seats) - len(known)
    assert (seen, hidden > 0) == (10, True)
