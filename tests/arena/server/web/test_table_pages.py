"""The table and the replayer, in real Chromium."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.arena.analysis.reports.accessibility import (
    assert_readable_in_both_themes,
    assert_tab_reaches_everything,
)
from tests.support.bots import native
from tests.support.commands import sql
from tests.support.databases import database_in
from tests.support.games import EXAMPLE
from tests.support.pages import PHONE, replay_to_the_end, visiting
from tests.support.phones import SIDEWAYS, UPRIGHT, misfits
from tests.support.programs import needs_chromium
from tests.support.server import serving

pytestmark = [needs_chromium, pytest.mark.slow]

MARKUP = "<img src=x onerror=alert(1)>"
STILL = {"reduced_motion": "reduce"}  # quicker. The first test has the animations
ON_A_PHONE = {"viewport": PHONE, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table_pages")
    noisy = native(folder / "noisy.py", f"print({MARKUP!r}); raise ValueError('private')")
    quitter = native(folder / "quitter.py", "os._exit(1)")
    (plugin := folder / "pineapple-1.dist-info").mkdir()
    (plugin / "METADATA").write_text("Name: pineapple\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[arena.games]\nopen-pineapple = open_pineapple:GAME")
    search_path = (folder, EXAMPLE, os.environ["PYTHONPATH"])
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, search_path))}
    with serving(noisy, quitter, "--db", db := database_in(folder), cwd=folder, env=env) as server:
        server.db = db
        yield server


@pytest.fixture
def team_page(browser, server, request):
    """Signed in as a team of its own, which has its own allowance of tables."""
    headers = {"Authorization": f"Bearer {server.team(request.node.name[:60])}"}
    with visiting(browser, server.url, extra_http_headers=headers, **STILL) as page:
        yield page


def sit(page, game="holdem", seats=2, opponents=()):
    page.goto("/play")
    page.check(f"[name=game][value={game}]")
    page.select_option("[name=seats]", str(seats))
    for number, name in enumerate(opponents):
        page.locator("[name=opponent]").nth(number).select_option(name)
    with page.expect_response("**/api/tables") as opened:
        page.click("#sit")
    return opened.value.json()["table"]["tournament"]


def status(page):
    """Once the person has something to do. The bots' moves are skipped, with the space bar."""
    return page.wait_for_function(
        """() => {
            const stage = document.getElementById("stage");
            if (stage.hidden) return false;
            if (stage.dataset.status !== "waiting") return stage.dataset.status;
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: " ", bubbles: true}));
        }""",
        polling=20,
    ).json_value()


def press(page, *keys):
    assert status(page) == ("hand_over" if keys == ("Space",) else "your_turn")
    for key in keys:
        page.keyboard.press(key)


def finish(page, key):
    while status(page) == "your_turn":
        page.keyboard.press(key)


def click_twice(page, selector):
    """Click a button, and then whatever is in its place 250 ms later, by the page's own clock."""
    page.locator(selector).click(trial=True)
    page.locator(selector).evaluate(
        """async (button) => {
            const { x, y, width, height } = button.getBoundingClientRect();
            button.click();
            await new Promise((resolve) => setTimeout(resolve, 250));
            document.elementFromPoint(x + width / 2, y + height / 2).click();
        }"""
    )


def cards(page, where):
    found = page.locator(f"{where} .playing-card")
    return "".join(found.evaluate_all("cards => cards.map(card => card.dataset.card)"))


def stored(server, event, bot="you"):
    """The id, cards and result of each of a player's hands."""
    query = (
        "SELECT hand_id, cards, won FROM seats JOIN entries ON entries.id = entry_id"
        " WHERE event_id = ? AND label = ? ORDER BY hand_id"
    )
    return sql(query, event, bot, db=server.db)


def own_moves(server, hand):
    query = (
        "SELECT kind, amount FROM actions JOIN results USING (hand_id, position)"
        " WHERE hand_id = ? AND bot = 'you' ORDER BY number"
    )
    return sql(query, hand, db=server.db)


