"""The arena's own trouble stops the command and is charged to nobody. A bot cannot fake it."""

import errno
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from arena import ArenaError, check_bot, run_tournament
from arena.engine.seats import forks, linux, rehearsal
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.seat import HostError, Limits
from arena.plugins.files import OUR_FOLDER, OUR_PACKAGES
from arena.plugins.finding import find_bot
from arena.plugins.versions import with_version
from arena.tournaments.tournament import Tournament
from tests.support.bots import native, program, write
from tests.support.commands import by_label, hands_of, notes_of, sql, stored_matches
from tests.support.programs import needs_bubblewrap


def play(bot, **options):
    return by_label(run_tournament([f"it={bot}", "caller"], hands=2, seed=1, workers=1, **options))


def break_python(patch):
    patch.setattr(
        "arena.engine.seats.family.PYTHON", program("python", "echo no libc >&2; exit 127")
    )


def refuse_processes(patch):
    def refuse(*_, **__):
        raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))

    forks.end_servers()
    patch.setattr(subprocess, "Popen", refuse)


def refuse_files(patch):
    def refuse(_):
        raise OSError(errno.ENFILE, os.strerror(errno.ENFILE))

    patch.setattr(linux, "memfd_create", refuse)


def fill_the_disk(patch):
    patch.setattr(tempfile, "TemporaryFile", lambda: Path("/dev/full").open("wb"))  # noqa: SIM115


def break_bubblewrap(patch, complaint="bwrap: Can't mount tmpfs: No space left on device"):
    program("bin/bwrap", f'echo "{complaint}" >&2; exit 1')
    patch.setenv("PATH", str(Path("bin").absolute()), prepend=os.pathsep)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("isolation", "trouble", "cause"),
    [
        ("auto", break_python, "cannot start Python for a bot: no libc"),
        ("auto", refuse_processes, "no more processes are allowed"),
        pytest.param("sandbox", refuse_files, "copy a bot's files: Too", marks=needs_bubblewrap),
        pytest.param("sandbox", break_bubblewrap, "No space left", marks=needs_bubblewrap),
    ],
)
def test_trouble_after_a_match_stops_the_tournament_and_it_resumes(isolation, trouble, cause):
    bot, store = native("mine.py"), Tournament.store
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Tournament, "store", lambda *match: (store(*match), trouble(patch))[0])
        with pytest.raises(HostError, match=cause):
            play(bot, isolation=isolation)
    assert stored_matches() == 1
    run_tournament(resume=True, workers=1)
    assert sql("SELECT * FROM faults") == []
    play(bot, isolation="none", db="untroubled.db")
    assert hands_of() == hands_of("untroubled.db")


@pytest.mark.parametrize(
    "command", ["tournament mine.py caller", "compare mine.py caller", "check mine.py",
                "exploit mine.py --game leduc", "play mine.py", "train qlambda --against mine.py"]
)  # fmt: skip
def test_every_command_names_the_cause(command, cli, monkeypatch):
    native("mine.py", top="Bot.games = ('holdem', 'limit', 'leduc')")
    break_python(monkeypatch)
    said = cli(*command.split(), status=2).stderr
    assert "Error: The arena cannot start Python for a bot: no libc." in said


def test_without_file_descriptors_a_seat_says_so_and_leaks_none():
    forks.end_servers()
    me, limits = psutil.Process(), resource.getrlimit(resource.RLIMIT_NOFILE)
    before, refusals = (me.num_fds(), me.children()), set()
    seat, lowest = ProcessSeat(find_bot("caller"), Limits()), os.dup(0)
    os.close(lowest)
    for most in range(lowest, lowest + 8):  # each runs out at a later step
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, limits[1]))
        try:
            seat.open(seed=1)
        except HostError as error:
            refusals.add(str(error).rpartition(": ")[2])
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    forks.end_servers()
    assert refusals == {"Too many open files."}
    assert (me.num_fds(), me.children()) == before


@pytest.mark.parametrize(("threads", "cause"), [(0, "a thread"), (4, "its workers")])
def test_with_few_threads_left_the_command_says_so(threads, cause, cli, monkeypatch):
    start, running = threading.Thread.start, threading.active_count()

    def start_if_allowed(thread):
        if threading.active_count() >= running + threads:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_if_allowed)
    said = cli("tournament", "caller", "random", "--workers", 2, "--seed", 1, status=2).stderr
    assert f"The arena cannot start {cause}: no more processes are allowed." in said


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
@pytest.mark.parametrize("when", ["top", "init", "act"])
def test_a_crash_on_a_full_disk_is_not_charged(when, monkeypatch):
    bot = native("mine.py", **{when: "open('/dev/full', 'wb', 0).write(b'notes')"})
    fill_the_disk(monkeypatch)
    with pytest.raises(HostError, match=r"cannot write in .*: No space left on device"):
        play(bot, isolation="none")
    assert stored_matches() == 0


