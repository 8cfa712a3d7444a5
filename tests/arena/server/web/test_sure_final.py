"""A final that plays until it is sure, from the organiser's form to its leaderboard."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import visiting
from tests.support.server import serving

pytestmark = pytest.mark.slow


def test_a_final_that_the_form_starts_stops_once_it_is_sure(browser):
    with serving() as server, visiting(browser, server.url, refusals=[401]) as page:
        page.route("**/sections/**", lambda route: route.fulfill(body=""))  # the charts are slow
        page.goto("/organiser")
        page.fill("[name=token]", server.organiser)
        page.keyboard.press("Enter")
        expect(page.locator("#new-tournament")).to_be_visible(timeout=60_000)
        page.wait_for_load_state()  # the form is there before its script is
        page.check("[name=kind][value=final]")
        expect(page.locator("[name=sure_places]")).to_be_hidden()
        page.select_option("[name=game]", "limit")
        page.select_option("[name=rank_by]", "head-to-head")
        page.select_option("[name=until_sure]", label="Until sure")
        page.fill("[name=sure_places]", "1")
        for bot in ("equity", "caller", "bluffer"):
            page.check(f"[name=bots][value={bot}]")
        page.click("#new-tournament button")
        stopped = "Play stopped once first place was sure."
        expect(page.locator("#leaderboard")).to_contain_text(stopped, timeout=180_000)
        final = server.finished(1)
        assert final["settings"]["until_sure"]
        assert final["hands"] < 10_000  # of 60,000
        first = server.get("/api/tournaments/1/leaderboard")["standings"][0]
        assert (first["bot"], first["too_close_to_call"]) == ("equity", [])

        ladder = {"kind": "ladder", "settings": {"until_sure": True}}
        refusal = server.request("POST", "/api/tournaments", server.organiser, json=ladder)
        assert (refusal.status_code, "A ladder never ends" in refusal.text) == (400, True)
