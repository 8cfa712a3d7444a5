from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from storage import StorageError
from storage.backend import VERSION_TABLE
from storage.database import REVISION, Database, migrations
from storage.schema import metadata
from tests.support.commands import sql, start
from tests.support.databases import database_in, has_tables


def test_the_migrations_end_at_the_schema():
    assert ScriptDirectory(str(migrations())).get_current_head() == REVISION
    with Database(database_in(), create=True).reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        differences = compare_metadata(context, metadata)
    unchecked = [("hands", "match_id"), ("seats", "entry_id"), ("seats", "hand_id")]
    assert [each for each in differences if each[0] != "add_fk"] == []
    assert sorted((key.table.name, *key.column_keys) for _, key in differences) == (
        unchecked if context.dialect.name == "postgresql" else []
    )


def somebody_elses():
    sql("CREATE TABLE alembic_version (version_num TEXT)")


def from_a_newer_release():
    Database("arena.db", create=True).close()
    sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")


@pytest.mark.sqlite
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Path("arena.db").write_text("my notes\n" * 100), "not an arena database"),
        (lambda: Path("arena.db").write_text("x"), "not an arena database"),
        (somebody_elses, "not an arena database"),
        (from_a_newer_release, "newer release"),
    ],
)
def test_a_file_that_is_not_ours_is_left_untouched(make, message):
    make()
    before = Path("arena.db").read_bytes()
    with pytest.raises(StorageError, match=message):
        Database("arena.db", create=True)
    assert Path("arena.db").read_bytes() == before


def test_reading_creates_nothing():
    with pytest.raises(StorageError, match="no database at"):
        Database(database_in())
    assert not list(Path().iterdir())
    assert not has_tables()


@pytest.mark.parametrize("location", ["my hands? 100% #1.db", "sqlite:///x.db"])
def test_paths_and_urls(location):
    Database(location, create=True).close()
    assert Path(Database(location).name).is_file()


@pytest.mark.slow
def test_two_tournaments_can_create_and_fill_one_database_at_once():
    command = ("tournament", "random", "caller", "--hands", 10_000, "--workers", 1)
    runs = [start(*command), start(*command)]
    with ThreadPoolExecutor() as threads:
        errors = list(threads.map(lambda run: run.communicate()[1], runs))
    assert [run.returncode for run in runs] == [0, 0], errors
    counts = sql("SELECT event_id, count(*) FROM results GROUP BY 1 ORDER BY 1")
    assert counts == [(1, 20_000), (2, 20_000)]


def test_a_query_that_was_not_read_to_its_end_does_not_hide_what_is_stored_later():
    with closing(Database(database_in(), create=True)) as database:
        sql("INSERT INTO season VALUES ('a', '1'), ('b', '2'), ('c', '3')")
        with database.browsing() as browser:
            unfinished = browser.stream("SELECT setting FROM season")
            next(unfinished)
        sql("INSERT INTO season VALUES ('d', '4')")
        with database.browsing() as browser:
            assert browser.fetch("SELECT count(*) FROM season") == [(4,)]
