import json
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

import arena
from storage import copying
from storage.assignments import AssignmentRecord, Baseline, add_assignment, save_extension
from storage.database import Database
from storage.events import create_event, now
from storage.markings import MarkingKey, MarkingRecord, save_marking
from storage.members import MemberRecord, replace_members
from storage.records import NewJob
from storage.schema import answers, metadata, notes
from storage.starters import StarterRecord, save_starter
from storage.stats import save_stats
from storage.submissions import add_submission, open_submissions
from storage.teams import add_token, create_team
from tests.support.bots import native, write
from tests.support.commands import sql
from tests.support.databases import database_in
from tests.support.hands import described
from tests.support.histories import edited, write_hands

pytestmark = pytest.mark.slow

QUICKLY = {"seed": 1, "workers": 1, "isolation": "none"}


BATCHER = """
    from arena import CALL, Bot
    class Many(Bot):
        def act_many(self, views):
            return [CALL] * len(views)
"""


def fill_every_table(db):
    noisy = native("noisy.py", "print('tab\\t é \\\\N'); raise ValueError")
    many = write("many.py", BATCHER)
    arena.run_tournament([noisy, "random", many], hands=20, db=db, seed=1, workers=1)
    arena.import_hands(write_hands("a.phhs", edited(("103, 102", "102.5, 102.5"))), db=db)
    arena.train("sarsa", hands=100, test_hands=10, db=db, **QUICKLY)
    arena.review("random", game="kuhn", hands=4, db=db, **QUICKLY)
    with closing(Database(db)) as database:
        team = create_team(database, "Zoë").id
        add_token(database, team, b"\0\xff")
        add_submission(database, team, "bot.zip", "", bytes(range(256)), list)
        open_submissions(database, False)
        final = NewJob("final", "Final")
        create_event(database, "tournament", described("holdem"), {"x": 1e999}, [], [], final)
        homework = AssignmentRecord(options={}, baselines=[Baseline("caller", 0.5)])
        save_extension(database, add_assignment(database, homework).id, team, now())
        save_marking(database, MarkingKey(1, True, "terms"), MarkingRecord(1, [{"hands": 2}]))
        tokens = {"input_tokens": 7, "output_tokens": 2}
        save_starter(database, 1, StarterRecord("start.zip", b"\0\xff"))
        save_stats(database, 1, "stamp", [{"bot": "Zoë"}])
        with database.writing() as connection:
            replace_members(connection, [], [MemberRecord("007", team, "Student 1", "")])
            connection.execute(
                notes.insert(), tokens | {"hand_id": 1, "move": 0, "position": 0, "text": "Why"}
            )
            connection.execute(
                answers.insert(),
                tokens | {"entry_id": 1, "lineup_id": 1, "first_deal": 0, "rotation": 0},
            )


def contents(db):
    with closing(Database(db)) as database, database.reading() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in metadata.tables.items()
        }


def test_a_season_is_copied_whole_and_goes_on(cli):
    fill_every_table("old.db")
    before = contents("old.db")
    assert [name for name, rows in before.items() if not rows] == []
    counts = json.loads(cli("copy", "old.db", database_in(), "--json").stdout)
    assert counts == {name: len(rows) for name, rows in before.items()}
    assert contents(database_in()) == contents("old.db") == before
    export = ("export", "--format=jsonl")
    assert cli(*export).stdout == cli(*export, "--db=old.db").stdout
    cli("copy", database_in(), "back.db")
    assert contents("back.db") == before

    assert arena.run_tournament(["bluffer", "caller"], hands=4, **QUICKLY).tournament == 6
    with closing(Database(database_in())) as database:
        assert create_team(database, "Next").id == add_token(database, 2, b"next") == 2
        assert add_submission(database, 2, "bot.py", "", b"", list) == 2


def test_a_target_that_is_not_empty_is_refused(cli):
    for db in ("old.db", database_in()):
        arena.run_tournament(["random", "caller"], hands=4, db=db, **QUICKLY)
    before = contents(database_in())
    assert "is not empty" in cli("copy", "old.db", database_in(), status=2).stderr
    assert "no database at" in cli("copy", "absent.db", database_in(), status=2).stderr
    assert contents(database_in()) == before


def test_a_failed_backup_leaves_no_file(cli):
    arena.run_tournament(["random", "caller"], hands=4, db="old.db", **QUICKLY)
    sql("DROP TABLE outputs", db="old.db")
    assert "outputs" in cli("copy", "old.db", "backup.db", status=2).stderr
    assert not list(Path().glob("backup*"))


def test_a_copy_that_is_interrupted_leaves_nothing():
    def interrupt(table):
        if table == "seats":
            raise KeyboardInterrupt

    arena.run_tournament(["random", "caller"], hands=4, db="old.db", **QUICKLY)
    source, target = Database("old.db"), Database(database_in(), create=True)
    with pytest.raises(KeyboardInterrupt):
        copying.copy_database(source, target, interrupt)
    assert sql("SELECT count(*) FROM events") == [(0,)]
    assert copying.copy_database(source, target, id)["hands"] == 4


def test_memory_does_not_grow_with_the_hands(monkeypatch, tmp_path_factory):
    monkeypatch.setattr(copying, "ROWS_AT_ONCE", 500)
    peaks = []
    for hands in (1000, 5000):
        arena.run_tournament(["random", "bluffer"], hands=hands, db=f"{hands}.db", **QUICKLY)
        target = Database(database_in(tmp_path_factory.mktemp("target")), create=True)
        tracemalloc.start()
        copying.copy_database(Database(f"{hands}.db"), target, id)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
