"""Every page, report and listing, for each game and each kind of event: its words and its fit."""

import json
import re
from html import unescape
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import arena
from arena.analysis.reports.report import write_report
from arena.cli import main
from tests.arena.analysis.reports.accessibility import (
    assert_readable_in_both_themes,
    assert_tab_reaches_everything,
)
from tests.arena.analysis.reports.reading import figures, words
from tests.support.bots import write
from tests.support.commands import sql
from tests.support.databases import database_in, working_in
from tests.support.pages import PHONE, visiting
from tests.support.server import serving

pytestmark = pytest.mark.slow

MINE = """
from arena import *

class Coach(Trainer):
    hands = 20

    def train(self, gym, hands):
        gym.play(Mine(), hands)
        gym.log("Exact bb/100", 1)
        gym.heat_map("Values", [[1, 2]], ["row"], ["left", "right"])

    def weights(self):
        return {"nothing": [0]}

class Mine(Bot):
    games = ("holdem", "limit", "leduc", "blackjack")
    trainer = Coach

    def __init__(self, weights=""):
        pass

    def act(self, view):
        return CALL if hasattr(view, "pot") else STAND
"""
GAME_OF = {  # in the order in which they are played, so that the first has the number 1
    "heads-up": "holdem",
    "freezeout": "holdem",
    "limit": "limit",
    "leduc": "leduc",
    "blackjack": "blackjack",
    "blackjack alone": "blackjack",
    "comparison": "holdem",
    "leduc comparison": "leduc",
    "blackjack comparison": "blackjack",
    "blackjack tuning": "blackjack",
    "training": "holdem",
    "leduc training": "leduc",
    "blackjack training": "blackjack",
    "session": "holdem",
    "leduc session": "leduc",
    "blackjack session": "blackjack",
    "import": "holdem",
    "ladder": "holdem",
}
NUMBER_OF = {event: number for number, event in enumerate(GAME_OF, 1)}
RIVAL_IN = {"holdem": "random", "leduc": "random", "blackjack": "flat17"}
UNIT_OF = {"holdem": "bb", "limit": "bb", "leduc": "chips", "blackjack": "stakes"}

