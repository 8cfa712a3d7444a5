"""Programs: finding them, and building them once and within limits."""

import json
import os
import resource
import socket
from codecs import BOM_UTF8
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from arena import ArenaError, MatchInfo, check_bot, run_tournament, write_report
from arena.engine.seats import build_cache, builds
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.seat import FaultError, HostError, Limits
from arena.games.rules import Rules
from arena.plugins.finding import find_bot, find_bots
from arena.plugins.programs import Manifest, read_manifest
from tests.support.bots import built_program, native, program, write
from tests.support.commands import by_label, notes_of
from tests.support.programs import needs_bubblewrap

SANDBOX = Isolation("sandbox")
HEADS_UP = MatchInfo(Rules("holdem", 2, 1000, 5, 10, 0), 0, 1)


@pytest.fixture(autouse=True)
def _an_empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ARENA_BUILDS", str(tmp_path_factory.mktemp("builds")))


def test_a_program_is_one_of_a_folder_of_bots_however_deep(caplog):
    built_program("class/Student 1/download/bot")
    native("class/Student 1/download/bot/train.py")
    native("class/two/bot.py")
    write("class/two/bot.toml", "bluffs = 0.1")
    write("class/three/bot.cpp", "int main() {}")
    found = {spec.label: spec.is_program for spec in find_bots(["class"])}
    assert found == {"Student 1": True, "two": False}
    assert "three has code in another language, but no bot.toml" in caplog.text


def test_a_programs_version_follows_its_files_and_not_its_place():
    first = find_bot(built_program("one"))
    assert first.version == find_bot(f"{built_program('two')}/bot.toml").version
    write("two/data/weights.txt", "1")
    assert first.version != find_bot("two").version


def test_a_manifest_may_be_pasted_from_a_web_page_and_saved_on_windows():
    Path("bot.toml").write_bytes(BOM_UTF8 + b'build = "make\xc2\xa0all"\r\nrun = "./bot"\r\n')
    assert read_manifest(Path()) == Manifest(run="./bot", build="make all")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "must say what to run"),
        (b"run = ./bot", 'needs lines such as run = "./bot": .*line 1'),
        (b'run = "./bot"\nbiuld = "make"', "no setting 'biuld'. Did you mean 'build'"),
        (b'run = ["./bot"]', "run must be one command, in quotes"),
        (b'run = "./bot \'"', "run cannot be read"),
        ('run = "./bot"'.encode("utf-16"), "is not UTF-8"),
        (b"#" * 20_000, "over the limit of 16 KB"),
        (b'run = "no-such-runtime bot"', "mine needs no-such-runtime, which is not installed"),
        (b'run = "./bot"\nbuild = "no-such-cc *.c"', "mine needs no-such-cc, which is not"),
    ],
    ids=range(9),
)
def test_a_manifest_that_cannot_work_is_explained(content, message):
    Path(write("mine/bot.toml", "")).write_bytes(content)
    with pytest.raises(ArenaError, match=message):
        check_bot("mine")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ante": 1}, "speaks ACPC, which has no antes"),
        ({"format": "freezeout"}, "stacks cannot carry over"),
        ({"game": "omaha"}, "mine does not play omaha. It plays holdem, limit."),
    ],
)
def test_what_acpc_cannot_play_is_refused(options, message):
    with pytest.raises(ArenaError, match=message):
        run_tournament([built_program("mine"), "caller"], **options)


@pytest.mark.slow
def test_a_version_is_built_once_for_all_matches_and_commands(tmp_path, cli):
    built_program("mine", f"echo built >> {tmp_path}/builds; echo a warning")
    spec = find_bot("mine")
    with ThreadPoolExecutor(2) as threads:
        assert {x.log for x in threads.map(Isolation().build, [spec] * 2)} == {"a warning\n"}
    board = run_tournament(["mine", "caller"], hands=4, seed=1, workers=1)
    assert by_label(board)["mine"].faults == 0
    assert "Its build printed:\n    a warning" in cli("check", "mine", "--seats=2").output
    assert all(x["same"] for x in json.loads(cli("replay", 1, "--json").stdout)["decisions"])
    assert Path("builds").read_text() == "built\n"
    assert {x.name for x in Path("mine").iterdir()} == {"bot.toml", "source.txt"}

    Path(Isolation().build(spec).spec.root, "built").unlink()  # as a system's cleaner would
    Isolation().build(spec)
    write("mine/more.txt", "")
    run_tournament(["mine"], resume=True, workers=1)
    assert Path("builds").read_text() == "built\n" * 3


@pytest.mark.slow
def test_a_failed_build_forfeits_and_its_log_is_not_published(cli):
    built_program("class/broken", "echo 'error: secret_code'; exit 3")
    built_program("class/sound")
    board = run_tournament(["class"], hands=2, seed=1, workers=1)
    assert by_label(board)["sound"].faults == 0
    (detail, *_) = notes_of("faults", "broken")
    assert "its build failed: ended with status 3" in detail
    assert "secret_code" in detail
    report = write_report().read_text()
    assert ("its build failed" in report, "secret_code" in report) == (True, False)
    assert "error: secret_code" in cli("check", "class/broken", status=1).output


