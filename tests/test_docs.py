"""The manual's examples run, and its lists match the code."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import arena
import arena.env
import arena.odds
import arena.testing
from storage.schema import metadata
from tests.support import command_reference
from tests.support.commands import by_label, sql

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.slow
def test_the_tutorial_goes_from_nothing_to_a_bot_that_wins(cli):
    for name, source in zip(("bully", "wary"), blocks("guides/tutorial.md", "python"), strict=True):
        Path(f"{name}.py").write_text(source)
    # With one worker, the hands are stored in the order that the page's numbers come from.
    one_worker = ("tournament", "review", "compare", "tune")
    printed = {}
    for line in "".join(blocks("guides/tutorial.md", "sh")).splitlines():
        _, command, *arguments = shlex.split(line)
        printed[command] = cli(command, *arguments, *["--workers=1"] * (command in one_worker))
    assert set(by_label(arena.read_leaderboard(tournament=1))) == {"mine", "bully", "equity"}
    assert Path("hands.phhs").read_text().count("variant") == 2000
    assert "Calls a bet on the" in printed["review"].stdout
    assert "wary is better than mine" in printed["compare"].stdout
    assert "better than the untuned wary" in printed["tune"].stdout
    assert "wary comes first, by more than luck" in printed["tournament"].stdout
    assert sql("SELECT count(*) FROM faults") == [(0,)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        "guides/agents.md",
        "guides/bots.md",
        "guides/notebooks.md",
        "guides/tune.md",
        "reference/python.md",
    ],
)
def test_python_examples_run_as_scripts(page):
    (example,) = blocks(page, "python")
    Path("example.py").write_text(example)
    assert "equity" in subprocess.check_output([sys.executable, "example.py"], text=True)


@pytest.mark.slow
def test_the_comparisons_and_the_publishing_bot_work(cli):
    for line in blocks("guides/compare.md", "sh")[0].splitlines():
        cli(*shlex.split(line)[1:], "--seed=1", "--workers=1")
    Path("pairs.py").write_text(blocks("methods/luck.md", "python")[0])
    assert not arena.check_bot("pairs.py", isolation="none").problems
    assert not arena.compare("pairs.py", "caller", aivat=True, hands=20, workers=1).faults


@pytest.mark.slow
def test_a_users_learner_trains_and_wins(cli):
    Path("pusher.py").write_text(blocks("guides/training.md", "python")[0])
    for line in blocks("guides/training.md", "sh")[1].splitlines():
        result = cli(*shlex.split(line)[1:], "--seed=1", "--workers=1")
    assert "better" in result.stdout


def test_the_replays_work(cli):
    cli("new", "mine")
    arena.run_tournament(["mine.py", "equity"], hands=8, seed=1, isolation="none")
    for line in blocks("guides/replay.md", "sh")[0].splitlines():
        assert "same" in cli(*shlex.split(line, comments=True)[1:]).stdout
    exec(blocks("guides/replay.md", "python")[0], {})


def test_the_readmes_bot_has_ten_lines_and_plays():
    (source,) = blocks("../README.md", "python")
    Path("mine.py").write_text(source)
    assert len(source.splitlines()) == 10
    assert not arena.check_bot("mine.py", isolation="none").problems


def test_the_blackjack_bot_plays():
    Path("careful.py").write_text(blocks("reference/blackjack.md", "python")[0])
    assert not arena.check_bot("careful.py", isolation="none").problems


def test_the_config_and_the_queries_work():
    Path("event.toml").write_text(blocks("guides/tournaments.md", "toml")[0])
    assert arena.run_tournament(config="event.toml", workers=1).standings[0].matches == 30
    for query in blocks("reference/database.md", "sql"):
        assert {row[0] for row in sql(query, db="season.db")} == {"equity", "loose", "random"}


def test_the_public_names_are_those_listed():
    cells = re.findall(
        r"^\| (`.*?) \|", (DOCS / "reference/python.md").read_text("utf-8"), re.MULTILINE
    )
    assert set(re.findall(r"\w+", " ".join(cells))) == {
        *arena.__all__,
        *arena.env.__all__,
        *arena.odds.__all__,
        *arena.testing.__all__,
    }


def test_the_command_reference_is_up_to_date():
    advice = "Write it again: python -m tests.support.command_reference"
    assert command_reference.PAGE.read_text("utf-8") == command_reference.reference(), advice


def test_every_column_is_listed():
    rows = (DOCS / "reference/database.md").read_text("utf-8").splitlines()
    for name, table in metadata.tables.items():
        (row,) = [row for row in rows if row.startswith(f"| `{name}` |")]
        assert re.findall(r"`(\w+)`", row)[1:] == [column.name for column in table.columns]


def test_every_link_leads_to_a_file_and_heading_and_the_readme_lists_every_page():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    readme, pages, broken = DOCS.parent / "README.md", sorted(DOCS.rglob("*.md")), []
    for page in [readme, *pages]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
    listed = readme.read_text("utf-8")
    assert not [page for page in pages if f"docs/{page.relative_to(DOCS)}" not in listed]
