"""A course from an empty folder to its marks, through the pages alone and on a phone's screen."""

import csv
import io
import re
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from arena.server.season.archives import zipped
from tests.arena.server.web.test_assignments import from_now
from tests.arena.server.web.test_pages_in_chromium import MARKUP, assert_fits, sign_in, upload
from tests.support.bots import native
from tests.support.pages import PHONE, visiting
from tests.support.programs import needs_bubblewrap, needs_compilers
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap, needs_compilers]

ZONE = "Asia/Tokyo"
ROSTER = """Group;Student ID;Name
Python;001;=Student 1
Python;002;Zoë Student
Script;003;Student 3
Late;004;Student 4
Extended;005;Student 5
"""
# Whatever the deals, the Python bot is far above the first pass mark and far below the second.
PASS_MARKS = {"caller": "-4000", "random": "6000"}


def test_from_a_roster_to_the_marks(browser, cli):
    python = Path(native("mine.py", "return FOLD if view.to_call else CALL")).read_bytes()
    cli("new", "script", "--language=javascript")
    with (
        serving() as server,
        visiting(browser, server.url, viewport=PHONE, timezone_id=ZONE) as teacher,
        visiting(browser, server.url, viewport=PHONE) as student,
    ):
        teacher.goto("/sign-in")
        sign_in(teacher, server.organiser)
        tokens = import_the_roster(teacher)
        set_two_assignments(teacher)

        def open_as(team, title="Homework 1"):
            student.goto("/sign-in")
            sign_in(student, tokens[team])
            expect(student.locator("h1")).to_have_text(team)
            assert_fits(student)
            student.get_by_role("link", name=title).click()
            expect(student.locator("h1")).to_have_text(title)

        open_as("Python")
        hand_in(student, "mine.py", python, "accepted", "current")
        expect(student.locator("#marks tbody tr")).to_have_count(2)
        expect(student.locator("#marks h2")).to_have_text("Practice marks")
        assert_fits(student)
        open_as("Script")
        hand_in_a_program(student)
        expect(student.locator("#marks tbody tr")).to_have_count(2)
        bring_the_deadline_forward(teacher)

        challenge(student, "Python")
        open_as("Python", "Homework 2")
        expect(student.locator("#uploads")).to_contain_text("None yet")
        hand_in(student, "other.py", python.replace(b"(Bot):", b"(Bot):\n    games = ['kuhn']"))
        expect(student.locator("#warnings")).to_contain_text("waits for an opponent")
        assert_fits(student)

        open_as("Late")
        # It passes by itself. The form takes only whole minutes, which would be long to wait.
        server.organise("PATCH", "/api/assignments/1", deadline=from_now(seconds=1))
        expect(student.locator("#closed")).to_contain_text("has passed")
        hand_in(student, "mine.py", python, "accepted", "late")
        expect(student.locator("#marks")).to_contain_text("Your upload was late")
        assert_fits(student)
        extend(teacher, "Extended")
        open_as("Extended")
        expect(student.locator("#standing")).to_contain_text(
            "JST (Asia/Tokyo), with your extension"
        )
        hand_in(student, "mine.py", python, "accepted", "current")
        end_the_extension(teacher)
        expect(student.locator("#marks")).to_contain_text("You passed 1 of 2")
        assert_fits(student)

        read_the_marks(teacher)
        play_a_final(teacher)


def rows_downloaded(page, click):
    with page.expect_download() as download:
        click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def import_the_roster(page):
    page.get_by_role("link", name="Import a roster").click()
    page.wait_for_load_state()
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": ROSTER.encode("utf-8-sig")}
    page.set_input_files("[name=file]", file)
    rows = rows_downloaded(page, page.get_by_role("button", name="Import").click)
    expect(page.locator("#members")).to_contain_text("5 members in 4 teams")
    assert_fits(page)
    return {row["team"]: row["token"] for row in rows}


def on_the_clocks(**later):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(**later):%Y-%m-%dT%H:%M}"


def begin_an_assignment(page, title):
    page.goto("/organiser")
    page.get_by_role("link", name="Set an assignment").click()
    expect(page.locator("[name=time_zone]")).to_have_value(ZONE)
    page.wait_for_load_state()
    page.fill("[name=title]", title)


