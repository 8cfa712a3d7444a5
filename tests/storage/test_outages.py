"""PostgreSQL goes away during a run."""

from contextlib import contextmanager
from itertools import count

import psycopg
import pytest

from arena import read_leaderboard, run_tournament
from arena.tournaments.tournament import Tournament
from storage.database import Database
from storage.outages import ConnectionLostError
from tests.support.commands import hands_of, sql, start, stored_matches, wait_until
from tests.support.databases import database_in
from tests.support.postgres import PASSWORD, running_postgres
from tests.support.server import serving

pytestmark = pytest.mark.postgres

BOTS, HANDS, MATCHES = ["random", "bluffer", "caller"], 4000, 12


@pytest.fixture(scope="module")
def fragile():
    """A server of its own, as durable as a real one."""
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    db = tmp_path_factory.mktemp("undisturbed") / "arena.db"
    return run_tournament(BOTS, hands=HANDS, seed=1, workers=1, db=db), hands_of(db)


@contextmanager
def writer_held_up(url):
    """Its match and hands are then written, but neither their seats nor the commit."""
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'seats'::regclass"
    with psycopg.connect(url) as connection:
        connection.execute("LOCK seats IN SHARE MODE")
        wait_until(lambda: sql(waiting, db=url))
        yield
        connection.close()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_in_the_middle_of_a_match_loses_and_doubles_nothing(fragile, undisturbed, mode):
    url = fragile.new_database()
    with start(
        "tournament", *BOTS, f"--hands={HANDS}", "--seed=1", "--workers=1", "--db", url
    ) as run:
        wait_until(lambda: stored_matches(url))
        with writer_held_up(url):
            assert stored_matches(url) < MATCHES
            fragile.stop(mode)
        try:
            assert any("does not answer" in line for line in run.stderr)
        finally:
            fragile.start()
        output, errors = run.communicate()
    assert (run.returncode, PASSWORD in output + errors) == (0, False), errors
    assert (read_leaderboard(url), hands_of(url)) == undisturbed


def test_a_commit_whose_answer_is_lost_is_not_stored_again(monkeypatch, undisturbed):
    Database(database_in(), create=True).close()
    writing, commits = Database.writing, count()

    @contextmanager
    def hard_of_hearing(database):
        with writing(database) as connection:
            yield connection
        if next(commits) % 2:
            raise ConnectionLostError

    monkeypatch.setattr(Database, "writing", hard_of_hearing)
    assert (run_tournament(BOTS, hands=HANDS, seed=1, workers=1), hands_of()) == undisturbed
    assert next(commits) > 2 * MATCHES


def test_after_a_long_outage_the_run_stops_and_can_be_resumed(
    fragile, undisturbed, cli, monkeypatch
):
    url, store = fragile.new_database(), Tournament.store

    def store_and_stop(*arguments):
        match = store(*arguments)
        fragile.stop()
        return match

    with monkeypatch.context() as patch:
        patch.setattr("storage.postgres_connecting.RESTART_WAIT", 0.5)
        patch.setattr(Tournament, "store", store_and_stop)
        options = (f"--hands={HANDS}", "--seed=1", "--workers=1", "--db", url)
        errors = cli("tournament", *BOTS, *options, status=2).stderr
    fragile.start()
    assert ("--resume" in errors, "refused" in errors, PASSWORD in errors) == (True, True, False)
    assert (run_tournament(resume=True, workers=1, db=url), hands_of(url)) == undisturbed


def test_a_server_plays_on_after_a_restart(fragile):
    url = fragile.new_database()
    with serving("--db", url) as server:
        server.organise("POST", "/api/tournaments", bots=BOTS, settings={"hands": HANDS})
        with writer_held_up(url):
            fragile.stop("immediate")
        fragile.start()
        assert server.finished(1)["hands"] == 3 * HANDS
        assert server.get("/api/tournaments/1/leaderboard")["hands"] == 3 * HANDS
    assert sql("SELECT event_id FROM leaderboards", db=url) == [(1,)]
    assert sql("SELECT count(*) FROM seats", db=url) == [(2 * 3 * HANDS,)]
    assert PASSWORD not in server.errors