def test_a_bot_that_keeps_crashing_has_the_machine_tried_once_a_match(monkeypatch):
    trials = []
    monkeypatch.setattr("arena.engine.seats.blame.run_trial", trials.append)
    bots = [native("mine.py", "1 / 0"), "caller"]
    board = run_tournament(bots, hands=10, seed=1, workers=1, isolation="none")
    assert by_label(board)["mine"].faults >= 10
    assert len(trials) == stored_matches() == 2


FAKES = {
    "a full disk": "raise OSError(28, 'No space left on device')",
    "the arena's own error": "from arena.engine.seats.seat import HostError\nraise HostError('x')",
    "a missing module": "import solvers.no_such_module",
    "bubblewrap": "print('bwrap: setting up uid map: Permission denied'); sys.exit(1)",
}


@pytest.mark.slow
@pytest.mark.parametrize(("when", "isolation"), [("top", "auto"), ("act", "auto"), ("top", "none")])
@pytest.mark.parametrize("fake", FAKES)
def test_faked_trouble_is_the_bots_own_crash(fake, when, isolation):
    native("in/faker.py", **{when: FAKES[fake]})
    board = run_tournament(["in", "caller"], hands=2, seed=1, workers=1, isolation=isolation)
    assert list(by_label(board)["faker"].fault_counts) == ["crash"]
    assert stored_matches() == 2


@pytest.mark.slow
@needs_bubblewrap
def test_nothing_that_a_bot_can_name_fails_on_a_sound_install():
    """Or naming it, and then dying, would stop a tournament."""
    everything = " ".join([*rehearsal._our_modules(), *rehearsal.LIBRARIES])
    bot = native("namer.py", top=f"# {everything}\nos._exit(1)")
    assert [problem.kind for problem in check_bot(bot, isolation="sandbox").problems] == ["crash"]


@pytest.mark.slow
@needs_bubblewrap
def test_a_bot_that_fills_its_own_scratch_space_is_charged():
    bot = native("hog.py", "for name in 'abc': open(f'/tmp/{name}', 'wb').write(bytes(2**25))")
    assert list(play(bot, isolation="sandbox")["it"].fault_counts) == ["crash"]
    assert "No space left on device" in notes_of("faults", "it")[0]


@pytest.mark.slow
def test_a_submission_that_removes_its_folder_only_forfeits():
    native("in/gone/bot.py", "shutil.rmtree(os.getcwd()); os._exit(1)", top="import shutil")
    board = by_label(run_tournament(["in", "caller"], hands=4, seed=1, workers=1))
    assert board["gone"].forfeits == 2


@pytest.mark.slow
def test_a_broken_library_of_the_arenas_stops_it_and_one_of_the_bots_does_not(monkeypatch):
    write("site/sklearn.py", "import half_of_sklearn")
    write("site/its_own.py", "import half_of_its_own")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()), prepend=os.pathsep)
    assert check_bot(native("careless.py", top="import its_own")).problems
    with pytest.raises(HostError, match=r"install is broken: .*half_of_sklearn"):
        check_bot(native("learned.py", top="from sklearn import tree"))


@pytest.fixture
def copy_of_the_arena(tmp_path):
    """Runs the command from a copy in `install`, which a test may damage."""
    for package in OUR_PACKAGES:
        shutil.copytree(OUR_FOLDER / package, tmp_path / "install" / package)
    shutil.copytree(OUR_FOLDER / "alembic", tmp_path / "install/alembic")
    search_path = os.pathsep.join([str(tmp_path / "install"), os.environ["PYTHONPATH"]])
    environment = os.environ | {"PYTHONPATH": search_path}

    def run(*arguments):
        command = [sys.executable, "-m", "arena", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    return run


HEIR = "from bots.qlambda.player import QLambda\nclass Heir(QLambda): pass"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "damaged", "cause"),
    [
        ("qlambda", "bots/qlambda/default-holdem.npz", "default-holdem.npz is damaged"),
        ("in", "bots/qlambda/default-holdem.npz", "default-holdem.npz is damaged"),
        ("in", "bots/qlambda/table.py", "table.py"),
        ("caller", "arena/engine/matches/referee.py", "referee.py"),
    ],
)
def test_a_broken_install_is_named_in_one_sentence(copy_of_the_arena, bot, damaged, cause):
    write("in/heir.py", HEIR)
    write(f"install/{damaged}", "half a file (")
    done = copy_of_the_arena("tournament", bot, "random", "--hands", "2", "--seed", "1")
    assert done.returncode == 2
    (said,) = done.stderr.splitlines()
    assert said.startswith("Error: The arena's install is broken: ")
    assert cause in said


