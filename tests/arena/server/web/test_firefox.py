"""The report and the replayer, in real Firefox."""

from contextlib import chdir
from types import SimpleNamespace

import pytest

import arena
from arena.analysis.reports.report import write_report
from tests.support.commands import wait_until
from tests.support.databases import database_in
from tests.support.firefox import END, RIGHT_ARROW, firefox_tab, needs_firefox
from tests.support.server import serving

pytestmark = [needs_firefox, pytest.mark.slow]

BOTS = ["random", "bluffer", "caller"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("played")):
        db = database_in(folder)
        arena.run_tournament(BOTS, hands=100, seed=1, workers=1, isolation="none", db=db)
        return SimpleNamespace(db=db, report=write_report(db=db).resolve())


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with firefox_tab(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(firefox):
    """No script may fail. One more is made to, since silence could mean that none is heard."""
    firefox.errors.clear()
    yield firefox
    firefox.evaluate("setTimeout(() => { throw new Error('on purpose'); })")
    wait_until(lambda: firefox.evaluate("true") and "Error: on purpose" in firefox.errors)
    assert firefox.errors == ["Error: on purpose"]


def test_the_report_draws_its_charts(tab, played):
    tab.open(played.report.as_uri())
    tab.wait_for("#crosstable .hm image")
    tab.wait_for("#winnings .js-line", 2 * len(BOTS))  # real and adjusted
    tab.wait_for("#styles .point", 2 * len(BOTS))
    lines = "[...document.querySelectorAll('#winnings .js-line')]"
    assert min(tab.evaluate(f"{lines}.map(line => line.getBoundingClientRect().width)")) > 100
    assert sorted(tab.texts("#crosstable .ytick")) == sorted(BOTS)
    tab.click(".legend input")
    tab.wait_for("#winnings .js-line", 2 * len(BOTS) - 2)


def test_the_replayer_steps_and_plays(tab, played):
    def step():
        return int(tab.texts("#progress")[0].split(" / ")[0])

    hand = arena.find_hands(db=played.db, showdown=True, limit=1)[0]
    with serving("--db", played.db) as server:
        frames = server.get(f"/api/hands/{hand.id}/frames")
        tab.open(f"{server.url}/hands/{hand.id}")
        tab.wait_for("#log li", len(frames))
    assert tab.texts("#caption") == [frames[0]["caption"]]
    tab.press(RIGHT_ARROW)
    assert (step(), tab.texts("#caption")) == (2, [frames[1]["caption"]])
    tab.click("#forward")
    assert step() == 3
    tab.press(" ")
    assert tab.texts("#autoplay") == ["Pause"]
    wait_until(lambda: step() > 4)
    tab.press(END)
    assert (step(), tab.texts("#autoplay")) == (len(frames), ["Play"])
    board = "[...document.querySelectorAll('.table-board .playing-card')]"
    assert "".join(tab.evaluate(f"{board}.map(card => card.dataset.card)")) == hand.board
    assert min(tab.evaluate(f"{board}.map(card => card.offsetWidth)")) > 30