def test_a_raise_a_reload_and_a_fold_by_mouse(browser, server):
    with visiting(browser, server.url) as page:
        event = sit(page, opponents=["caller"])
        page.click("[data-size=pot]")
        page.get_by_role("button", name="Raise to 30").click()
        expect(page.locator("#log li")).to_contain_text(["You raise to 30", "caller calls 20"])
        expect(page.locator("#raise")).to_be_enabled()
        hole, flop = cards(page, ".own"), cards(page, ".table-board")
        page.reload()
        expect(page.locator(".table-pot")).to_have_text("Pot 60")
        assert (cards(page, ".own"), cards(page, ".table-board")) == (hole, flop)
        assert cards(page, ".table-seat:not(.own)") == "????"
        page.fill("#amount", "5")
        page.click("#raise")  # too little, so nothing is sent
        page.fill("#slider", "1")
        page.get_by_role("button", name="All-in 970").click()
        assert status(page) == "hand_over"
        shown = cards(page, ".table-seat:not(.own)")
        page.click("#next")
        page.click("#fold")
        assert status(page) == "hand_over"
        (first, held, won), (second, _, _) = stored(server, event)
        assert (held, stored(server, event, "caller")[0][1]) == (hole, shown)
        assert own_moves(server, first) == [("raise", 30), ("bet", 970)]
        assert own_moves(server, second) == [("fold", 0)]
        score = f"{int(won) - 5:+,}".replace("-", "−")
        expect(page.locator("#scores td").first).to_have_text(score)
        page.click("#leave")
        expect(page.locator("#farewell")).to_contain_text(f"Your score: {score}")


def test_two_people_at_once_by_keyboard_and_on_a_phone(browser, server):
    with (
        visiting(browser, server.url, **STILL) as desk,
        visiting(browser, server.url, **ON_A_PHONE, **STILL) as phone,
    ):
        heads_up, full = sit(desk, opponents=["caller"]), sit(phone, "holdem", 9, ["caller"] * 8)
        press(desk, "4", "5", "Enter")
        assert status(phone) == "your_turn"
        for part in phone.locator(".table-seat, .play-controls :is(button, input):visible").all():
            box = part.bounding_box()
            assert 0 <= box["x"] <= PHONE["width"] - box["width"]
            assert 0 <= box["y"] <= PHONE["height"] - box["height"]
        phone.tap("[data-size=half_pot]")
        phone.tap("#raise")
        press(desk, "p", "ArrowUp", "b")
        while status(phone) == "your_turn":
            phone.tap("#call")
        finish(desk, "c")
        press(desk, "Space")
        press(desk, "f")
        assert status(desk) == "hand_over"
        assert [own_moves(server, hand) for hand, *_ in stored(server, heads_up)] == [
            [("raise", 45), ("bet", 95), ("check", 0), ("check", 0)],
            [("fold", 0)],
        ]
        ((hand, held, _),) = stored(server, full)
        assert (own_moves(server, hand)[0], cards(phone, ".own")) == (("raise", 55), held)
        for page in (desk, phone):
            page.click("#leave")
            expect(page.locator("#lobby")).to_be_visible()


@pytest.mark.parametrize(("game", "move"), [("leduc", ("bet", 2)), ("limit", ("raise", 20))])
def test_games_with_fixed_bets(browser, server, game, move):
    with visiting(browser, server.url, **STILL) as page:
        event = sit(page, game, opponents=["caller"])
        press(page, "r")
        expect(page.locator("#sizing")).to_be_hidden()
        finish(page, "c")
        ((hand, held, _),) = stored(server, event)
        assert (own_moves(server, hand)[0], cards(page, ".own")) == (move, held)
        page.click("#leave")
        expect(page.locator("#lobby")).to_be_visible()


