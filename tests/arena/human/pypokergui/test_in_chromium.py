import re
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.bots import native, stock, write
from tests.support.commands import has_ended, notes_of, sql, wait_until
from tests.support.pages import visiting
from tests.support.phones import SIDEWAYS, UPRIGHT, misfits
from tests.support.programs import needs_chromium, needs_pypokergui

pytestmark = [needs_chromium, needs_pypokergui, pytest.mark.slow]

expect.set_options(timeout=60_000)

FORM = "#declare_action_form"
MARKUP = "<img src=x onerror=alert(1)>"


def register(page, name):
    page.fill("#message", name)
    page.get_by_role("button", name="Register").click()


def start_poker(page):
    page.get_by_role("button", name="Start Poker").click()


def declare(page, action, amount=""):
    page.locator(f"{FORM} [name=amount]").fill(amount)
    page.check(f"{FORM} [value={action}]")
    page.click(f"{FORM} [type=submit]")


def play(page, action):
    """Returns once the answer is taken."""
    page.wait_for_selector(FORM)
    turn = page.input_value("[name=turn]")
    declare(page, action)
    page.wait_for_function(
        f"turn => $('[name=turn]').val() !== turn || !$('{FORM}').is(':visible')", arg=turn
    )


def call_to_the_end(page):
    while page.wait_for_selector(f"{FORM}:visible, #play_again:visible").get_attribute("action"):
        play(page, "call")


def final_stacks(page):
    names, stacks = (page.locator(f"#game_result td:nth-child({n})") for n in (2, 3))
    return dict(zip(names.all_inner_texts(), map(int, stacks.all_inner_texts()), strict=True))


def own_cards(page):
    return page.locator(".holding").first.locator("img").evaluate_all("all => all.map(x => x.alt)")


def as_pictures(cards):
    return [suit.upper() + rank for rank, suit in re.findall("(.)(.)", cards)]


def test_whole_hands_with_bad_raises_a_reload_and_a_fold_are_stored(browser, serving):
    with serving("caller", "--hands=2") as url, visiting(browser, url) as page:
        page.goto("/")
        register(page, "Ann")
        expect(page.locator("#player_box")).to_contain_text("Ann")
        start_poker(page)
        for amount, why in [("", "needs an amount"), ("15", "15 is too small")]:
            declare(page, "raise", amount)
            expect(page.locator("#problem")).to_contain_text(f"{why}. You can raise to 20–1,000.")
        declare(page, "raise", "60")
        expect(page.locator("#table")).to_contain_text("Round 1 ( FLOP )")
        expect(page.locator("#problem")).to_have_count(0)
        table, cards = page.inner_text("#table"), own_cards(page)
        assert "$120" in table
        assert page.locator(".color-ai").count() == page.locator(".color-human").count() == 1

        page.reload()
        expect(page.locator(FORM)).to_be_visible()
        assert (page.inner_text("#table"), own_cards(page)) == (table, cards)
        for action in ("call", "call", "call", "fold"):
            play(page, action)
        expect(page.locator("#game_result")).to_be_visible()

        totals = sql("SELECT bot, 1000 + sum(won) FROM results GROUP BY bot")
        assert final_stacks(page) == dict(totals)
        first, second = sql(
            "SELECT cards, saw_showdown FROM results WHERE bot = 'Ann' ORDER BY deal"
        )
        assert (as_pictures(first[0]), first[1], second[1]) == (cards, 1, 0)
        moves = "SELECT hand_id, kind, amount FROM actions WHERE kind IN ('raise', 'bet', 'fold')"
        assert sql(moves) == [(1, "raise", 60), (2, "fold", 0)]

        page.click("#play_again")
        expect(page.locator("#table")).to_contain_text("Round 1 ( PREFLOP )")
        expect(page.locator(FORM)).to_be_visible()
        assert own_cards(page) != cards
    assert sql("SELECT kind, finished_at IS NULL FROM events") == [("play", 0)] * 2


