import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena import check_bot, run_tournament
from arena.plugins.finding import find_bot
from arena.plugins.saves import Saves, watch_compiled_writers
from tests.support.bots import native, write
from tests.support.layouts import faults_of

TOP = "import h5py, json, pickle, numpy, pathlib, sqlite3\nHERE = os.path.dirname(__file__)"
LEARNS = """
    json.dump(json.load(open("table.json")) + 1, open("table.json", "w"))
    with open(os.path.join(HERE, "new.tmp"), "wb") as file:
        pickle.dump(view.hole, file)
    os.replace(file.name, dst=os.path.join(HERE, "new.pkl"))
    numpy.save("out/values.npy", [view.pot])
    h5py.File("net.weights.h5", "w").close()
    pathlib.Path(f"pot-{view.pot}.txt").write_text("seen")
    sqlite3.connect("q.sqlite").execute("create table if not exists q (value)")
    return CALL
"""


def learner():
    write("ann/table.json", "0")
    write("ann/ranges.txt", "AA")
    Path("ann/out").mkdir()
    return native("ann/bot.py", LEARNS, TOP + "\nopen('ranges.txt')")


@pytest.mark.slow
@pytest.mark.parametrize(("isolation", "bot"), [("none", "ann/bot.py"), ("process", "ann")])
def test_what_a_bot_saves_is_kept_and_changes_no_version(isolation, bot):
    learner()
    version = find_bot(bot).version
    assert faults_of(bot, isolation=isolation) == {"ann": 0}
    assert json.loads(Path("ann/table.json").read_text()) > 1
    assert find_bot(bot).version == version
    assert version in {row.version for row in run_tournament(resume=True).standings}
    write("ann/ranges.txt", "KK")
    assert find_bot(bot).version != version


@pytest.mark.slow
def test_in_the_sandbox_it_saves_to_a_copy():
    bot = learner()
    before = sorted(Path("ann").rglob("*"))
    assert faults_of(bot, isolation="sandbox") == {"ann": 0}
    assert (sorted(Path("ann").rglob("*")), Path("ann/table.json").read_text()) == (before, "0")


def test_another_match_never_reads_half_a_table():
    table, saves = Path(write("table.txt", "old")), Saves(".")
    saves.open(table).close()
    with saves.open(table, "w") as file:
        print("new", end="", file=file, flush=True)
        assert table.read_text() == "old"
    assert table.read_text() == "new"
    assert [path.name for path in Path().glob(".table*")] == []


@pytest.mark.parametrize("journal", ["delete", "persist", "wal"])
def test_a_database_counts_as_it_was_before_the_bot_wrote_to_it(journal, monkeypatch):
    def run(script, by_the_bot=True):
        with monkeypatch.context() as patch:
            if by_the_bot:
                patch.setattr("builtins.open", Saves("ann").open)
            connection = sqlite3.connect("ann/q.sqlite")
        with closing(connection):
            connection.executescript(script)
            return find_bot("ann").version

    native("ann/bot.py")
    watch_compiled_writers()
    first = run("create table q (value)", by_the_bot=False)
    assert run("select * from q") == first
    edited = run("insert into q values (1)", by_the_bot=False)
    assert edited != first
    learning = f"pragma journal_mode = {journal}; update q set value = 2"
    assert run(learning) == edited == find_bot("ann").version


def test_no_traceback_shows_what_stands_for_open():
    bot = native("mine.py", "try:\n    open('absent')\nexcept OSError:\n    raise KeyError")
    (problem,) = check_bot(bot, game="holdem", seats=2, isolation="none").problems
    assert "FileNotFoundError" in problem.detail
    assert "saves.py" not in problem.detail


def test_a_bot_that_rewrites_its_code_has_a_new_version():
    version = find_bot(bot := native("mine.py")).version
    with Saves(".").open(bot, "a") as file:
        file.write("# more")
    assert find_bot(bot).version != version
