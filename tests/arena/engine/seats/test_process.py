import os
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from arena import run_tournament
from tests.support.bots import native, stock
from tests.support.commands import by_label, hands_of, has_ended, notes_of, sql, start, wait_until
from tests.support.programs import needs_bubblewrap

ISOLATED = ["process", pytest.param("sandbox", marks=needs_bubblewrap)]


def against_caller(bot, hands=2, **options):
    return by_label(run_tournament([f"it={bot}", "caller"], hands=hands, workers=1, **options))[
        "it"
    ]


@pytest.mark.slow
def test_isolation_does_not_change_the_hands():
    bots = [stock("old.py"), native("new.py", "return self.rng.choice([CALL, FOLD])"), "random"]
    for level in ("none", "process"):
        run_tournament(bots, seats=3, hands=30, seed=1, isolation=level, db=level, workers=1)
    assert hands_of("none") == hands_of("process")


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_global_generators_repeat_for_a_seed(isolation):
    act = "import numpy\nprint(AT_IMPORT, random.random(), numpy.random.rand())\nreturn 'call'"
    bot = stock("old.py", act, top="import random\nAT_IMPORT = random.random()")
    printed = []
    for number, seed in enumerate([1, 1, 2]):
        against_caller(bot, seed=seed, isolation=isolation, db=f"{number}.db")
        printed.append(" ".join(notes_of("outputs", "it", db=f"{number}.db")).split())
    assert printed[0] == printed[1]
    assert not set(printed[0]) & set(printed[2])


def test_a_player_that_takes_no_messages_knows_of_hands_in_which_it_was_not_asked():
    bots = [stock("old.py", "print(round_state)\nreturn 'call'"), "random"]
    for level in ("none", "auto"):
        run_tournament(bots, hands=40, seed=1, isolation=level, db=level, workers=1)
    printed = notes_of("outputs", "old", db="auto")
    assert 20 < len(printed) < 40
    assert printed == notes_of("outputs", "old", db="none")


@pytest.mark.parametrize(
    ("limit", "detail"), [("time_limit", "took over 0.001 s"), ("time_bank", "spent its time bank")]
)
def test_a_clock_may_be_shorter_than_the_first_wait_for_a_reply(limit, detail):
    against_caller(native("slow.py", "time.sleep(0.5)\nreturn CALL"), **{limit: 0.001})
    assert detail in notes_of("faults", "it")[0]


def test_the_bare_string_dialect_plays_limit():
    bot = stock(
        "nus.py", "return 'raise' if 'raise' in [a['action'] for a in valid_actions] else 'call'"
    )
    board = run_tournament([bot, "bluffer"], game="limit", hands=4, workers=1)
    assert [row.faults for row in board.standings] == [0, 0]
    assert sql("SELECT DISTINCT pot FROM hands") == [(500,)]


@pytest.mark.parametrize(
    "finder",
    ["s['uuid'] == self.uuid", "s['name'] == type(self).__name__", "s['name'] == 'it'"],
)
def test_a_stock_player_finds_its_own_seat(finder):
    act = f"""
        import numpy
        mine = [n for n, s in enumerate(round_state['seats']) if {finder}]
        assert mine == [round_state['next_player']]
        return 'raise', numpy.float32(valid_actions[2]['amount']['max'])
    """
    assert against_caller(stock("old.py", act), isolation="none", seats=3, hands=3).faults == 0


@pytest.mark.slow
@pytest.mark.parametrize(("isolation", "found"), [("none", True), ("process", False)])
def test_a_child_holds_neither_the_seed_nor_another_rotation(isolation, found):
    act = """
        import builtins, gc
        builtins.seats = getattr(builtins, "seats", set()) | {view.setup.seats[view.position]}
        secret = "open" + " sesame".title()
        held = any(secret in each for each in gc.get_objects() if isinstance(each, tuple) and each
                   and type(each).__name__ == "Job") or secret in repr([os.environ, sys.orig_argv])
        print(held, len(builtins.seats) > 1)
        return FOLD
    """
    against_caller(native("spy.py", act), seed="open Sesame", isolation=isolation)
    assert notes_of("outputs", "it")[-1] == f"{found} {found}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "reply",
    ["b'junk\\n'", "b'x' * 10**7", "b'[' * 9999 + b'\\n'", """b'["ok", ["raise", "1"]]\\n'"""],
)
def test_only_plain_replies_of_a_limited_size_are_read(reply):
    act = f"os.write(int(sys.orig_argv[-1]), {reply})\ntime.sleep(9)"
    assert list(against_caller(native("forger.py", act)).fault_counts) == ["illegal"]