def save(page, title):
    assert_fits(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(title)


def set_two_assignments(page):
    begin_an_assignment(page, "Homework 1")
    page.fill("[name=deadline]", on_the_clocks(days=1))
    for bot, pass_mark in PASS_MARKS.items():
        page.check(f"[name=baselines][value={bot}]")
        page.get_by_label(f"Pass mark against {bot}", exact=True).fill(pass_mark)
    page.click("text=The table and limits")
    page.fill("[name=hands]", "200")
    save(page, "Homework 1")
    page.get_by_role("link", name="Challenges").click()
    page.wait_for_load_state()
    page.fill("[name=hands]", "20")
    page.click("text=Set the limit")
    expect(page.locator("#limit-set")).to_be_visible()

    begin_an_assignment(page, "Homework 2")
    page.select_option("[name=game]", "kuhn")
    page.check("[name=baselines][value=caller]")
    page.check("[name=has_ladder]")
    page.click("text=The table and limits")
    page.fill("[name=hands]", "50")
    save(page, "Homework 2")


def hand_in(page, name, content, *badges):
    upload(page, name, content)
    expect(page.locator(".upload summary").first).to_contain_text(name)
    latest = page.locator(".upload").first.locator("summary .badge")
    expect(latest).to_have_text(list(badges or ("accepted", "current")))


def hand_in_a_program(page):
    """The starter, with a build that checks its syntax: first with a mistake, then without."""
    files = {str(path): path.read_bytes() for path in Path("script").iterdir()}
    files["script/bot.toml"] += f"build = \"node --check bot.js && echo '{MARKUP}'\"\n".encode()
    hand_in(page, "broken.zip", zipped(files | {"script/bot.js": b"function act( {"}), "refused")
    expect(page.locator(".upload pre", has_text="SyntaxError")).to_be_visible()
    expect(page.locator("#warnings")).to_contain_text("broken.zip, was refused")
    assert_fits(page)
    hand_in(page, "script.zip", zipped(files))
    expect(page.locator(".upload").first.locator("pre")).to_have_text(MARKUP)
    assert_fits(page)


def bring_the_deadline_forward(page):
    page.goto("/assignments/1")
    page.get_by_role("link", name="Change").click()
    page.wait_for_load_state()
    page.fill("[name=deadline]", sooner := on_the_clocks(hours=1))
    save(page, "Homework 1")
    expect(page.locator("body")).to_contain_text(sooner.partition("T")[2])


def challenge(page, opponent):
    page.get_by_role("link", name="Challenge a bot").click()
    page.wait_for_load_state()
    page.select_option("[name=opponent]", opponent)
    page.get_by_role("button", name="Challenge").click()
    expect(page.locator("#result")).to_contain_text("in 20 hands")
    expect(page.locator("#hands .hand-rows")).to_be_visible()
    assert_fits(page)


def extend(page, team):
    page.wait_for_load_state()
    page.select_option("#extend select", label=team)
    page.fill("#extend input", on_the_clocks(days=2))
    page.get_by_role("button", name="Extend").click()
    expect(page.locator("#extension-list")).to_contain_text("Extended to")
    assert_fits(page)


def end_the_extension(page):
    """Without it the team's upload is late, and an extension to just that moment counts it."""
    team = page.locator("#extension-list li", has_text=re.compile(r"^\s*Extended"))
    team.get_by_role("button", name="Remove").click()
    page.click("dialog [value=yes]")
    team.get_by_role("button", name="Count the late upload").click()


def read_the_marks(page):
    expect(page.locator("#marks tbody td:nth-child(3)")).to_have_text(
        ["1 of 2", "0 of 2", "1 of 2", "1 of 2", "0 of 2 2 unsure"]
    )
    expect(page.locator("#marks tbody tr").last).to_contain_text("Too few hands")  # for a program
    assert_fits(page)
    rows = rows_downloaded(page, page.get_by_role("link", name="Download marks as CSV").click)
    columns = ("id", "name", "team", "status", "passed", "caller verdict", "random verdict")
    assert [[row[column] for column in columns] for row in rows] == [
        ["005", "Student 5", "Extended", "final", "1", "pass", "fail"],
        ["004", "Student 4", "Late", "late", "0", "", ""],
        ["001", "'=Student 1", "Python", "final", "1", "pass", "fail"],
        ["002", "Zoë Student", "Python", "final", "1", "pass", "fail"],
        ["003", "Student 3", "Script", "final", "0", "unsure", "unsure"],
    ]


def play_a_final(page):
    page.get_by_role("link", name="All assignments").click()
    expect(page.locator("#assignments")).to_contain_text("3 of 4 teams handed in · 3 marked")
    page.wait_for_load_state()
    for assignment, teams in (("2", 1), ("1", 3)):  # that have a bot to tick
        page.select_option("#new-tournament [name=assignment]", assignment)
        expect(page.locator("#entrants [data-assignments]:visible")).to_have_count(teams)
    page.check("[name=kind][value=final]")
    page.fill("#new-tournament [name=hands]", "20")
    assert_fits(page)
    page.click("#new-tournament button")
    expect(page.locator("h1")).to_have_text("Homework 1 final")
    expect(page.locator("#progress .badge")).to_have_text("finished")
    for team in ("Extended", "Python", "Script"):
        expect(page.locator(".leaderboard")).to_contain_text(team)
    expect(page.locator(".leaderboard")).not_to_contain_text("Late")
    assert_fits(page)
