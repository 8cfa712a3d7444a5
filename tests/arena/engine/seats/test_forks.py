"""A forked seat is held to one that is started afresh, which is what every seat once was."""

import json
import os
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from arena import MatchInfo, run_tournament
from arena.engine.seats import forks
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.preloads import preloads_for
from arena.games.rules import Rules
from arena.plugins.finding import find_bot
from arena.plugins.versions import with_version
from tests.support.bots import IS_A_FORK, native, write
from tests.support.commands import hands_of, has_ended, wait_until
from tests.support.programs import needs_bubblewrap

pytestmark = pytest.mark.skipif(not forks.CAN_FORK, reason="only Linux forks")

ISOLATED = ["process", pytest.param("sandbox", marks=needs_bubblewrap)]


@pytest.fixture(autouse=True)
def _own_servers():
    forks.end_servers()


def printed_by(bot, isolation="process", seed=1):
    """Start a bot in a seat, and return what it prints as it loads."""
    with closing(Isolation(isolation).seat_for(with_version(find_bot(bot)))) as seat:
        seat.open(seed)
        seat.start(MatchInfo(Rules("holdem", 2, 1000, 5, 10, 0), seat=0, hands=1))
    return seat.take_output()


def servers():
    ours = (each for each in psutil.Process().children() if not has_ended(each))
    return [each for each in ours if "arena.engine.seats.fork_server" in each.cmdline()]


SURROUNDINGS = f"""
import json, random, signal, numpy
status = dict(line.split(":", 1) for line in open("/proc/self/status"))
rights = "CapInh CapPrm CapEff CapBnd CapAmb NoNewPrivs Seccomp Groups Umask Threads SigBlk SigIgn"
links = [f"/proc/self/fd/{{number}}" for number in os.listdir("/proc/self/fd")]
print(json.dumps([{IS_A_FORK}, {{
    "rights": [status[name] for name in rights.split()],
    "is root": 0 in (*os.getresuid(), *os.getresgid()),
    "limits": open("/proc/self/limits").read(),
    "cores": sorted(os.sched_getaffinity(0)),
    "files": sorted(os.readlink(x).partition(":")[0] for x in links if os.path.exists(x)),
    "mounts": [line.split()[4:6] for line in open("/proc/self/mountinfo")],
    "network": [line.split()[0] for line in open("/proc/net/dev")],
    "may change python": os.access("/proc/self/exe", os.W_OK),
    "may make users": os.system("unshare --user true 2> /dev/null") == 0,
    "environment": {{name: hash(value) for name, value in os.environ.items()}},
    "path": sys.path,
    "place": [os.getcwd(), sys.argv, repr(sys.flags)],
    "chance": [hash("ace"), random.random(), numpy.random.rand()],
}}]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATED)
def test_a_fork_has_what_a_new_python_has_and_no_more(isolation, monkeypatch):
    monkeypatch.setattr("arena.engine.seats.channel.MAX_OUTPUT", 10**6)
    monkeypatch.setenv("PYTHONPATH", "relative", prepend=os.pathsep)
    bot = native("in/looks.py", top=SURROUNDINGS)
    was_forked, forked = json.loads(printed_by(bot, isolation))
    monkeypatch.setattr(forks, "CAN_FORK", False)
    is_forked, fresh = json.loads(printed_by(bot, isolation))
    assert (was_forked, is_forked) == (True, False)
    assert forked == fresh


LITTER = """
import builtins, json, mmap, threading, numpy
print(hasattr(builtins, "note"), hasattr(numpy, "note"), json.loads("1"), threading.active_count(),
      "NOTE" in os.environ, any(" rw-s " in line for line in open("/proc/self/maps")))
builtins.note = numpy.note = shared = mmap.mmap(-1, 100)
json.loads = lambda _: 2
os.environ["NOTE"] = "1"
threading.Thread(target=time.sleep, args=[99], daemon=True).start()
"""


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATED)
def test_nothing_left_in_a_process_reaches_the_next(isolation):
    bot = native("litters.py", top=LITTER)
    assert {printed_by(bot, isolation) for _ in range(3)} == {"False False 1 1 False False\n"}
    assert len(servers()) == 1


@pytest.mark.slow
@needs_bubblewrap
def test_nothing_left_in_a_sandbox_reaches_the_next_or_its_server():
    top = """
        import ctypes, pathlib
        notes = [pathlib.Path(folder, "note") for folder in ("/tmp", "/dev/shm", "/bot")]
        segments = len(open("/proc/sysvipc/shm").readlines()) - 1
        names = [open(f"/proc/{x}/comm").read() for x in os.listdir("/proc") if x.isdigit()]
        print([note.exists() for note in notes], segments, "sleep\\n" in names, os.getppid())
        for note in notes:
            note.touch()
        assert ctypes.CDLL(None).shmget(7, 100, 0o1600) >= 0
        os.system("setsid sleep 99 &")
    """
    bot = native("litters.py", top=top)
    assert {printed_by(bot, "sandbox") for _ in range(3)} == {"[False, False, False] 0 False 0\n"}


SEARCH = """
    import re
    found = set()
    with open("/proc/self/mem", "rb", 0) as memory:
        for line in open("/proc/self/maps").readlines():
            if line.split()[1] == "rw-p":
                start, end = (int(x, 16) for x in line.split()[0].split("-"))
                held = os.pread(memory.fileno(), end - start, start)
                found.update(re.findall(rb"secret_([a-z]+)_", held))
    print(*sorted(word.decode() for word in found & {b"own", b"name", b"code", b"variable"}))
