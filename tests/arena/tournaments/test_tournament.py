import os
import resource
import signal
from collections import Counter

import psutil
import pytest

from arena import ArenaError, read_leaderboard, run_tournament
from tests.support.bots import native
from tests.support.commands import (
    by_label,
    hands_of,
    has_ended,
    sql,
    start,
    stored_matches,
    wait_until,
)

FIELD = ["random", "caller", "bluffer"]
MATCHES, HANDS = 20, 20_000  # enough for most to be still to come when a run is stopped
LONG_RUN = ("tournament", "random", "caller", "--hands", HANDS, "--seed", 5, "--workers", 2)


@pytest.mark.slow
def test_a_seed_gives_the_same_hands_for_any_workers_and_any_order_of_bots(cli):
    run_tournament(FIELD, seats=3, hands=600, seed=1, workers=1, db="one.db")
    run_tournament(FIELD[::-1], seats=3, hands=600, seed=1, workers=2, db="two.db")
    run_tournament(FIELD, seats=3, hands=600, seed=2, workers=1, db="other.db")
    assert cli("export", "--db", "one.db").stdout == cli("export", "--db", "two.db").stdout
    assert read_leaderboard("one.db") == read_leaderboard("two.db")
    assert hands_of("one.db") != hands_of("other.db")


@pytest.mark.parametrize("seats", [2, 3])
def test_every_bot_holds_every_hand_of_every_deal(seats):
    run_tournament(FIELD, seats=seats, hands=20 * seats, workers=1)
    held = Counter(sql("SELECT deal, position, cards, bot FROM results"))
    assert len(held) == 20 * seats * 3
    assert len(set(held.values())) == 1


def test_the_cards_cancel_exactly_between_bots_that_ignore_them():
    board = run_tournament(["caller", "bluffer"], hands=200, workers=1)
    assert [(row.bb_per_100, row.ci95) for row in board.standings] == [(0, (0, 0))] * 2
    assert board.standings[0].too_close_to_call == ["caller"]


def test_each_match_has_a_fresh_instance_and_module():
    bot = native("counter.py", top="made = []", init="made.append(1); print(len(made))")
    run_tournament([bot, "caller"], seats=3, hands=150, isolation="none")
    assert set(sql("SELECT text FROM outputs")) == {("1\n",)}


def test_a_bot_that_always_folds_loses_its_blinds():
    board = run_tournament([native("folder.py", "return FOLD"), "bluffer"], hands=100, workers=1)
    assert by_label(board)["folder"].bb_per_100 == -75


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    db = tmp_path_factory.mktemp("unbroken") / "arena.db"
    board = run_tournament(["random", "caller"], hands=HANDS, seed=5, db=db, workers=1)
    assert stored_matches(db) == MATCHES
    return board, hands_of(db)


def assert_resumes_to(unbroken):
    assert 0 < stored_matches() < MATCHES
    assert not read_leaderboard().finished
    assert (run_tournament(resume=True, workers=1), hands_of()) == unbroken


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_to_the_unbroken_result(unbroken, ending):
    run = start(*LONG_RUN)
    wait_until(lambda: stored_matches() >= 3)
    family = psutil.Process(run.pid).children(recursive=True)
    if ending == signal.SIGINT:
        os.killpg(run.pid, ending)  # as a terminal does
        errors = run.communicate()[1]
        assert (run.returncode, "--resume" in errors, "Traceback" in errors) == (130, True, False)
    else:
        run.kill()
        run.communicate()
    wait_until(lambda: all(map(has_ended, family)))
    assert_resumes_to(unbroken)


@pytest.mark.slow
def test_a_full_disk_loses_only_the_matches_in_flight(unbroken):
    run = start(
        *LONG_RUN, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**21,) * 2)
    )
    errors = run.communicate()[1]
    assert (run.returncode, "disk is full" in errors, "Traceback" in errors) == (2, True, False)
    assert_resumes_to(unbroken)


def test_resume_prefers_the_unfinished_tournament_and_keeps_its_settings():
    run_tournament(FIELD, hands=20, seed=1, workers=1)
    run_tournament(FIELD, hands=40, seed=2, workers=1)
    sql("UPDATE events SET finished_at = NULL WHERE id = 1")
    assert run_tournament(resume=True).tournament == 1
    assert run_tournament(FIELD, resume=True, hands=20, stack="100bb").tournament == 1
    with pytest.raises(ArenaError, match="has hands 40, so it cannot resume with 60"):
        run_tournament(resume=True, hands=60)
    assert sql("SELECT count(*) FROM hands") == [(180,)]


def test_resume_refuses_a_bot_that_has_changed():
    run_tournament([native("mine.py"), "caller"], hands=4, workers=1)
    native("mine.py", "return FOLD")
    with pytest.raises(ArenaError, match="mine has changed"):
        run_tournament(resume=True)


def test_editing_a_bot_during_the_run_stops_it():
    bot = native("mine.py", "open(__file__, 'a').write('#')\nreturn CALL")
    with pytest.raises(ArenaError, match="mine was edited during the tournament"):
        run_tournament([bot, "caller"], hands=4, workers=1)
    assert stored_matches() == 0
