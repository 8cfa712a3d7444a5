"""The example game, installed outside the checkout, goes through the whole arena."""

import csv
import json
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from arena.cli import main
from tests.support.commands import hands_of, sql
from tests.support.games import EXAMPLE
from tests.support.pages import visiting
from tests.support.plugins import forget_plugins, install_games, variant
from tests.support.programs import needs_bubblewrap, needs_chromium
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

GAME = "--game=open-pineapple"
TERMS = [GAME, "--hands=20", "--seed=1", "--workers=1"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with what pip would install. pip itself would need the network, to build it."""
    folder = tmp_path_factory.mktemp("site")
    declared = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))
    for module in declared["tool"]["setuptools"]["py-modules"]:
        shutil.copy(EXAMPLE / f"{module}.py", folder)
    install_games(folder, declared["project"]["entry-points"]["arena.games"])
    return folder


@pytest.fixture
def uninstall(site, monkeypatch, cli):
    """Puts the plugin within reach, with a bot for it in mine.py, until the test calls this."""
    with monkeypatch.context() as installed:
        installed.syspath_prepend(site)
        installed.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        forget_plugins()
        cli("new", "mine", GAME)

        def remove():
            installed.undo()
            sys.modules.pop("open_pineapple", None)
            forget_plugins()

        yield remove


def discards():
    query = "SELECT hand_id, position FROM actions WHERE kind = 'discard' AND street = 'flop'"
    return sorted(sql(query))


def test_from_a_sandboxed_tournament_to_its_report(cli, uninstall):
    cli("tournament", "mine.py", "caller", *TERMS, "--isolation=sandbox")
    cli("tournament", "--resume", "--tournament=1", "random", "--workers=1")
    cli("tournament", "mine.py", "caller", "random", *TERMS, "--isolation=none", "--db=whole.db")
    assert hands_of() == hands_of("whole.db")
    assert sql("SELECT count(*) FROM faults") == [(0,)]
    assert discards() == sorted(sql("SELECT hand_id, position FROM results WHERE board != ''"))

    ((hand, cards),) = sql(
        "SELECT hand_id, cards FROM seats JOIN hands ON id = hand_id WHERE showdown LIMIT 1"
    )
    held = re.findall("..", cards)
    told = cli("show", hand).stdout
    (discarded,) = {*re.findall(r"discards (\w\w)", told)} & {*held}
    assert f"shows {' '.join(card for card in held if card != discarded)}" in told
    rows = json.loads(cli("hands", "--bot=mine", "--limit=100", "--json").stdout)
    assert len(rows) == 40
    assert re.search(r"mine +[\d.]+% \(\d+\)", cli("stats").stdout)
    cli("report")
    assert "open pineapple" in Path("report.html").read_text("utf-8").lower()

    readers = ["leaderboard"], ["export", "--format=csv"], ["export", "--format=jsonl"]
    before = [cli(*reader).stdout for reader in readers]
    assert len(list(csv.DictReader(before[1].splitlines()))) == 120
    uninstall()
    assert [cli(*reader).stdout for reader in readers] == before
    assert f"discards {discarded}" in cli("show", hand).stdout
    cli("report", "--out=later.html")
    refusal = cli("tournament", "--resume", "--tournament=1", "bluffer", status=2).stderr
    assert refusal == "Error: This needs the game open-pineapple, whose plugin is not installed.\n"


def test_a_person_discards_in_the_terminal(uninstall):
    command = ["play", "caller", GAME, "--hands=1", "--seed=1"]
    screen = CliRunner().invoke(main, command, "c\n2\nc\nc\nc\n", catch_exceptions=False).stdout
    assert re.search(r"you discard \w[♣♦♥♠]", screen)
    assert discards() == [(1, 0), (1, 1)]


@needs_chromium
def test_a_ladder_the_table_and_the_replayer(browser, uninstall):
    with serving() as server:
        settings = {"game": "open-pineapple", "hands": 10}
        ladder = server.organise(
            "POST", "/api/tournaments", kind="ladder", bots=["caller"], settings=settings
        )["id"]
        upload = server.submit(server.team("owls"), Path("mine.py").read_bytes())
        assert (upload["state"], upload["report"]["games"]) == ("accepted", ["open-pineapple"])
        server.finished(ladder, "owls", "caller")
        assert sql("SELECT count(*) FROM results WHERE bot = 'owls'") == [(10,)]
        assert sql("SELECT count(*) FROM faults") == [(0,)]

        organiser = {"Authorization": f"Bearer {server.organiser}"}
        options = {"extra_http_headers": organiser, "reduced_motion": "reduce"}
        with visiting(browser, server.url, **options) as page:
            page.goto("/play")
            page.check("[name=game][value=open-pineapple]")
            page.select_option("[name=seats]", "2")
            page.locator("[name=opponent]").first.select_option("caller")
            page.click("#sit")
            page.click("#call")
            expect(choices := page.locator("#choices button:enabled")).to_have_count(3)
            choices.first.click()
            expect(page.locator("#log")).to_contain_text("You discard")
            page.click("[data-size=max]")
            page.click("#raise")
            expect(page.locator("#stage")).to_have_attribute("data-status", "hand_over")
            ((hand,),) = sql("SELECT hand_id FROM results WHERE bot = 'you'")
            page.goto(f"/hands/{hand}")
            page.locator("#log li").filter(has_text="caller discards").click()
            expect(page.locator("#caption")).to_contain_text("caller discards")

    uninstall()
    variant("given.py")
    Path("other.py").write_text("open('ran', 'w')")
    with serving("--game=given.py", organiser=server.organiser) as server:
        for path in ("/", "/organiser", "/bots/owls", f"/tournaments/{ladder}/hands"):
            assert server.page(path, server.organiser)
        for path in (f"/tournaments/{ladder}", f"/hands/{hand}"):
            assert "Open pineapple" in server.page(path, server.organiser)
        offered = server.page("/play", server.organiser)
        assert "Open pineapple" not in offered
        assert "Three-card poker" in offered
        assert "Pot-limit Omaha" in offered
        check_that_only_given_files_are_run(server)


def check_that_only_given_files_are_run(server):
    for path, body in [
        ("/api/tournaments", {"settings": {"game": "other.py"}}),
        ("/api/tournaments", {"kind": "final", "settings": {"game": "other.py"}}),
        ("/api/tables", {"game": "other.py", "opponents": ["caller"]}),
    ]:
        answer = server.request("POST", path, server.organiser, json=body)
        assert "There is no game 'other.py'" in answer.text
    assert not Path("ran").exists()
    settings = {"game": "three-card", "hands": 10}
    started = server.organise(
        "POST", "/api/tournaments", bots=["caller", "bluffer"], settings=settings
    )
    server.finished(started["id"])
    assert sql("SELECT count(*) FROM results WHERE game = 'three-card'") == [(20,)]