"""


@pytest.mark.slow
@needs_bubblewrap
def test_a_forks_memory_holds_nothing_of_other_seats_or_the_organiser(monkeypatch):
    monkeypatch.setenv("ORGANISERS", "secret_variable_")
    printed_by(native("secret_name_.py", top="print('secret_code_')"), "sandbox")
    assert printed_by(native("secret_own_.py", top=SEARCH), "sandbox") == "own\n"
    assert len(servers()) == 1


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["parent()", "parent().parent()"], ids=["keeper", "server"])
def test_play_goes_on_when_a_bot_kills_what_started_it(victim):
    init = f"if {IS_A_FORK} and os.path.exists('.armed'): psutil.Process().{victim}.kill()"
    bots = [native("kills.py", init=init, top="import psutil"), native("rival.py")]
    run_tournament(bots, hands=6, seed=1, workers=1, db="calm.db")
    Path(".armed").touch()
    board = run_tournament(bots, hands=6, seed=1, workers=1)
    assert [row.faults for row in board.standings] == [0, 0]
    assert hands_of() == hands_of("calm.db")


@pytest.mark.slow
def test_a_server_that_was_killed_or_stopped_is_replaced(monkeypatch):
    bot = native("mine.py", top=f"print({IS_A_FORK})")
    printed_by(bot)
    (killed,) = servers()
    killed.kill()
    wait_until(lambda: has_ended(killed))
    assert printed_by(bot) == "True\n"
    servers()[0].suspend()
    with monkeypatch.context() as patch:
        patch.setattr(forks, "FORK_SECONDS", 0.01)
        assert printed_by(bot) == "False\n"
    assert printed_by(bot) == "True\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "is_forked"),
    [
        ("", True),
        ("import mmap; shared = mmap.mmap(-1, 100)", False),
        ("import threading; threading.Thread(target=threading.Event().wait).start()", False),
        ("log = open(__file__)", False),
    ],
    ids=["safe", "shared memory", "thread", "open file"],
)
def test_a_library_that_would_not_survive_a_fork_is_imported_afresh(code, is_forked, monkeypatch):
    write("site/numpy/__init__.py", code)
    write("site/numpy/random.py", "seed = lambda _: None\nget_state = lambda: [0] * 3")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()), prepend=os.pathsep)
    assert (
        printed_by(native("mine.py", top=f"import numpy; print({IS_A_FORK})")) == f"{is_forked}\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATED)
def test_a_seat_is_forked_by_a_python_that_lacks_what_condas_does(isolation, monkeypatch):
    missing = ("memfd_create", "pidfd_open")
    write("site/sitecustomize.py", f"import os\nfor x in {missing}: vars(os).pop(x, None)")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()), prepend=os.pathsep)
    for name in missing:
        monkeypatch.delattr(os, name, raising=False)
    assert printed_by(native("bots/mine.py", top=f"print({IS_A_FORK})"), isolation) == "True\n"


@pytest.mark.slow
def test_a_bot_that_finds_no_room_for_its_server_replaces_the_one_longest_unused(monkeypatch):
    monkeypatch.setattr(forks, "MAX_SERVERS", 2)

    def server_for(module):
        top = f"print({module!r} in sys.modules)\nimport psutil, {module}\n"
        top += "print(psutil.Process().parent().ppid())"
        was_preloaded, server = printed_by(native(f"uses_{len(module)}.py", top=top)).split()
        assert was_preloaded == "True"
        return int(server)

    kept, _replaced, again, newest = map(server_for, ["json", "numpy", "json", "arena.odds"])
    assert again == kept
    assert {each.pid for each in servers()} == {kept, newest}


@pytest.mark.slow
def test_keras_works_in_a_fork_and_leaves_the_generators_where_its_import_would(monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    top = f"""
        print({IS_A_FORK} and "keras" in sys.modules)
        import random, keras, numpy
        print(random.random(), numpy.random.rand(), keras.ops.ones(2).sum())
    """
    bot = native("net.py", top=top)
    forked = printed_by(bot)
    monkeypatch.setattr(forks, "CAN_FORK", False)
    assert forked == printed_by(bot).replace("False", "True")
    assert forked.startswith("True")


@pytest.mark.parametrize(
    ("source", "slow"),
    [
        ("import json", set()),
        ("import os, numpy as np", {"numpy"}),
        ("from arena import (\n    Bot,\n    odds,\n)", {"numpy", "arena.odds"}),
        ("from bots.equity import Equity", {"numpy", "arena.odds"}),
        ("import net", {"numpy", "jax", "keras"}),
        ("try:\n    from jax import numpy\nexcept ImportError:\n    pass", {"numpy", "jax"}),
        ("def train():\n    import net\n# import jax", set()),
        ("os.environ['KERAS_BACKEND'] = 'torch'\nimport net", set()),
        ("os.environ['KERAS_BACKEND'] = 'jax'\nimport net", {"numpy", "jax", "keras"}),
        ("os.environ.setdefault('JAX_ENABLE_X64', '1')\nimport jax", set()),
    ],
)
def test_only_what_a_bot_imports_as_it_loads_is_preloaded(source, slow):
    write("in/mine/net.py", "import keras")
    native("in/mine/bot.py", top=source)
    assert preloads_for(with_version(find_bot("in/mine"))) - {"numpy.random"} == slow