def test_a_yaml_game_has_its_players_rounds_and_blinds_and_names_stay_text(browser, serving):
    for folder, answer in [("a", "'call', valid_actions[1]['amount']"), ("b", "'fold', 0")]:
        stock(f"club/{folder}/bot.py", f"return {answer}", "def setup_ai(): return OldPlayer()")
    config = f"""
        max_round: 2
        initial_stack: 500
        small_blind: 10
        ante: 0
        blind_structure:
          2: {{small_blind: 25, ante: 5}}
        ai_players:
          - {{name: "--> {MARKUP}", path: a/bot.py}}
          - {{name: folder, path: b/bot.py}}
        """
    arguments = ("--config", write("club/poker_conf.yaml", config))
    with serving(*arguments) as url, visiting(browser, url) as page:
        page.goto("/")
        expect(page.locator("#game_rule td")).to_have_text(["2", "500", "10", "0"])
        register(page, f"--> {MARKUP}")
        expect(page.locator("#problem")).to_contain_text(f"A bot here is called --> {MARKUP}.")
        register(page, MARKUP)
        expect(page.locator("#player_box tbody tr")).to_have_count(3)
        start_poker(page)
        expect(page.locator(".player-name")).to_have_text([MARKUP, f"--> {MARKUP}", "folder"])
        call_to_the_end(page)
        expect(page.locator("#stakes")).to_have_text("Blinds 25/50, ante 5")
        totals = sql("SELECT bot, 500 + sum(won) FROM results GROUP BY bot")
        assert final_stacks(page) == dict(totals)
    assert sql("SELECT big_blind FROM hands ORDER BY id") == [(20,), (50,)]
    assert sql("SELECT DISTINCT bot FROM results WHERE NOT saw_showdown") == [("folder",)]


def test_bots_that_crash_and_hang_show_only_the_kind_of_fault(browser, serving):
    bots = (
        native("crasher.py", "raise ValueError('I hold ' + str(view.hole))"),
        native("sleeper.py", "time.sleep(600)"),
    )
    with serving(*bots, "--hands=1", "--time-limit=0.3") as url, visiting(browser, url) as page:
        frames = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda x: frames.append(x)))
        page.goto("/")
        start_poker(page)
        call_to_the_end(page)
        faults = page.locator(".fault").all_inner_texts()
    assert sorted(faults) == [
        "Fault by crasher: crash, in 1 round",
        "Fault by sleeper: timeout, in 1 round",
    ]
    assert "I hold" in notes_of("faults", "crasher")[0]
    assert "Fault by crasher" in frames[-1]
    assert "I hold" not in "".join(frames)


def test_two_tabs_share_the_seat_and_ctrl_c_ends_the_bots(browser, serving):
    native("mine.py", init="open('pid', 'w').write(str(os.getpid()))")
    with serving("mine.py", "--game=limit") as url, visiting(browser, url) as page:
        page.goto("/")
        with visiting(browser, url) as other:
            other.goto("/")
            start_poker(other)
            page.check(f"{FORM} [value=raise]")
            page.click(f"{FORM} [type=submit]")  # the only size is filled in
            expect(other.locator("#pot")).to_contain_text("$40")
            play(other, "fold")
        expect(page.locator("#table")).to_contain_text("Round 2")
        play(page, "fold")
        expect(page.locator("#table")).to_contain_text("Round 3")
        bot = psutil.Process(int(Path("pid").read_text()))
    wait_until(lambda: has_ended(bot))
    assert sql("SELECT won FROM results WHERE bot = 'you' ORDER BY deal") == [(-20,), (-10,)]


def test_on_a_phone_with_double_clicks_and_a_name_that_is_not_registered(browser, serving):
    phone = {"viewport": UPRIGHT, "is_mobile": True}
    with serving("caller", "--seats=6") as url, visiting(browser, url, **phone) as page:
        page.goto("/")
        assert page.evaluate("innerWidth") == UPRIGHT["width"]
        page.fill("#message", "caller")
        start_poker(page)
        expect(page.locator("#problem")).to_contain_text("A bot here is called caller.")
        page.fill("#message", "Ann")
        start_poker(page)
        expect(page.locator(".player-name").first).to_have_text("Ann")
        expect(button := page.locator(f"{FORM} [type=submit]")).to_be_enabled()
        page.clock.pause_at("2100-01-01")
        button.click()
        expect(page.locator("#table")).to_contain_text(re.compile("FLOP.*Next to act", re.DOTALL))
        page.clock.run_for(250)
        assert (button.is_visible(), button.is_enabled()) == (True, False)
        page.clock.run_for(400)
        assert button.is_enabled()
        for screen in (UPRIGHT, SIDEWAYS):
            page.set_viewport_size(screen)
            needed = f"{FORM} :is(button, input), .card, .player-name"
            assert misfits(page, needed, "#container") == [], screen