def test_a_dead_bot_is_restarted_and_plays_on():
    bot = native(
        "flaky.py",
        "self.turns += 1\nif self.turns == 5: os._exit(1)\nreturn CALL",
        init="self.turns = 0",
    )
    row = against_caller(bot, hands=6)
    assert (row.fault_counts, row.forfeits) == ({"crash": 3}, 0)
    assert "exited with status 1" in notes_of("faults", "it")[0]


def test_a_bot_that_keeps_failing_forfeits():
    row = against_caller(native("wrong.py", "1 / 0"), hands=200)
    assert (row.fault_counts, row.forfeits) == ({"crash": 50}, 2)


@pytest.mark.slow
def test_a_hanging_bot_is_waited_for_in_three_matches_only():
    bots = [native("hangs.py", "time.sleep(99)"), "caller", "bluffer", "random"]
    row = by_label(run_tournament(bots, hands=20, time_limit=0.05, workers=1))["hangs"]
    assert (row.fault_counts, row.forfeits) == ({"timeout": 3 * 3 + 3}, 6)


@pytest.mark.slow
def test_the_time_bank_runs_out_but_loading_is_not_charged_to_it():
    row = against_caller(native("slow.py", init="time.sleep(0.8)"), time_bank=0.7)
    assert row.faults == 0
    row = against_caller(native("slow.py", "time.sleep(0.2)\nreturn CALL"), hands=20, time_bank=0.5)
    assert (row.fault_counts, row.forfeits) == ({"timeout": 2}, 2)
    assert "time bank" in notes_of("faults", "it")[0]


@pytest.mark.slow
def test_a_bot_that_hangs_while_loading_is_waited_for_once():
    bot = native("stuck.py", top="open('../loads', 'a').write('x'); time.sleep(99)")
    Path("sub").mkdir()
    Path(bot).rename("sub/stuck.py")
    assert against_caller("sub/stuck.py", load_time=2).fault_counts == {"timeout": 2}
    assert Path("loads").read_text() == "x"


@pytest.mark.slow
def test_memory_is_counted_over_all_of_a_bots_processes():
    act = """
        for _ in range(4):
            if not os.fork():
                hoard = b"x" * 60_000_000
                break
        time.sleep(99)
    """
    assert list(against_caller(native("brood.py", act), memory_limit=128).fault_counts) == [
        "memory"
    ]


@pytest.mark.slow
def test_a_neighbour_is_paused_while_a_bot_thinks_even_in_a_session_of_its_own():
    start_a_helper = """
        helper = subprocess.Popen(["sleep", "60"], start_new_session=True)
        open(".pids", "w").write(f"{os.getpid()} {helper.pid}")
    """
    think = """
        time.sleep(0.8)
        print(*(psutil.Process(int(pid)).status() for pid in open(".pids").read().split()))
        return FOLD
    """
    busy = native("busy.py", init=start_a_helper, top="import subprocess")
    run_tournament([busy, native("thinker.py", think, top="import psutil")], hands=2, workers=1)
    assert notes_of("outputs", "thinker") == ["stopped stopped\n"] * 2


@pytest.mark.slow
def test_a_bot_that_fails_slowly_counts_as_hanging(monkeypatch):
    monkeypatch.setattr("arena.engine.matches.referee.SECONDS_LIKE_A_HANG", 0.1)
    against_caller(native("slow.py", "time.sleep(0.01)\n1 / 0"), hands=100)
    assert sql("SELECT forfeit FROM match_seats WHERE forfeit NOT NULL") == [("timeout",)] * 2


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ISOLATED)
@pytest.mark.parametrize("workers", [1, 2])
def test_no_child_outlives_the_arena(isolation, workers):
    bot = native("stubborn.py", "os.system('sleep 987 &')\nos.system('sleep 986')")
    scraps = Path("scraps").absolute()
    scraps.mkdir()
    options = ("--isolation", isolation, "--workers", workers, "--time-limit", 999)
    run = start("tournament", bot, "caller", *options, env=os.environ | {"TMPDIR": str(scraps)})

    def family():
        descendants = psutil.Process(run.pid).children(recursive=True)
        groups = {each.pid for each in descendants}
        return {each for each in psutil.process_iter() if group_of(each) in groups} | {*descendants}

    wait_until(lambda: sum(name_of(each) == "sleep" for each in family()) >= 2 * workers)
    everyone = family()
    run.kill()
    run.communicate()
    wait_until(lambda: all(map(has_ended, everyone)))
    assert not list(scraps.rglob("*.py"))


def group_of(process):
    with suppress(ProcessLookupError):
        return os.getpgid(process.pid)


def name_of(process):
    with suppress(psutil.Error):
        return process.name()
