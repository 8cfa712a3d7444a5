"""A season that the first release stored opens whole, and whatever it left unfinished finishes."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import arena
from tests.release import stored
from tests.release.golden import IN_PROCESS, check, hands_of
from tests.release.stored import TOKENS, stored_season
from tests.support.databases import sql
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

TABLES_AND_VIEWS = (
    "events bots entries lineups matches match_seats hands seats faults imports outputs "
    "checkpoints curve_points figures teams tokens submissions jobs season "
    "tournaments results actions"
)
EVENTS = range(1, stored.FRIENDLY + 1)


@pytest.fixture
def db(tmp_path, postgres, _in_an_empty_folder):
    with stored_season(tmp_path, postgres) as db:
        yield db


def columns_of(table, db):
    query = "SELECT name FROM pragma_table_info(?)"
    if db.startswith("postgresql:"):
        query = "SELECT column_name FROM information_schema.columns WHERE table_name = ?"
    return [name for (name,) in sql(query, table, db=db)]


def test_a_users_table_in_the_way_is_named_and_nothing_changes(db, cli):
    playing = ("tournament", "caller", "bluffer", "--hands=2", "--workers=1")
    sql("CREATE TABLE notes (mine TEXT)", db=db)
    assert re.search('"?notes"? already exists', cli(*playing, status=2).stderr)
    assert sql("SELECT version_num FROM arena_version", db=db) == [("0001",)]
    sql("ALTER TABLE notes RENAME TO stats", db=db)
    cli(*playing)


def test_opening_it_loses_nothing(db, cli):
    columns = {table: columns_of(table, db) for table in TABLES_AND_VIEWS.split()}

    def contents():
        queries = {x: f"SELECT {', '.join(names)} FROM {x}" for x, names in columns.items()}
        return {name: sorted(map(repr, sql(query, db=db))) for name, query in queries.items()}

    before = contents()
    cli("tournament", "caller", "bluffer", "--hands=2", "--workers=1")
    after = contents()
    assert {name: set(rows) - set(after[name]) for name, rows in before.items()} == {
        name: set() for name in before
    }
    check("season/tables", {name: len(rows) for name, rows in before.items()})
    check("season/columns", {name: dict.fromkeys(sorted(x), True) for name, x in columns.items()})


def test_every_hand_reads_as_it_did(db):
    check("season/hands", {str(event): hands_of(event) for event in EVENTS})


@pytest.mark.sqlite
def test_a_copy_has_every_hand(db, cli):
    cli("copy", db, "backup.db")
    check("season/hands", {str(event): hands_of(event, "backup.db") for event in EVENTS})


@pytest.mark.slow
def test_every_event_has_a_report(db):
    for event in EVENTS:
        if event != stored.SESSION:
            assert "</html>" in arena.write_report(f"{event}.html", tournament=event).read_text()


def test_its_weights_play(db):
    bots = ["qlambda,weights=learned.npz", "sparring.py"]
    board = arena.run_tournament(bots, game="limit", hands=100, seed=1, **IN_PROCESS)
    check("season/weights", hands_of(board.tournament))


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", [["--tournament", stored.UNFINISHED], []], ids=["by number", "bare"]
)
def test_its_tournament_finishes(db, cli, flags):
    """With no number, the command passes over the ladder, which is the server's."""
    board = json.loads(cli("tournament", "--resume", *flags, "--json").stdout)
    assert (board["tournament"], board["finished"]) == (stored.UNFINISHED, True)
    check("season/resumed", hands_of(stored.UNFINISHED))


@pytest.mark.slow
def test_its_training_runs_finish(db, cli):
    for number, bot in reversed(stored.UNFINISHED_RUNS.items()):
        trained = json.loads(cli("train", "--resume", "--json").stdout)
        assert (trained["tournament"], Path(trained["weights"]).name) == (number, f"{bot}.npz")
        with np.load(trained["weights"]) as file:
            arrays = {name: file[name] for name in file if name != "arena.json"}
        sizes = {name: float(np.abs(np.nan_to_num(x)).mean()) for name, x in arrays.items()}
        record = {"hands": trained["hands"], "played": hands_of(number), "mean sizes": sizes}
        check(f"season/trained-{bot}", record, tolerance=1e-3)


@pytest.mark.slow
@needs_bubblewrap
def test_its_ladder_goes_on_and_takes_in_the_upload_that_waited(db):
    with serving(organiser=TOKENS["organiser"]) as server:
        server.finished(stored.LADDER, "Rats", "Sharks", "Late")
        for team in ("Rats", "Sharks", "Late"):
            assert server.get("/api/season", TOKENS[team])["you"]["name"] == team
        assert server.request("GET", "/api/submissions", TOKENS["Gone"]).is_client_error
    board = arena.read_leaderboard(tournament=stored.LADDER)
    assert not any(standing.faults for standing in board.standings)
    check("season/ladder", hands_of(stored.LADDER))