@pytest.mark.slow
def test_missing_weights_that_only_a_subclass_asks_for_are_the_installs_fault(copy_of_the_arena):
    write("in/heir.py", HEIR.replace("pass", "__init__ = lambda x: QLambda(preset='classic')"))
    Path("install/bots/qlambda/classic-limit.npz").unlink()
    done = copy_of_the_arena("tournament", "in", "random", "--hands", "2", "--seed", "1")
    assert done.returncode == 2
    assert "install is broken" in done.stderr
    assert "classic-limit.npz" in done.stderr


@pytest.mark.parametrize(
    ("source", "borrowed", "builds_on"),
    [
        ("from arena import Bot  # pot odds, bots, equity", [], []),
        ("from bots.mine import helper\nimport solvers.mine", [], []),
        ("from arena import (\n    Bot,\n    odds,\n)\nimport numpy", ["arena.odds", "numpy"], []),
        ("def act():\n    from arena.odds import equity", ["arena.odds"], []),
        ("from bots import equity as base", ["bots.equity"], ["equity"]),
        ("import_module('bots.cfr')", ["bots.cfr"], ["cfr"]),
        ("from solvers.leduc import equilibrium", ["solvers.leduc"], ["cfr", "deepstack"]),
        (
            "from bots.deepstack.player import DeepStack",
            ["bots.deepstack", "bots.deepstack.player"],
            ["deepstack"],
        ),
    ],
)
def test_what_a_bot_borrows_is_found_in_its_helpers_too(source, borrowed, builds_on):
    write("helper.py", source)
    spec = with_version(find_bot(native("mine.py", top="import helper")))
    assert sorted(rehearsal.borrowed_by(spec)) == borrowed
    assert [each.label for each in rehearsal._builds_on(spec)] == builds_on


SAYS_IF_IT_COMPILES = """
    from numba.core import event
    from solvers import kernel_cache

    class Telltale(event.Listener):
        on_start = on_end = lambda self, compiling: print("compiles", compiling.data["dispatcher"])

    event.register("numba:compile", Telltale())
    kernel_cache._places = lambda *_: []
    from bots.{module} import {name}

    class Heir({name}):
        def start_match(self, match):
            print("started")
            super().start_match(match)
"""


@pytest.mark.slow
@needs_bubblewrap
@pytest.mark.parametrize(
    ("module", "name", "game"),
    [
        ("equity", "Equity", "holdem"),
        ("deepstack.player", "DeepStack", "leduc"),
        ("deepstack.player", "DeepStack", "holdem"),
    ],
)
def test_a_sandboxed_heir_compiles_nothing_with_no_cache_in_sight(module, name, game):
    bot = write("heir.py", SAYS_IF_IT_COMPILES.format(module=module, name=name))
    assert play(bot, game=game, isolation="sandbox", time_limit=60)["it"].faults == 0
    assert set(notes_of("outputs", "it")) == {"started\n"}


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("bwrap: setting up uid map: Permission denied", "AppArmor"),
        ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor"),
        ("bwrap: Can't mount proc on /newroot/proc: Operation not permitted", "systempaths="),
        ("bwrap: Can't mount proc on /proc: Operation not permitted", "unmask=ALL"),
        ("bwrap: Creating new namespace failed: Operation not permitted", "seccomp="),
        ("bwrap: Unknown option --disable-userns", "0.8 or later"),
        ("bwrap: something new", "the right to make user namespaces"),
    ],
)
def test_a_blocked_sandbox_says_what_to_do(complaint, advice, monkeypatch):
    break_bubblewrap(monkeypatch, complaint)
    with pytest.raises(ArenaError, match=f"{complaint}.*{advice}"):
        run_tournament(["random", "caller"], isolation="sandbox", seed=1)
    assert not Path("arena.db").exists()