def test_pot_limit_stops_at_the_pot(team_page, server):
    event = sit(page := team_page, "omaha", opponents=["caller"])
    press(page, "a")
    expect(page.locator("#most")).to_contain_text("Max")
    page.get_by_role("button", name="Raise to 30").click()
    press(page, "6", "1", "Enter")  # more than the pot, so nothing is sent
    press(page, "p", "r")
    finish(page, "c")
    ((hand, held, _),) = stored(server, event)
    assert (own_moves(server, hand)[:2], cards(page, ".own")) == (
        [("raise", 30), ("bet", 60)],
        held,
    )


def test_a_discard_by_key_and_by_mouse_and_in_the_replayer(team_page, server):
    event = sit(page := team_page, "open-pineapple", opponents=["caller"])
    for by_key in (True, False):
        press(page, "c")
        assert status(page) == "your_turn"
        first, second, third = re.findall("..", cards(page, ".own"))
        expect(page.locator("#call")).to_be_hidden()
        if by_key:
            press(page, "c", "r", "2")  # only the last has a button
        else:
            page.get_by_role("button", name=f"Discard {second}").click()
        assert status(page) == "your_turn"
        assert cards(page, ".own .seat-cards") == first + third
        assert cards(page, ".own .seat-discards") == second
        theirs = cards(page, ".table-seat:not(.own)")
        finish(page, "c")
        assert theirs[:4] == "????"
        assert theirs[4:] in re.findall("..", stored(server, event, "caller")[-1][1])
        if by_key:
            press(page, "Space")
    page.click("#leave")
    page.get_by_text("See your hands").click()
    page.click(f"a[href^='/hands/{stored(server, event)[-1][0]}?']")
    expect(page.locator(".own .seat-cards .playing-card")).to_have_count(3)
    page.keyboard.press("End")
    expect(page.locator(".own .seat-discards .playing-card")).to_have_attribute("data-card", second)
    assert cards(page, ".own .seat-cards") == first + third


def test_blackjack_alone(browser, server):
    with visiting(browser, server.url, **STILL) as page:
        event = sit(page, "blackjack", seats=1)
        for key, kind in (("h", "hit"), ("s", "stand")):
            while status(page) == "hand_over":  # as it is at once, when 21 is dealt
                page.keyboard.press("Space")
            finish(page, key)
            hand, held, _ = stored(server, event)[-1]
            assert (set(own_moves(server, hand)), cards(page, ".own")) == ({(kind, 0)}, held)
        expect(page.locator(".table-dealer")).to_contain_text("Dealer: ")
        page.click("#leave")
        expect(page.locator("#lobby")).to_be_visible()


def test_a_refusal_and_a_table_that_has_gone(browser, server):
    with visiting(browser, server.url, refusals=[400, 404]) as page:
        page.add_init_script("localStorage.setItem('arena-table', 'from an earlier server')")
        page.goto("/play")
        expect(page.locator("#farewell")).to_have_text("Your table is no longer open.")
        page.fill("[name=stack]", "9000")
        page.click("#sit")
        expect(page.locator("#form-notice")).to_contain_text("at most 500 big blinds")


def test_the_replayer(browser, server):
    organiser = {"Authorization": f"Bearer {server.organiser}"}
    with visiting(browser, server.url, extra_http_headers=organiser, **STILL) as page:
        event = sit(page, "holdem", 3, ["caller", "noisy"])
        finish(page, "c")
        expect(page.locator("#log li").last).to_have_text("Fault by noisy: crash")
        ((hand, held, _),) = stored(server, event, "noisy")
        page.goto(f"/hands/{hand}")
        caption, lines = page.locator("#caption"), page.locator("#log li")
        expect(caption).to_have_text("You post 5. caller posts 10")
        assert cards(page, "[aria-label^=noisy]") == held
        page.keyboard.press("ArrowRight")
        expect(caption).to_have_text("noisy folds")
        page.click("#forward")
        expect(caption).to_have_text("You call 5")
        page.keyboard.press("Space")  # plays, and does not press the button again
        expect(page.locator("#autoplay")).to_have_text("Pause")
        page.keyboard.press("End")
        expect(caption).to_contain_text("collect")
        assert len(cards(page, ".table-board")) == 10
        lines.filter(has_text="Flop").click()
        page.keyboard.press("ArrowLeft")
        assert (caption.inner_text(), cards(page, ".table-board")) == ("caller checks", "")
        page.fill("#slider", str(lines.count() - 2))
        page.keyboard.press("Space")
        expect(caption).to_contain_text("collect")
        expect(page.locator("#autoplay")).to_have_text("Play")
        expect(page.locator(".replay-notes pre")).to_contain_text(["ValueError: private", MARKUP])
        assert page.get_attribute(".replay-title a", "href") == f"/tournaments/{event}"


