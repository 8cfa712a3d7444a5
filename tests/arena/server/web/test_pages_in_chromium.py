"""A season from its first team to a published final, through the pages alone."""

import io
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, replay_to_the_end, visiting
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

MARKUP = "<img src=x onerror=alert(1)>"
TEAM = f"\"'{MARKUP}/../?#%{{x}}"
BOT = f"""
from arena import *
class Mine(Bot):
    def act(self, view):
        print({MARKUP!r})
        return {{}}
"""

expect.set_options(timeout=60_000)


def test_from_upload_to_ladder_to_replay_and_a_published_final(browser):
    of_the_team = []
    with (
        serving() as server,
        visiting(browser, server.url, refusals=[400, 401]) as organiser,
        visiting(browser, server.url, refusals=of_the_team, viewport=PHONE) as team,
    ):
        team.goto("/")
        expect(team.locator("main")).to_contain_text("Nothing has been played yet")
        sign_in_as_organiser(organiser, server.organiser)
        token = create_team(organiser)
        start(organiser, "ladder", "caller")
        expect(organiser.locator("#leaderboard")).to_contain_text("Nothing to show yet")

        team.click("text=Enter a bot")
        sign_in(team, token)
        expect(team.locator("h1")).to_have_text(TEAM)
        fail_and_then_pass(team)
        replay_own_hand(team)

        # This page has been open since before the upload.
        expect(organiser.locator(".leaderboard")).to_contain_text(TEAM)
        expect(organiser.locator("#leaderboard")).to_contain_text("Ranked head to head")
        expect(organiser.locator("#crosstable .ytick", has_text="<img")).to_be_visible()
        organiser.locator(".leaderboard").get_by_role("link", name=TEAM).click()
        expect(organiser.locator("h1")).to_have_text(TEAM)
        expect(organiser.locator(".grid.js-plotly-plot")).to_have_count(3)

        team.goto("/team")
        run_final(organiser)
        expect(team.locator(".notice")).to_have_text("Submissions are closed.")
        organiser.goto("/organiser")
        of_the_team.append(401)  # its open page may be fetching its hands just then
        confirm(organiser, "Revoke")
        expect(team.locator("h1")).to_have_text("Enter a bot")
        search_the_final(team)

        organiser.goto("/sign-in")
        organiser.click("#sign-out")
        expect(organiser.locator(".site-viewer")).to_have_text("Sign in")


def sign_in(page, token):
    page.wait_for_load_state()  # its script sends the form
    page.fill("[name=token]", token)
    page.press("[name=token]", "Enter")


def confirm(page, action):
    page.wait_for_load_state()
    page.get_by_role("button", name=action, exact=True).click()
    page.click("dialog [value=yes]")


def assert_fits(page):
    page.wait_for_load_state()  # its text may be there before its styles are
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def sign_in_as_organiser(page, token):
    page.goto("/organiser")
    sign_in(page, "a guess")
    expect(page.locator(".mistake")).to_contain_text("This token is wrong")
    sign_in(page, token)
    expect(page.locator("h1")).to_have_text("Run the season")


def create_team(page):
    page.wait_for_load_state()
    page.fill("#new-team input", TEAM)
    page.click("#new-team button")
    expect(page.locator("#team-list b")).to_have_text(TEAM)
    expect(page.locator("#issued bdi")).to_have_text(TEAM)
    return page.inner_text("#issued code")


def start(page, kind, opponent):
    page.wait_for_load_state()
    page.check(f"[name=kind][value={kind}]")
    expect(page.locator("[name=rank_by]")).to_have_value("head-to-head" if kind == "ladder" else "")
    page.check(f"[name=bots][value={opponent}]")
    page.fill("[name=title]", f"{kind} {MARKUP}")
    page.fill("[name=hands]", "40")
    page.fill("[name=seats]", "12")
    page.click("#new-tournament button")
    expect(page.locator("#new-tournament .mistake")).to_contain_text("2 to 9 seats")
    page.fill("[name=seats]", "")
    page.click("#new-tournament button")
    expect(page.locator("h1")).to_have_text(f"{kind} {MARKUP}")


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.set_input_files("[name=file]", file)
    page.wait_for_load_state()  # the form is there before its script is
    page.click("#upload button")


def fail_and_then_pass(page):
    latest = page.locator(".upload").first
    upload(page, "bad.py", BOT.format("1 / 0").encode())
    expect(latest.locator(".badge")).to_have_text("refused")
    expect(latest.locator("pre", has_text="ZeroDivisionError").first).to_be_visible()
    expect(latest.locator("pre", has_text=MARKUP).first).to_be_visible()
    assert_fits(page)
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mine/bot.py", BOT.format("CALL"))
    upload(page, "good.zip", packed.getvalue())
    expect(latest.locator(".badge")).to_have_text(["accepted", "current"])


def replay_own_hand(page):
    expect(page.locator(".output pre").first).to_contain_text(MARKUP)
    assert_fits(page)
    page.locator(".hand-rows a").first.click()
    replay_to_the_end(page)
    expect(page.locator("#log")).to_contain_text(TEAM)
    expect(page.locator(".replay-notes pre")).to_contain_text(MARKUP)


def run_final(page):
    page.goto("/organiser")
    page.click("#submissions button")
    expect(page.locator("#submissions")).to_contain_text("submissions are closed")
    start(page, "final", "random")
    expect(page.locator("#progress .badge")).to_have_text("finished")
    confirm(page, "Publish")
    expect(page.locator("#progress .badge")).to_have_text(["finished", "published"])


def search_the_final(page):
    page.goto("/")
    expect(page.locator(".leaderboard")).to_have_count(2)
    assert_fits(page)
    page.locator("h2 a", has_text="final").click()
    expect(page.locator("#winnings .js-plotly-plot")).to_have_count(2)
    expect(page.locator("[data-waiting]")).to_have_count(0)
    assert_fits(page)
    page.click("text=Search hands")
    page.wait_for_url(re.compile("/hands$"))
    page.select_option("[name=bot]", TEAM)
    page.select_option("[name=position]", "BTN")
    page.click("#search button")
    expect(page).to_have_url(re.compile(r"hands\?bot=[^&]+&position=BTN$"))
    expect(page.locator(".hand-rows tbody tr")).to_have_count(20)
    assert_fits(page)