INTERNAL = r"`|(?<!\S)--[a-z]|\b[a-z]+_[a-z_]+\b|\bholdem\b|\bNone\b(?![:.]| [a-z])|\bnan\b"
BLINDS = r"\bbb\b|\b[Bb]linds?\b"
NONSENSE_IN = {
    "holdem": r"(chips|stakes)/100",
    "limit": r"(chips|stakes)/100",
    "leduc": rf"{BLINDS}|stakes/100|all-in",
    "blackjack": rf"(?i:{BLINDS}|\b(chips|board|showdown|pots?|all-in|(pre)?flop)\b)",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    with working_in(folder):
        play_every_event()
        with serving() as server:
            ladder = {"kind": "ladder", "bots": ["caller", "random"], "settings": {"hands": 20}}
            server.finished(server.organise("POST", "/api/tournaments", **ladder)["id"])

            def read(path, token=server.organiser):
                answer = server.request("GET", path, token)
                assert answer.status_code == 200, (path, answer.text)
                return answer.text

            yield SimpleNamespace(server=server, read=read, db=database_in(folder))


def play_every_event():
    quick = {"seed": 1, "workers": 1, "isolation": "none"}
    write(Path("mine.py"), MINE)
    arena.run_tournament(["mine.py", "random"], hands=20, **quick)
    write(Path("mine.py"), MINE.replace("hands = 20", "hands = 10"))
    arena.run_tournament(["mine.py"], resume=True, workers=1)
    field = ["mine.py", "random", "bluffer", "other=random"]
    arena.run_tournament(field, format="freezeout", seats=4, games=4, stack=200, **quick)
    arena.run_tournament(field[:3], game="limit", seats=3, hands=12, **quick)
    for game, seats in (("leduc", 2), ("blackjack", 2), ("blackjack", 1)):
        arena.run_tournament(["mine.py", RIVAL_IN[game]], game=game, seats=seats, hands=20, **quick)
    for game, rival in RIVAL_IN.items():
        arena.compare("mine.py", rival, game=game, hands=20, **quick)
    arena.tune("mine.py", param="weights=a/b", game="blackjack", hands=600, **quick)
    for game, rival in RIVAL_IN.items():
        arena.train("mine.py", game=game, against=[rival], test_hands=4, out=f"{game}.npz", **quick)
    for game in RIVAL_IN:
        command = f"play mine.py --game {game} --hands 3 --seed 1 --isolation none"
        answers = "stand\n" if game == "blackjack" else "c\n"
        assert CliRunner().invoke(main, command, input=answers * 30).exit_code == 0
    arena.run_tournament(
        ["ann=random", "mine.py", "bluffer"], seats=3, hands=12, db="x.db", **quick
    )
    arena.export_hands("hands.phhs", db="x.db")
    arena.import_hands(["hands.phhs"])


def text_of(html):
    """What a reader meets: the words, the hints, and the labels of charts."""
    html = re.sub(r"(?s)<(style|script)>.*?</\1>|<div class=\"site-bar\">.*?</div>", "", html)
    labels = re.findall(r'"(?:text|name|hovertemplate)": "(.*?)"', json.dumps(figures(html)))
    hints = re.findall(r'(?:title|placeholder|aria-label|data-question)="(.*?)"', html)
    html = re.sub(r"(?s)<script.*?</script>|<code>arena .*?</code>", "", html)  # whole commands
    return unescape(words(" ".join([html, *labels, *hints])))


def whole_page(site, path):
    """With the sections that a browser would fetch."""
    page = site.read(path)
    return page + "".join(site.read(unescape(x)) for x in re.findall('data-section="(.*?)"', page))


def complaints(text, game):
    patterns = (INTERNAL, NONSENSE_IN[game]) if game else (INTERNAL,)
    found = (each for pattern in patterns for each in re.finditer(pattern, text))
    return [text[max(each.start() - 30, 0) : each.end() + 30] for each in found]


@pytest.mark.parametrize(("event", "game"), GAME_OF.items())
def test_an_event_is_told_in_the_words_of_its_game(site, cli, event, game):
    number = NUMBER_OF[event]
    page = whole_page(site, f"/tournaments/{number}")
    texts = {"page": text_of(page), "search": text_of(site.read(f"/tournaments/{number}/hands"))}
    for link in set(re.findall(r'href="(/bots/.*?)"', page)):
        # The rest of a bot's page is about all of its events.
        (section,) = re.findall('data-section="(.*?profile.*?)"', site.read(link))
        assert f"/tournaments/{number}/" in section
        texts[link] = text_of(site.read(section))
        assert f"{UNIT_OF[game]}/100" in texts[link]
    if "session" not in event:
        texts["report"] = text_of(write_report(db=site.db, tournament=number).read_text("utf-8"))
    for command in ("hands", "stats"):
        texts[command] = cli(command, "--tournament", number, "--db", site.db).stdout
    assert {where: x for where, text in texts.items() if (x := complaints(text, game))} == {}
    assert f"Result {UNIT_OF[game]}" in texts["search"]
    assert f"Won {UNIT_OF[game]}" in texts["hands"]
    assert f"{UNIT_OF[game]}/100" in texts["stats"]


@pytest.mark.parametrize("path", ["/", "/bots", "/bots/mine", "/team", "/sign-in", "/organiser"])
def test_no_other_page_speaks_of_flags_or_internal_names(site, path):
    assert complaints(text_of(whole_page(site, path)), None) == []


def test_training_reports_in_the_unit_of_its_game(cli):
    write(Path("mine.py"), MINE)
    options = (
        "--game blackjack --against flat17 --test-hands 4 --seed 1 --workers 1 --isolation none"
    )
    assert "frozen stakes/100" in cli("train", "mine.py", *options.split()).stdout


def test_hands_of_several_games_are_listed_under_their_own_units(site, cli):
    lines = cli("hands", "--bot", "mine", "--limit", 10_000, "--db", site.db).stdout.splitlines()
    units = [re.search(r"Won (\w+)", line)[1] for line in lines if line.startswith("Hand")]
    assert units == ["bb", "chips", "stakes"]


@pytest.mark.parametrize("bot", ["mine", "bluffer", "random", "ann", "you"])
def test_a_bots_page_gives_the_hands_that_it_played_and_what_it_won_in_them(site, bot):
    query = (
        "SELECT event_id, version, count(*), sum(won), sum(won_bb) FROM results"
        " WHERE bot = ? GROUP BY 1, 2"
    )
    played = sql(query, bot, db=site.db)
    assert played
    for number, version, hands, chips, big_blinds in played:
        # The blinds of a freezeout rise, and its leaderboard counts in the first.
        won = chips / 10 if number == NUMBER_OF["freezeout"] else big_blinds
        event = list(GAME_OF)[number - 1]
        figures = f"{hands:,} {100 * won / hands:+z,.1f} {UNIT_OF[GAME_OF[event]]}/100"
        rows = re.findall(r"(?s)<tr.*?</tr>", site.read(f"/bots/{bot}?tournament={number}"))
        of_version = (row for row in rows if (version or "")[:8] in row)
        (row,) = (row for row in of_version if f'"/tournaments/{number}"' in row)
        assert figures in words(row), event


def test_hands_beyond_a_verdict_are_not_passed_off_as_the_comparisons(site):
    listed = map(words, re.findall(r"(?s)<li>.*?</li>", site.read("/")))
    counted = {row.split()[0]: " hands" in row for row in listed}
    assert (counted["Comparison"], counted["Tournament"]) == (False, True)
    assert "beyond its verdict" in site.read("/bots/mine")


def test_an_old_version_is_marked_and_its_hands_come_last(site):
    page = site.read(f"/bots/mine?tournament={NUMBER_OF['heads-up']}")
    assert page.count(">old version<") == 1
    (search,) = re.findall('href="(.*?)">Search its hands', page)
    rows = re.findall(r'href="/hands/\d+".*', site.read(unescape(search)))
    assert ["old version" in row for row in rows] == [False] * 20 + [True] * 20


def test_bots_lists_those_of_the_command_line_too(site):
    links = re.findall(r'href="/bots/(.*?)"', site.read("/bots", None))
    assert {"mine", "other", "caller"} <= set(links)
    assert len(links) == len(set(links))
    assert not {"ann", "you"} & set(links)


def test_asking_for_a_hidden_event_on_a_bots_page_shows_nothing_of_it(site):
    asked = site.read(f"/bots/mine?tournament={NUMBER_OF['session']}", None)
    assert asked == site.read("/bots/mine", None)


@pytest.mark.parametrize("event", GAME_OF)
def test_the_seat_filter_offers_the_seats_that_were_played(site, event):
    number = NUMBER_OF[event]
    played = {row.position for row in arena.find_hands(site.db, tournament=number, min_result=-1e6)}
    page = site.read(f"/tournaments/{number}/hands")
    choices = "".join(re.findall(r'(?s)name="position">.*?</select>', page))
    assert set(re.findall('value="(.+?)">', choices.replace('value=""', ""))) == (
        played if len(played) > 1 else set()
    )


def test_a_seat_that_folded_had_no_part_in_an_all_in(site, cli):
    number = NUMBER_OF["freezeout"]
    query = (
        "SELECT DISTINCT hand_id, street FROM results JOIN actions USING (hand_id, position)"
        " WHERE event_id = ? AND bot = 'random' AND kind = 'fold'"
    )
    folds = dict(sql(query, number, db=site.db))
    page = site.read(f"/tournaments/{number}/hands?bot=random&all_in=true&limit=200")
    endings = re.findall(r'(?s)href="/hands/(\d+)".*?([^>]*)</td>\s*</tr>', page)
    filters = ("--tournament", number, "--bot", "random", "--all-in", "--limit", 200)
    lines = cli("hands", *filters, "--db", site.db).stdout.splitlines()[2:]
    assert {int(hand) in folds for hand, _ in endings} == {True, False}
    for (hand, ending), line in zip(endings, lines, strict=True):
        assert ending == folds[int(hand)] if int(hand) in folds else ending.endswith(", all-in")
        assert f"  {ending}  " in line


def test_a_search_finds_the_cards_that_it_printed(site):
    search = f"/tournaments/{NUMBER_OF['heads-up']}/hands?bot=random"
    rows = re.findall(r'(?s)href="(/hands/\d+)".*?class="cards">(.*?)</span>', site.read(search))
    hand, cards = next((hand, unescape(words(cards))) for hand, cards in rows if "T" in cards)
    for typed in (cards, cards.replace("T", "10")):
        assert f'"{hand}"' in site.read(f"{search}&cards={typed}")


@pytest.mark.parametrize(
    ("event", "query", "message"),
    [
        ("heads-up", "min_pot=lots", "The smallest pot should be a valid number."),
        ("heads-up", "sort=luck", "The order should be"),
        ("leduc", "min_pot=9&max_pot=2", "No pot is at least 9 and at most 2 chips."),
        ("blackjack", "max_result=inf", "is a number of stakes"),
    ],
)
def test_a_mistaken_search_is_explained_in_the_words_of_the_form(site, event, query, message):
    path = f"/tournaments/{NUMBER_OF[event]}/hands?{query}"
    answer = site.server.request("GET", path, site.server.organiser)
    assert (answer.status_code, message in text_of(answer.text)) == (400, True)


PAGES = ("/bots", "/bots/mine", "/tournaments/1", "/tournaments/1/hands", "/hands/1", "/team")


@pytest.mark.parametrize("path", ["/", *PAGES, "/play", "/sign-in", "/organiser", "/api"])
def test_an_unknown_parameter_changes_nothing(site, path):
    for ranked in (1, site.server.get("/api/season")["ladder"]):  # a page would not wait for these
        site.read(f"/api/tournaments/{ranked}/leaderboard")
    tagged = site.read(f"{path}?utm_source=news&fbclid=1&game=chess")
    assert text_of(tagged) == text_of(site.read(path))


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        *((f"{path}/", path) for path in (*PAGES, "/api")),
        ("/tournaments", "/"),
        ("/tournaments/?page=2", "/?page=2"),
        ("/tournaments/1/hands//?cards=A%E2%99%A0+K", "/tournaments/1/hands?cards=A%E2%99%A0+K"),
        ("/bots/a%2F/", "/bots/a%2F"),
        ("//elsewhere.example/", "/elsewhere.example"),
        ("/\\elsewhere.example/", "/%5Celsewhere.example"),
    ],
)
def test_a_near_miss_leads_to_a_page_of_this_site(site, asked, meant):
    answer = site.server.request("GET", site.server.url + asked)
    assert answer.is_redirect
    proxy = "https://poker.example"  # which is never asked: the answer must not name a host
    assert urljoin(proxy + asked, answer.headers["location"]) == proxy + meant