def test_a_double_click_or_key_press_answers_once(team_page, server):
    def where():
        return status(page), page.locator(".log-heading").last.inner_text()

    shove_and_skip_twice = """async () => {
        const press = (key) =>
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
        press("r");
        while (!document.querySelector("#log [data-event=showdown]")) await pause(20);
        press(" ");
        await pause(250);
        press(" ");
    }"""
    event = sit(page := team_page, opponents=["caller"])
    page.click("[data-size=max]")
    page.evaluate(shove_and_skip_twice)
    assert where() == ("hand_over", "Hand 1")
    click_twice(page, "#next")
    assert where() == ("your_turn", "Hand 2")
    click_twice(page, "#fold")
    assert where() == ("hand_over", "Hand 2")
    moves = [own_moves(server, hand) for hand, *_ in stored(server, event)]
    assert moves == [[("raise", 1000)], [("fold", 0)]]


def test_digits_after_a_preset_or_an_arrow_start_a_new_amount(team_page):
    sit(page := team_page, opponents=["caller"])
    for keys, amount in (("50p80", 80), ("a120", 120), (["ArrowUp", "4", "5"], 45)):
        press(page, *keys)
        expect(page.locator("#raise span")).to_have_text(f"Raise to {amount}")


def test_each_tab_keeps_its_own_table_and_a_closed_one_is_found_again(team_page):
    first, second = team_page, team_page.context.new_page()
    sit(first, opponents=["caller"])
    status(first)
    sit(second, "leduc", opponents=["random"])
    for page, opponent in ((first, "caller"), (second, "random")):
        page.reload()
        expect(page.locator("#scores th")).to_have_text(["you", opponent])
    second.goto("/bots")
    second.close()
    (third := first.context.new_page()).goto("/play")
    expect(third.locator("#scores th")).to_have_text(["you", "random"])


def test_a_forfeit_stays_noted(team_page):
    sit(page := team_page, opponents=["quitter"])
    for _ in range(4):
        finish(page, "c")
        press(page, "Space")
    status(page)
    page.reload()
    note = "quitter has forfeited (crash), and only checks or folds from now on."
    expect(page.locator("#forfeits")).to_have_text(note)
    expect(page.locator(".forfeited .seat-name")).to_have_text("quitter")


@pytest.mark.parametrize(
    ("game", "opponent", "key", "unit", "foreign"),
    [
        ("leduc", "caller", "c", "chips", r"\bbb\b|blind"),
        ("blackjack", "flat17", "s", "stakes", r"\bbb\b|blind|board|showdown|chips|\bpot\b"),
    ],
    ids=["leduc", "blackjack"],
)
def test_a_link_leads_to_the_hands_in_their_own_words(
    team_page, server, game, opponent, key, unit, foreign
):
    def check_words():
        words = page.locator("body").aria_snapshot()
        words = re.sub(r"/url: .*", "", words)  # a key is random letters
        assert (f"in {unit}" in words, re.findall(f"(?i){foreign}", words)) == (True, [])

    event = sit(page := team_page, game, opponents=[opponent])
    finish(page, key)
    check_words()
    page.click("#leave")
    url = page.get_by_role("link", name="See your hands").get_attribute("href")
    page.reload()
    expect(page.locator("#sessions a")).to_have_attribute("href", url)
    page.get_by_role("link", name=f"with {opponent}: 1 hand").click()
    expect(page.locator("h1")).to_have_text("Your hands")
    check_words()
    ((hand, held, _),) = stored(server, event)
    page.get_by_role("link", name=str(hand), exact=True).click()
    replay_to_the_end(page)
    assert cards(page, ".own") == held
    check_words()


