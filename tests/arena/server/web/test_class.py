"""A class on a real server: its roster, its challenges, its leaks and its similar code."""

import csv
import io
import json
import re
from statistics import mean
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from scipy import stats

from arena._support.database import open_database
from arena.analysis.reviews.judged import JudgedHand
from storage.reviews import save_reviews
from tests.arena.server.web.telltale import TELLTALE
from tests.arena.server.web.test_pages_in_chromium import assert_fits, sign_in
from tests.support.commands import sql
from tests.support.databases import database_in, working_in
from tests.support.figures import as_rounded
from tests.support.pages import PHONE, visiting
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

MARKUP = "<img src=x onerror=alert(1)>"
ROSTER = f"team,id,name\nAlpha,001,Student 1 {MARKUP}\nBeta,002,Student 2\nGamma,003,Student 3\n"
CHALLENGES = "/api/assignments/1/challenges"
LADDER, CHALLENGE, HANDS = 1, 2, 420


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Alpha has challenged Beta, whose bot is the same but for its strings. Gamma has none."""
    folder = tmp_path_factory.mktemp("class")
    with working_in(folder), serving() as server:
        server.organise("POST", "/api/tournaments", kind="ladder", bots=[], settings={"hands": 400})
        server.organise("PUT", "/api/challenge-limit", a_day=2, hands=HANDS)
        answer = server.request("POST", "/api/roster", server.organiser, content=ROSTER)
        rows = csv.DictReader(io.StringIO(answer.json()["tokens"].removeprefix("\ufeff")))
        tokens = {row["team"]: row["token"] for row in rows}
        for name in ("Alpha", "Beta"):
            code = TELLTALE.format(name=name) + f"# {MARKUP}\n"
            assert server.submit(tokens[name], code)["state"] == "accepted"
        tokens |= {"public": None, "organiser": server.organiser}

        def challenge(team, opponent):
            return server.request("POST", CHALLENGES, tokens[team], json={"opponent": opponent})

        assert challenge("Alpha", "Beta").json()["id"] == CHALLENGE
        assert "still being played" in challenge("Alpha", "caller").text
        server.finished(CHALLENGE)
        server.finished(LADDER, "Alpha", "Beta")
        db = database_in(folder)
        yield SimpleNamespace(
            server=server,
            tokens=tokens,
            db=db,
            challenge=challenge,
            sql=lambda query, *values: sql(query, *values, db=db),
            ask=lambda role, path: server.request("GET", path, tokens[role]),
        )


def hands_found(season, role, event):
    path, token = f"/api/tournaments/{event}/hands", season.tokens[role]
    pages = (season.server.get(path, token, limit=200, page=page) for page in (1, 2, 3))
    return [row["id"] for page in pages for row in page["items"]]


def test_members_are_seen_only_by_their_team_and_the_organiser(season):
    pages = ["/api/members", "/team", "/organiser/roster", "/bots/Alpha", "/", "/api/teams"]
    pages += ["/assignments/1", "/assignments/1/challenges", f"/tournaments/{LADDER}"]
    for role, seen in {"public": "", "Alpha": "1", "Beta": "2", "organiser": "123"}.items():
        text = "".join(season.ask(role, path).text for path in pages)
        assert set(re.findall(r"Student (\d)", text)) == set(seen), role
    assert "Student 2" in season.ask("Beta", "/team").text


def test_a_roster_may_be_longer_than_other_requests_but_has_a_limit(season):
    def send(blanks):
        content = ROSTER + (" " * 99 + "\n") * blanks
        return season.server.request(
            "POST", "/api/roster", season.server.organiser, content=content
        )

    assert (send(1000).json()["changes"], send(1000).json()["tokens"]) == ([], None)
    assert "at most 1 MB" in send(11_000).text


def test_a_challenge_plays_fresh_deals_once_each_and_its_team_sees_them_all(season):
    query = "SELECT hands.id, deal FROM hands JOIN matches ON matches.id = match_id"
    deals = dict(season.sql(f"{query} WHERE event_id = ?", CHALLENGE))
    assert sorted(deals.values()) == list(range(HANDS))
    assert sorted(hands_found(season, "Alpha", CHALLENGE)) == sorted(deals)
    seeds = [json.loads(each)["seed"] for (each,) in season.sql("SELECT settings FROM events")]
    assert len(set(seeds)) == len(seeds)
    query = "SELECT position, count(*) FROM results WHERE event_id = ? AND bot = ? GROUP BY 1"
    assert all(abs(n - HANDS / 2) <= 2 for _, n in season.sql(query, CHALLENGE, "Alpha"))


def test_a_challenge_shows_no_card_output_or_code_that_the_rival_hid(season):
    query = """SELECT hand_id, results.cards, hands.showdown FROM results JOIN hands ON id = hand_id
        WHERE event_id = ? AND bot = 'Beta' ORDER BY hand_id LIMIT 40"""
    told, hands = "", season.sql(query, CHALLENGE)
    for hand, cards, showdown in hands:
        answer = season.ask("Alpha", f"/api/hands/{hand}")
        (rival,) = (seat for seat in answer.json()["seats"] if seat["bot"] == "Beta")
        assert rival["cards"] == (cards if showdown else "????")
        told += answer.text
    for path in ("own-hands", "profile?bot=Alpha", "profile?bot=Beta", "biggest-hands", "faults"):
        told += season.ask("Alpha", f"/sections/tournaments/{CHALLENGE}/{path}").text
    assert {bool(showdown) for *_, showdown in hands} == {True, False}
    assert "Alpha-output" in told
    assert "Beta-" not in told


def test_nobody_else_knows_of_a_challenge_not_even_its_opponent(season):
    hand = hands_found(season, "Alpha", CHALLENGE)[0]
    paths = [f"/api/tournaments/{CHALLENGE}{x}" for x in ("", "/hands", "/stats")]
    paths += [f"/tournaments/{CHALLENGE}", f"/api/hands/{hand}", f"/hands/{hand}"]
    for role, status in {"public": 404, "Beta": 404, "Alpha": 200, "organiser": 200}.items():
        assert {season.ask(role, path).status_code for path in paths} == {status}, role
    assert season.ask("Beta", CHALLENGES).json()["items"] == []
    lists = ("/", "/api/tournaments", f"/bots/Alpha?tournament={CHALLENGE}", "/bots/Beta")
    assert not any("against Beta" in season.ask("Beta", path).text for path in lists)


def test_a_challenges_result_is_that_of_its_hands(season):
    query = "SELECT won_bb FROM results WHERE event_id = ? AND bot = 'Alpha'"
    rates = [100 * float(won) for (won,) in season.sql(query, CHALLENGE)]
    told = season.ask("Alpha", CHALLENGES).json()["items"][-1]
    assert (told["opponent"], told["state"], told["hands"]) == ("Beta", "finished", HANDS)
    assert told["bb_per_100"] == as_rounded(mean(rates))
    assert told["ci95"] == as_rounded(stats.ttest_1samp(rates, 0).confidence_interval())
    for role in ("Alpha", "organiser"):
        listed = season.server.page("/assignments/1/challenges", season.tokens[role])
        assert re.search(f"Alpha against Beta finished .* bb/100 in {HANDS} hands", listed)


def test_a_teams_leaks_come_from_the_hands_that_it_may_see(season):
    (own,) = season.ask("Alpha", f"/api/tournaments/{LADDER}/own-stats").json()
    seen = hands_found(season, "Alpha", LADDER)
    assert own["hands"] == len(seen) == 200
    assert {spot["example"] for spot in own["spots"]} <= set(seen)
    profile = f"/sections/tournaments/{LADDER}/profile?bot=Alpha"
    assert "Costliest spots" in season.ask("Alpha", profile).text
    assert "Costliest spots" not in season.ask("Beta", profile).text


def test_a_teams_reviews_are_summed_up_from_the_hands_that_it_may_see(season):
    query = """SELECT hand_id, position FROM seats JOIN entries ON id = entry_id
        WHERE event_id = ? AND label = 'Alpha'"""
    judged = [JudgedHand(*seat, "v", "judge", []) for seat in season.sql(query, LADDER)]
    with open_database(season.db) as database:
        save_reviews(database, [each.as_record() for each in judged])
    leaks = f"/sections/tournaments/{LADDER}/leaks?bot=Alpha"
    assert "400 hands" in season.server.page(leaks, season.tokens["organiser"])
    assert "200 hands" in season.server.page(leaks, season.tokens["Alpha"])
    assert season.ask("Beta", leaks).status_code == 403


def test_a_challenge_that_cannot_be_is_refused_with_the_reason(season):
    for team, opponent, told in [
        ("Gamma", "Beta", "no bot to challenge with"),
        ("Beta", "Beta", "other than your own"),
        ("Beta", "Gamma", "There is no bot 'Gamma'"),
        ("Beta", "./bot.py", "There is no bot"),
        ("Beta", "flat17", "does not play holdem"),
    ]:
        assert told in season.challenge(team, opponent).json()["detail"]
    for a_day, told in [(0, "turned challenges off"), (1, "1 challenge a day. Wait 24 hours")]:
        season.server.organise("PUT", "/api/challenge-limit", a_day=a_day, hands=20)
        assert told in season.challenge("Alpha", "caller").json()["detail"]
    season.sql("UPDATE events SET started_at = '2020-01-01 00:00:00' WHERE id = ?", CHALLENGE)
    assert season.server.finished(season.challenge("Alpha", "caller").json()["id"])["hands"] == 20


def test_the_pages_in_a_browser(season, browser, tmp_path):
    url = season.server.url
    with (
        visiting(browser, url, refusals=[400], viewport=PHONE) as organiser,
        visiting(browser, url, viewport=PHONE) as team,
    ):
        for page, role in ((organiser, "organiser"), (team, "Beta")):
            page.goto("/sign-in")
            sign_in(page, season.tokens[role])
            page.wait_for_url(re.compile("/(organiser|team)$"))
        import_a_roster(organiser)
        read_similar_code(organiser)
        organiser.goto("/assignments/1/challenges")
        organiser.fill("[name=a_day]", "3")
        organiser.fill("[name=hands]", "40")
        organiser.click("text=Set the limit")
        expect(organiser.locator("#limit-set")).to_be_visible()

        team.get_by_role("link", name="Challenge a bot").click()
        expect(team.locator("main")).to_contain_text("You have 3 left of 3")
        team.wait_for_load_state()
        team.select_option("[name=opponent]", "Alpha")
        assert_fits(team)
        team.get_by_role("button", name="Challenge").click()
        expect(team.locator("#result")).to_contain_text("in 40 hands")
        expect(team.locator("#leaks")).to_contain_text("Folds are not judged")
        expect(team.locator("#hands")).to_contain_text("Beta-output")
        assert_fits(team)


def choose(page, name, text):
    page.wait_for_load_state()
    page.set_input_files("[name=file]", {"name": name, "mimeType": "", "buffer": text.encode()})
    page.click("form .primary")


def import_a_roster(page):
    page.get_by_role("link", name="Import a roster").click()
    choose(page, "class.csv", ROSTER + "Delta,,Student 4\n")
    expect(page.locator(".mistake")).to_contain_text("Row 5: Student 4 has no id")
    with page.expect_download() as download:
        choose(page, "class.csv", ROSTER + f"Delta,004,Student 4\nGamma,005,{MARKUP}\n")
    tokens = download.value.path().read_text(encoding="utf-8-sig")
    assert re.fullmatch(r"team,id,name,email,token\nDelta,004,Student 4,,team-\w+\n", tokens)
    expect(page.locator("#imported")).to_contain_text(f"{MARKUP} (005) joined Gamma.")
    expect(page.locator("#members")).to_contain_text("5 members in 4 teams")
    assert_fits(page)


def read_similar_code(page):
    page.goto("/organiser")
    page.get_by_role("link", name="Similar code").click()
    page.get_by_role("link", name="Side by side").click()
    expect(page.locator("mark", has_text="raise ValueError")).to_have_count(2)
    expect(page.locator(".source").first).to_contain_text(MARKUP)
    assert_fits(page)
    page.go_back()
    choose(page, "start.py", TELLTALE.format(name="Anyone"))
    expect(page.locator("main")).to_contain_text("Nothing but a starter's code: Alpha, Beta.")
    assert_fits(page)


def test_at_a_larger_table_the_opponent_fills_every_other_seat(season):
    """This makes the season a course, whose pages differ, and so it comes last."""
    server, token = season.server, season.tokens["Gamma"]
    table = {"game": "limit", "seats": 3}
    second = server.organise(
        "POST", "/api/assignments", title="Two", settings=table, has_ladder=False
    )["id"]
    server.organise("PUT", "/api/challenge-limit", a_day=1, hands=20)
    assert server.submit(token, TELLTALE.format(name="Gamma"), assignment=second)["version"]
    path = f"/api/assignments/{second}/challenges"
    event = server.request("POST", path, token, json={"opponent": "caller"}).json()["id"]
    assert server.finished(event)["game"] == "limit"
    query = "SELECT bot, count(*) FROM results WHERE event_id = ? GROUP BY 1"
    assert dict(season.sql(query, event)) == {"Gamma": 20, "caller": 40}
    assert (
        len(hands_found(season, "Gamma", event))
        == server.get(path, token)["items"][0]["hands"]
        == 20
    )