@pytest.mark.parametrize("path", ["/api/tournaments/", "/bots/a%2F", "/static/"])
def test_nothing_else_is_redirected(site, path):
    assert site.server.request("GET", path).status_code == 404


@pytest.fixture
def page(site, browser):
    as_organiser = {"Authorization": f"Bearer {site.server.organiser}"}
    options = {"viewport": PHONE, "extra_http_headers": as_organiser}
    with visiting(browser, site.server.url, refusals=[400, 502], **options) as page:
        yield page


SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((x) => x.checkVisibility())
  .filter((x) => [...x.childNodes].some((n) => n.nodeType == 3 && n.data.trim()))
  .map((x) => parseFloat(getComputedStyle(x).fontSize)))"""


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/bots", "/bots/mine?tournament=1", "/tournaments/1", "/tournaments/1/hands"),
        *("/team", "/sign-in", "/organiser", "/api"),
    ],
)
def test_a_page_suits_a_keyboard_both_themes_and_a_phone_with_large_text(page, path):
    page.goto(path)
    expect(page.locator("[data-waiting]")).to_have_count(0, timeout=60_000)
    if path == "/organiser":  # it has every kind of control
        assert_tab_reaches_everything(page)
    page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
    if not page.locator(".chart").count():  # charts are slow to redraw, and the report has them too
        assert_readable_in_both_themes(page)
    browser = page.context.new_cdp_session(page)
    for text in (16, 32):
        browser.send("Page.setFontSizes", {"fontSizes": {"standard": text}})
        for width, height in ((320, 640), (640, 320)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("getComputedStyle(document.body).fontSize") == f"{text}px"
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.evaluate(SMALLEST_TEXT) >= 12


def test_a_page_says_when_its_server_is_gone_and_when_it_is_back(page):
    page.goto("/organiser")
    expect(notice := page.get_by_text("The server is not answering")).to_be_hidden()
    page.route("**/organiser", lambda route: route.fulfill(status=502, body="Bad gateway"))
    expect(notice).to_be_visible(timeout=60_000)
    page.unroute("**/organiser")
    expect(notice).to_be_hidden(timeout=60_000)


def test_a_form_that_is_sent_before_its_script_arrives_waits_for_it(page):
    held = []
    page.route("**/static/pages.js", lambda route: held.append(route))
    with page.expect_request("**/static/pages.js"):
        page.goto("/sign-in", wait_until="commit")
    page.fill("[name=token]", "a guess")
    page.press("[name=token]", "Enter")
    page.route("**/api/session", lambda route: route.fulfill(status=400, json={"detail": "Heard."}))
    held[0].continue_()
    expect(page.locator(".mistake")).to_have_text("Heard.", timeout=60_000)


def test_a_button_keeps_the_focus_when_its_part_of_the_page_is_replaced(page):
    page.goto("/organiser")
    page.locator("#submissions button").focus()
    for state in ("closed", "open"):
        page.keyboard.press("Enter")
        expect(page.locator("#submissions .badge")).to_contain_text(state, timeout=60_000)
        expect(page.locator("#submissions button")).to_be_focused()


def test_a_section_that_could_not_be_fetched_comes_when_the_server_is_back(page):
    page.route("**/sections/**", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.goto(f"/bots/flat17?tournament={NUMBER_OF['blackjack']}")
    expect(notice := page.get_by_text("The server is not answering")).to_be_visible(timeout=60_000)
    page.unroute("**/sections/**")
    expect(page.locator("#statistics")).to_contain_text("Bust", timeout=60_000)
    expect(notice).to_be_hidden()


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("time_limit", "0", "“Seconds for a decision” must be above 0"),
        ("hands", "99999999", "“Hands for a table” should be less than"),
        ("seats", "12", "No-limit hold'em has 2 to 9 seats"),
    ],
)
def test_a_form_names_a_mistake_by_its_own_label(page, field, typed, message):
    page.goto("/organiser")
    page.fill(f"[name={field}]", typed)
    page.click("#new-tournament button")
    expect(page.locator("#new-tournament .mistake")).to_contain_text(message, timeout=60_000)
