"""The report in real Chromium, with names and output that look like markup."""

from contextlib import chdir

import pytest
from playwright.sync_api import expect

import arena
from arena.analysis.reports.report import write_report
from tests.arena.analysis.reports.accessibility import (
    assert_readable_in_both_themes,
    assert_tab_reaches_everything,
)
from tests.arena.analysis.reports.learner import MARKUP, train
from tests.support.bots import native
from tests.support.commands import sql
from tests.support.programs import needs_chromium

pytestmark = [pytest.mark.slow, needs_chromium]

NAMES = ["</script><!--", "<b>%{x}</b>&amp;", "<a href='#'>1</a>", "W" * 120]
OUTPUT = "</pre><img src=x onerror=alert(1)>"


def on_a_phone(browser, report):
    """The page, and a list that collects its errors and requests."""
    address = report.resolve().as_uri()
    page = browser.new_page(viewport={"width": 375, "height": 800}, offline=True)
    surprises = []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: surprises.append(what))
    page.on("request", lambda sent: sent.url == address or surprises.append(sent))
    page.goto(address, timeout=120_000)
    return page, surprises


@pytest.fixture(scope="module")
def opened(browser, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("report")):
        act = f"""
            print({OUTPUT!r}, "y" * 300)
            if view.street == "flop":
                raise ValueError({OUTPUT!r})
            return raise_to(view.max_raise_to) if view.can_raise and view.hole[0] > "A" else CALL
        """
        bots = [native("noisy.py", act), "random", "bluffer", "caller"]
        arena.run_tournament(bots, hands=100, seed=1, workers=1, isolation="none")
        for entry, name in enumerate(NAMES, 1):
            sql("UPDATE entries SET label = ? WHERE id = ?", name, entry)
        return on_a_phone(browser, write_report())


@pytest.fixture
def page(opened):
    page, surprises = opened
    yield page
    assert not surprises


def test_every_chart_draws_and_nothing_overflows_a_phone(page):
    expect(page.locator("#crosstable .hm image")).to_have_count(1)
    expect(page.locator("#winnings .js-line")).to_have_count(2 * len(NAMES))
    expect(page.locator("#styles .point")).to_have_count(2 * len(NAMES))
    expect(page.locator("#profiles .hm image")).to_have_count(3)
    page.locator(".leaderboard a").last.click()  # opens that bot's profile
    expect(page.locator("#profiles .hm image")).to_have_count(6, timeout=60_000)
    page.evaluate("document.querySelectorAll('.hand').forEach(hand => hand.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_legend_hides_a_bot_in_both_charts(page):
    box = page.locator(".legend input").first
    box.uncheck()
    expect(page.locator("#winnings .js-line")).to_have_count(2 * len(NAMES) - 2)
    real, adjusted = page.locator("#winnings .chart").evaluate_all(
        "charts => charts.map(chart => chart.layout.yaxis.range)"
    )
    assert real == adjusted
    box.check()


def test_it_can_be_read_in_both_themes_and_by_keyboard(page):
    box = page.locator(".legend input").first
    box.uncheck()
    assert_readable_in_both_themes(page)
    expect(page.locator("#winnings .js-line")).to_have_count(2 * len(NAMES) - 2)  # though redrawn
    box.check()
    assert_tab_reaches_everything(page)


def test_names_and_output_stay_text(page):
    for where in (".leaderboard bdi", ".legend bdi", ".groups bdi", "#profiles h3"):
        assert sorted(page.locator(where).all_text_contents()) == sorted(NAMES)
    for where in ("#crosstable .xtick", "#crosstable .ytick", "#styles .textpoint"):
        assert set(NAMES[:3]) < set(page.locator(where).all_text_contents())
    assert OUTPUT in "".join(page.locator("#hands pre").all_text_contents())
    assert OUTPUT in page.locator("#faults").text_content()
    expect(page.locator("img, .chart a")).to_have_count(0)


def test_names_stay_text_under_the_pointer(page):
    ranked = page.locator(".leaderboard bdi").all_text_contents()
    for number, name in enumerate(ranked):
        for section, point in (
            ("#crosstable", {"xval": number, "yval": number - 1 if number else 1}),
            ("#winnings", [{"curveNumber": len(NAMES) + number, "pointNumber": 5}]),
            ("#styles", [{"curveNumber": 0, "pointNumber": number}]),
        ):
            chart = page.locator(f"{section} .chart").first
            chart.evaluate("(chart, point) => Plotly.Fx.hover(chart, point)", point)
            expect(chart.locator(".hovertext")).to_contain_text(name if name in NAMES[:3] else "W")


def test_learning_curves_draw_and_a_box_hides_every_seed_of_a_setting(browser):
    for options in (",rate=2", ",rate=2", f",notes='{OUTPUT}'"):
        train(options, against="random")
    page, surprises = on_a_phone(browser, write_report())
    overlaid = page.locator(".curves > div > .columns .js-line")
    expect(overlaid).to_have_count(3 * 3)
    page.locator(".legend input").first.uncheck()
    expect(overlaid).to_have_count(3)
    last = page.locator("details").last
    last.locator("summary").click()
    expect(last.locator(".ytick", has_text="same")).to_have_count(2)
    expect(last.locator(".xtick", has_text=MARKUP)).to_have_count(1)
    last.get_by_label(MARKUP).first.uncheck()
    expect(last.locator(".js-line")).to_have_count(0)
    expect(page.locator("img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert not surprises
