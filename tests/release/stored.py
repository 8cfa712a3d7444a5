"""Putting the first release's stored season into a folder, as if it had been played there."""

import gzip
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.release.golden import HERE, copy_users_files
from tests.support.postgres import programs

STORED = HERE / "season"
PLAYED_IN = "/tmp/season"
TOKENS = json.loads((STORED / "tokens.json").read_text())

# Its events, as make_season.py plays them.
HOLDEM, LEDUC, BLACKJACK, FREEZEOUT, COMPARISON, IMPORT, SESSION, TRAINED, LIMIT = range(1, 10)
UNFINISHED = 10
UNFINISHED_RUNS = {11: "qlambda", 12: "sarsa", 13: "sixnet", 14: "deepstack"}
LADDER, FRIENDLY = 15, 16

_COLUMNS_WITH_PATHS = {"entries": ["launch"], "bots": ["source", "options"], "events": ["settings"]}


@contextmanager
def stored_season(folder, postgres=None):
    """Work in `folder` with the season as the default database, whose address it yields."""
    copy_users_files(folder)
    shutil.copy(STORED / "learned.npz", folder)
    db = _in_postgres(folder, postgres) if postgres else _in_sqlite(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("ARENA_DB", db)
        yield db


def _in_sqlite(folder):
    path = Path(folder, "arena.db")
    path.write_bytes(gzip.decompress((STORED / "sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as connection, connection:
        for table, columns in _COLUMNS_WITH_PATHS.items():
            for column in columns:
                update = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                connection.execute(update, (PLAYED_IN, str(folder)))
    return str(path)


def _in_postgres(folder, postgres):
    dump = gzip.decompress((STORED / "postgres.sql.gz").read_bytes()).decode()
    load = [programs() / "psql", "--quiet", "--set=ON_ERROR_STOP=1", url := postgres.new_database()]
    subprocess.run(load, input=dump.replace(PLAYED_IN, str(folder)).encode(), check=True)
    return url
