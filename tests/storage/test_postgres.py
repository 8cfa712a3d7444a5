"""What only a database on a server can do, or suffer."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import arena
from storage import postgres as backend
from storage.database import Database
from storage.teams import create_team, read_teams
from tests.support.bots import native
from tests.support.commands import notes_of, sql
from tests.support.databases import database_in
from tests.support.postgres import PASSWORD

pytestmark = pytest.mark.postgres

QUICKLY = ("--seed=1", "--workers=1")


def test_every_command_prints_what_it_does_with_sqlite(cli, postgres):
    commands = [
        ("tournament", "random", "bluffer", "caller", "--hands=60", "--seats=3", *QUICKLY),
        ("tournament", "--resume", "--tournament=1", "equity", "--workers=1"),
        ("tournament", "flat17", "optimal", "--game=blackjack", "--hands=40", *QUICKLY),
        ("compare", "equity", "caller", "--hands=2000", *QUICKLY),
        ("leaderboard", "--tournament=1", "--json"),
        ("hands", "--sort=result", "--street=turn", "--json"),
        ("show", 7),
        ("stats", "--tournament=1", "--json"),
        ("stats", "--tournament=2", "--json"),
        ("sql", "SELECT bot, sum(won) AS won FROM results GROUP BY bot ORDER BY bot"),
        ("export", "--tournament=1", "--format=phh"),
        ("export", "--format=csv"),
    ]
    url = postgres.new_database()
    for command in commands:
        there, here = (cli(*command, "--db", db) for db in (url, "here.db"))
        assert there.stdout == here.stdout
        assert PASSWORD not in there.stderr
    cli("train", "sarsa", "--hands=200", "--test-hands=20", *QUICKLY, "--db", url)
    cli("report", "--tournament=1", "--out=report.html", "--db", url)
    assert "bluffer" in Path("report.html").read_text()
    assert not [file for file in Path().iterdir() if PASSWORD.encode() in file.read_bytes()]
    assert (
        "no tournament" in cli("leaderboard", "--tournament", 10**20, "--db", url, status=2).stderr
    )


def test_what_stands_in_the_way_is_named_in_one_line(cli, postgres):
    url = postgres.new_database()
    sql("CREATE TABLE precious (x integer)", db=url)
    latin = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = url.replace(str(postgres.port), str(deaf.getsockname()[1]))
        causes = {
            down: "Connection refused",
            url.replace(PASSWORD, f"{PASSWORD}x"): "password authentication failed",
            f"{url.replace(f':{PASSWORD}', '')}?password={PASSWORD}x": "authentication failed",
            postgres.url("absent"): 'database "absent" does not exist',
            postgres.url("postgres"): "permission denied for schema public",
            f"{url}?options=-csearch_path%3Dabsent": "no schema",
            f"{url}?colour=red": "cannot be read",
            url: "not an arena database",
            latin: "must be UTF8",
        }
        for db, cause in causes.items():
            (line,) = cli(
                "tournament", "random", "caller", "--db", db, status=2
            ).output.splitlines()
            assert cause in line
            assert PASSWORD not in line
    assert sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", db=url) == [
        ("precious",)
    ]


def test_without_the_driver_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    (line,) = cli("leaderboard", status=2).stderr.splitlines()
    assert 'pip install ".[postgres]"' in line


def test_a_bot_is_not_given_the_url_and_may_print_a_nul(cli, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    act = f"print({PASSWORD!r} in repr((os.environ, sys.argv)), '\\0'); raise ValueError('\\0')"
    arena.run_tournament([native("nosy.py", act), "caller"], hands=2, workers=1)
    printed = "".join(notes_of("outputs", "nosy")).splitlines()
    assert set(printed) == {"False \N{REPLACEMENT CHARACTER}"}
    assert "ValueError" in notes_of("faults", "nosy")[0]
    assert "There is no bot" in cli("hands", "--bot", "\0'%s:x", status=2).stderr


def test_more_writers_than_connections_take_turns(monkeypatch):
    monkeypatch.setattr(backend, "KEPT_CONNECTIONS", 2)
    monkeypatch.setattr(backend, "MAX_CONNECTIONS", 4)
    with closing(Database(database_in(), create=True)) as database, ThreadPoolExecutor(12) as pool:
        names = [case(f"team {number}") for number in range(20) for case in (str.upper, str.lower)]
        made = list(pool.map(lambda name: create_team(database, name), names))
        assert made.count(None) == len(read_teams(database)) == 20


def test_a_kept_connection_that_has_died_is_replaced(postgres):
    url = postgres.new_database()
    others = "pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    ended = f"SELECT pg_terminate_backend(pid, 5000) FROM {others} AND usename = 'arena'"
    with closing(Database(url, create=True)) as database:
        for transaction, level in (
            (database.reading, "repeatable read"),
            (database.writing, "read committed"),
        ):
            assert sql(ended, db=url)
            with transaction() as connection:
                assert connection.exec_driver_sql("SHOW transaction_isolation").scalar() == level