def test_the_table_and_the_replayer_fit_a_phone_either_way_up_and_with_large_text(team_page):
    def check_fit():
        for text_size in ("100%", "200%"):
            page.evaluate("size => document.documentElement.style.fontSize = size", text_size)
            for screen in (SIDEWAYS, UPRIGHT):
                page.set_viewport_size(screen)
                page.evaluate("new Promise(requestAnimationFrame)")  # by then it has scrolled
                needed = "#floor :is(button, input, .seat-plate, .table-board, .own .playing-card)"
                assert misfits(page, needed, "#stage") == [], (text_size, screen)

    (page := team_page).set_viewport_size(UPRIGHT)
    sit(page, "holdem", 9, ["caller"] * 8)
    press(page, "a")
    check_fit()
    press(page, "r")
    status(page)
    page.click("#leave")
    page.get_by_role("link", name="See your hands").click()
    page.click(".hand-rows a")
    replay_to_the_end(page)
    check_fit()


def test_a_hand_is_reviewed_beside_the_table_and_then_in_the_replayer(team_page, server):
    page = team_page
    page.set_viewport_size(UPRIGHT)
    event = sit(page, "leduc", opponents=["cfr"])
    assert status(page) == "your_turn"
    expect(page.locator("#ask-review")).to_be_hidden()
    finish(page, "c")
    assert not misfits(page, "#next, #ask-review", ".play-actions")
    waiting = {"status": "waiting", "ahead": 2, "reason": "", "reviews": []}
    page.route("**/reviews?*", lambda route: route.fulfill(json=waiting))
    page.keyboard.press("v")
    expect(page.locator(".review-notice")).to_contain_text("Waiting for its turn on the server")
    press(page, "Space")  # play goes on meanwhile
    page.unroute("**/reviews?*")
    expect(page.locator("#review")).to_contain_text("That is cfr's opinion")
    expect(page.locator("#review h2")).to_have_text("Review of hand 1")
    assert status(page) == "your_turn"
    hand, card, _ = stored(server, event)[0]
    expect(page.locator(".range-grid span")).to_have_text(["J", "Q", "K"])
    expect(page.locator(".range-grid .held")).to_have_text(card[0])
    page.locator("#review").scroll_into_view_if_needed()
    assert not misfits(page, "#review button", "#review")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#review")).to_be_hidden()

    (review,) = server.get(f"/api/hands/{hand}/reviews", server.organiser)
    first, *_, last = review["moves"]
    page.click("#leave")
    key = page.get_by_role("link", name="See your hands").get_attribute("href").partition("?")[2]
    page.goto(f"/hands/{hand}?{key}&move={last['number']}")
    chosen, current = page.locator(".review-moves [aria-pressed=true]"), "#log [aria-current]"
    expect(chosen).to_contain_text(last["street"])
    expect(page.locator(current)).to_contain_text(last["candidates"][last["taken"]]["kind"])
    assert page.locator("#log .review-cost").count() == len(review["moves"])
    assert page.locator(f"{current} .review-cost").count() == 1
    page.keyboard.press("Home")
    expect(chosen).to_contain_text(first["street"])
    mix = [f"{each['chance']:.0%}" for each in first["candidates"]]
    expect(page.locator(".review-mix")).to_have_text(mix)
    assert_readable_in_both_themes(page)
    assert_tab_reaches_everything(page)
    page.locator(".range-grid").focus()
    for arrow, name in (("ArrowLeft", "J"), ("ArrowRight", "K")):
        page.keyboard.press(arrow), page.keyboard.press(arrow)
        expect(page.locator(".range-words b")).to_have_text(name)
    expect(page.locator("#progress")).to_contain_text("1 /")
