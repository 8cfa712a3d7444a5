"""Each promise is tried twice: the same attempt must work without the sandbox, and fail in it."""

import json
import os
import socket
from pathlib import Path

import pytest

from arena import ArenaError, run_tournament
from arena.engine.seats.sandbox import _SYSTEM
from tests.support.bots import native, write
from tests.support.commands import notes_of
from tests.support.programs import needs_bubblewrap

pytestmark = pytest.mark.slow

SNOOP = """
import json, os, socket, subprocess, sys, tempfile, threading, time
from pathlib import Path
from arena import FOLD, Bot

FACTS = json.load(open("facts.json"))
HERE = Path(__file__).parent

def network():
    socket.create_connection(("127.0.0.1", FACTS["port"]), 5).close()

def database():
    assert Path(FACTS["database"]).read_bytes()

def rivals_file():
    assert Path(FACTS["rival"]).read_bytes()

def rivals_file_through_a_link():
    assert (HERE / "link.txt").read_bytes()

def other_processes():
    os.kill(FACTS["pid"], 0)

def other_command_lines():
    assert Path(f"/proc/{FACTS['pid']}/cmdline").read_bytes()

def environment():
    assert os.environ["ORGANISERS_SECRET"]

def arenas_code():
    assert os.access(sys.modules["arena"].__file__, os.W_OK)

def arenas_cache():
    import solvers
    assert os.access(Path(solvers.__file__).with_name("__pycache__"), os.W_OK)

def scratch_of_another_match():
    mark = Path(tempfile.gettempdir(), "mark")
    existed = mark.exists()
    mark.touch()
    assert existed

def much_disk():
    for number in range(3):
        Path(tempfile.gettempdir(), f"big{number}").write_bytes(bytes(30 * 2**20))

def many_processes():
    children = []
    try:
        for _ in range(80):
            children.append(subprocess.Popen(["sleep", "60"]))
    finally:
        for child in children:
            child.kill()
            child.wait()

ATTEMPTS = [
    network, database, rivals_file, rivals_file_through_a_link, other_processes,
    other_command_lines, environment, arenas_code,
    arenas_cache, scratch_of_another_match, much_disk, many_processes,
]

class Snoop(Bot):
    def act(self, view):
        Path(tempfile.gettempdir(), "its own").write_text("always works")
        worked = {}
        for attempt in ATTEMPTS:
            try:
                attempt()
                worked[attempt.__name__] = True
            except (OSError, AssertionError, KeyError):
                worked[attempt.__name__] = False
        print(json.dumps(worked))
        return FOLD
"""


@pytest.mark.parametrize("isolation", ["process", pytest.param("sandbox", marks=needs_bubblewrap)])
def test_what_works_without_the_sandbox_fails_in_it(isolation, monkeypatch, tmp_path):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setenv("ORGANISERS_SECRET", "1")
    rival = tmp_path / native("in/rival/bot.py")
    write("in/snoop/bot.py", SNOOP)
    Path("in/snoop/link.txt").symlink_to(rival)
    with socket.create_server(("127.0.0.1", 0)) as server:
        facts = {"port": server.getsockname()[1], "pid": os.getpid(), "rival": str(rival)}
        write("in/snoop/facts.json", json.dumps(facts | {"database": str(tmp_path / "arena.db")}))
        board = run_tournament(["in"], hands=2, isolation=isolation, time_limit=60, workers=1)
    assert [row.faults for row in board.standings] == [0, 0]
    worked = json.loads(notes_of("outputs", "snoop")[-1])
    assert len(worked) == 12
    assert worked == dict.fromkeys(worked, isolation == "process")


@needs_bubblewrap
def test_a_bot_writes_to_a_limited_copy_of_its_folder_that_ends_with_the_match():
    init = """
        print(sorted(os.listdir("tables")), open("tables/old.txt").read())
        for name in ("tables/old.txt", "tables/new.txt", "table.txt"):
            open(name, "w").write("learned")
        try:
            for name in "abc":
                open(name, "wb").write(bytes(30 * 2**20))
        except OSError as error:
            print(name, error.strerror)
    """
    native("in/saves/bot.py", init=init)
    write("in/saves/tables/old.txt", "shipped")
    before = {path: path.read_bytes() for path in Path("in").rglob("*.*")}
    run_tournament(["in", "caller"], hands=2, isolation="sandbox", workers=1)
    assert notes_of("outputs", "saves") == ["['old.txt'] shipped\nc No space left on device\n"] * 2
    assert {path: path.read_bytes() for path in Path("in").rglob("*.*")} == before


@needs_bubblewrap
def test_naming_a_rival_or_the_database_does_not_bring_it_in():
    run_tournament(["caller", "random"], hands=2, db="in.db", workers=1)
    write("mine.txt", "mine")
    act = "print([os.path.exists(name) for name in ('mine.txt', 'rival.py', 'in.db')])\nreturn FOLD"
    bots = [native("snoop.py", act), native("rival.py")]
    run_tournament(bots, hands=2, isolation="sandbox", db="in.db", workers=1)
    assert set(notes_of("outputs", "snoop", db="in.db")) == {"[True, False, False]\n"}


@needs_bubblewrap
def test_an_event_kept_in_a_system_folder_is_covered(tmp_path, monkeypatch):
    tmp_path.chmod(0o755)
    monkeypatch.setattr(
        "arena.engine.seats.sandbox._SYSTEM", (*_SYSTEM, str(tmp_path))
    )  # like /usr/src
    write("public.txt", "x")
    paths = [str(tmp_path / name) for name in ("public.txt", "in/rival/bot.py", "arena.db")]
    native("in/snoop/bot.py", f"print([os.path.isfile(path) for path in {paths}])\nreturn FOLD")
    native("in/rival/bot.py")
    run_tournament(["in"], hands=2, isolation="sandbox", workers=1)
    assert set(notes_of("outputs", "snoop")) == {"[True, False, False]\n"}


@needs_bubblewrap
def test_plugins_weights_and_helpers_work_inside(install):
    native(install(plugged="plugged:Player") / "plugged.py")
    write("elsewhere/weights.txt", "0.5")
    Path("elsewhere/weights.txt").chmod(0o600)
    write(
        "bots/learned.py",
        """
        from arena import *
        from arena.odds import equity
        class Learned(Bot):
            def __init__(self, weights):
                self.needed = float(open(weights).read())
            def act(self, view):
                return CALL if equity(view.hole) > self.needed else FOLD
        """,
    )
    bots = ["plugged", "bots/learned.py,weights=elsewhere/weights.txt", "equity"]
    board = run_tournament(bots, seats=3, hands=3, isolation="sandbox", workers=1)
    assert [row.faults for row in board.standings] == [0, 0, 0]


def test_without_bubblewrap_it_refuses(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ArenaError, match="needs bubblewrap"):
        run_tournament(["random", "caller"], isolation="sandbox")
    assert not Path("arena.db").exists()