@pytest.mark.slow
@needs_bubblewrap
def test_an_uploads_fault_never_has_its_log():
    spec = find_bot(built_program("mine", "echo secret_code; exit 1"))._replace(upload=1)
    (fault,) = Isolation().profiles([spec])
    assert fault.detail == "its build failed: ended with status 1"


@pytest.mark.slow
@needs_bubblewrap
def test_a_program_and_its_build_reach_neither_the_hosts_files_nor_its_network(tmp_path):
    secret = write(tmp_path / "secret.txt", "the deck")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        knock = f'bash -c "echo > /dev/tcp/127.0.0.1/{ours.getsockname()[1]}" && echo connected'
        build = f"cat {secret}; ln -s {secret} link; {knock}; true"
        spec = find_bot(built_program("mine", build, run=f"cat {secret} {{port}}"))
        assert Isolation().build(spec).log == "the deckconnected\n"
        confined = SANDBOX.build(spec)
    assert ("the deck" in confined.log, "connected" in confined.log) == (False, False)
    assert confined.spec.files == ("bot.toml", "built", "source.txt")
    (problem,) = check_bot("mine", isolation="sandbox").problems
    assert f"{secret}: No such file" in problem.output


@pytest.mark.slow
@needs_bubblewrap
@pytest.mark.parametrize(
    ("command", "sign"),
    [
        ("echo begun; sleep 600", "its build failed: took over 3 s"),
        ("dd if=/dev/zero of=/dev/null bs=2G count=1", "memory exhausted"),
        ("for each in $(seq 100); do sleep 600 & done", "fork"),
        ("head -c 70M /dev/zero > big", "File size limit exceeded"),
        ("truncate -s 2M one two", "left more than 3 MB"),
        ("yes | head -c 1M; false", "y\n\n(The rest of the log is left out.)"),
    ],
)
def test_a_build_is_held_to_its_limits(command, sign, monkeypatch):
    monkeypatch.setattr(builds, "MAX_BUILT_BYTES", 3 * 2**20)
    if "begun" in command:
        monkeypatch.setattr(builds, "BUILD_LIMITS", Limits(load_time=3))
    _, log, failure = SANDBOX.build(find_bot(built_program("mine", command)))
    assert sign in f"{failure.detail} {log}"
    assert ("begun" in log, len(log) < builds.MAX_LOG + 100) == ("begun" in command, True)
    assert not list(Path(os.environ["ARENA_BUILDS"]).glob("arena-builds-*/*/*/*"))


@pytest.mark.slow
def test_a_shell_that_cannot_start_is_no_fault_of_the_program(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ProcessSeat, "_resource_limits", lambda _: {resource.RLIMIT_NOFILE: 0})
        with pytest.raises(HostError, match=r"cannot start a shell.*Too many open files"):
            check_bot(built_program("mine"))
    assert Isolation().build(find_bot("mine")).failure is None


@pytest.mark.slow
def test_an_admitted_program_has_longer_to_be_built_again(monkeypatch):
    monkeypatch.setattr(builds, "BUILD_LIMITS", Limits(load_time=0.1))
    spec = find_bot(built_program("mine", "sleep 0.5"))
    (refusal,) = Isolation().profiles([spec])
    assert refusal.detail == "its build failed: took over 0.1 s"
    with Isolation().table_for([spec]) as (seat,):
        seat.open(seed=0)
        seat.start(HEADS_UP)  # which raises whatever would forfeit the match
    assert Isolation().build(spec).failure is None


@pytest.mark.parametrize("piece", [["../out", ""], ["/out", ""], ["a\0", ""], ["a", "é"], 7])
def test_a_build_cannot_hand_over_a_file_outside_its_folder(piece):
    with pytest.raises(FaultError):
        builds._read_piece(piece)


@pytest.mark.slow
@needs_bubblewrap
def test_a_runtime_that_the_sandbox_lacks_is_named_and_is_no_fault_in_a_match(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(program("bin/exotic", "")).parent), prepend=os.pathsep)
    spec = find_bot(built_program("mine", run="exotic bot"))
    (refusal,) = SANDBOX.profiles([spec])
    assert "needs exotic, which is installed where the sandbox cannot see it" in str(refusal)
    with SANDBOX.table_for([spec]) as (seat,):
        seat.open(seed=0)
        with pytest.raises(HostError, match="needs exotic"):
            seat.start(HEADS_UP)


def test_the_builds_used_longest_ago_make_room(monkeypatch):
    monkeypatch.setattr(build_cache, "MAX_BYTES", 2 * build_cache.SMALLEST_ENTRY)

    def built(name):
        write(f"{name}/bot.toml", f"run = './{name}'")
        return Path(Isolation().build(find_bot(name)).spec.root)

    folders = [built("one"), built("two")]
    for age, folder in enumerate(folders):
        os.utime(folder.with_name("record.json"), (age, age))
    built("one"), built("three")
    assert [folder.exists() for folder in folders] == [True, False]


def test_a_cache_that_others_could_write_to_is_not_used():
    (cache := Path(os.environ["ARENA_BUILDS"], f"arena-builds-{os.getuid()}")).mkdir()
    cache.chmod(0o777)
    with pytest.raises(HostError, match="is not this user's alone"):
        Isolation().build(find_bot(built_program("mine")))
