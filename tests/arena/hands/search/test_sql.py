import json
import signal
from pathlib import Path

import pandas
import pytest

from arena import ArenaError, run_tournament
from arena.hands.search.sql import run_sql
from tests.support.commands import start

pytestmark = pytest.mark.sqlite  # test_postgres_sql.py has the other

COUNTING = "WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted)"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    db = tmp_path_factory.mktemp("played") / "arena.db"
    run_tournament(["bluffer", "caller"], hands=10, seed=1, workers=1, isolation="none", db=db)
    return db.read_bytes()


@pytest.fixture(autouse=True)
def _a_copy(played, tmp_path):
    (tmp_path / "arena.db").write_bytes(played)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM hands",
        "WITH one AS (SELECT 1) UPDATE seats SET won = 0 RETURNING won",
        "UPDATE sqlite_master SET sql = ''",
        "DROP VIEW results",
        "CREATE TEMP TABLE scratch (x)",
        "ATTACH 'other.db' AS other",
        "VACUUM",
        "VACUUM INTO 'copy.db'",
        "ANALYZE",
        "BEGIN EXCLUSIVE",
        "PRAGMA journal_mode = DELETE",
        "PRAGMA query_only = OFF",
        "PRAGMA user_version = 7",
        "SELECT * FROM pragma_optimize",
        "SELECT 1; DELETE FROM hands",
    ],
)
def test_nothing_can_be_changed(played, query):
    with pytest.raises(ArenaError, match=r"only read|may not be modified|one statement"):
        run_sql(query)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"arena.db": played}


def test_views_and_descriptions_can_be_read():
    query = "SELECT DISTINCT kind FROM actions JOIN results USING (hand_id, position) WHERE bot = ?"
    assert run_sql(f"{query} ORDER BY 1;", ["caller"])[0] == {"kind": "call"}
    assert run_sql("PRAGMA table_info(outputs)")[2]["name"] == "text"
    assert run_sql("SELECT count(*) AS n FROM pragma_table_info('outputs')") == [{"n": 3}]


def test_a_number_out_of_pandas_is_a_number():
    hand = pandas.DataFrame(run_sql("SELECT id FROM hands")).id.max()
    assert run_sql("SELECT id FROM hands WHERE id = ?", [hand]) == [{"id": 10}]
    assert run_sql("SELECT id FROM hands WHERE id = :id", {"id": hand}) == [{"id": 10}]


def test_pandas_takes_the_rows_with_every_column():
    frame = pandas.DataFrame(run_sql("SELECT 1 AS id, 2 AS id, 3 AS id_2, count(*) FROM hands"))
    assert frame.to_dict("list") == {"id": [1], "id_3": [2], "id_2": [3], "count(*)": [10]}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELEC 1", 'near "SELEC": syntax error'),
        ("SELECT nope FROM results", "no such column: nope"),
        ("-- nothing", "There is no query"),
        ("SELECT ?", "number of bindings"),
        ("SELECT '\udcff'", "not valid UTF-8"),
        ("SELECT json(bot) FROM results", "malformed JSON"),
    ],
)
def test_bad_sql_gets_one_message(cli, query, message):
    assert message in cli("sql", "--", query, status=2).stderr


def test_three_forms_of_output(cli):
    query = (
        "SELECT '=1+1' AS a, -0.5 AS b, NULL AS c, x'00ff' AS d, '漢' || char(27, 10) AS e, 9e999 f"
    )
    assert cli("sql", query).stdout.splitlines() == [
        "a        b  c  d     e         f",
        "----  ----  -  ----  --------  ---",
        r"=1+1  -0.5     00ff  漢\x1b\n  inf",
    ]
    assert cli("sql", query, "--csv").stdout == 'a,b,c,d,e,f\n\'=1+1,-0.5,,00ff,"漢\x1b\n",inf\n'
    assert json.loads(cli("sql", query, "--json").stdout) == [
        {"a": "=1+1", "b": -0.5, "c": None, "d": "00ff", "e": "漢\x1b\n", "f": "inf"}
    ]
    assert cli("sql", "SELECT 1 AS one WHERE 0").stdout == "one\n---\n"


def test_rows_stream_and_ctrl_c_stops_a_query_that_never_ends():
    with start("sql", f"{COUNTING} SELECT n FROM counted WHERE n <= 2100") as run:
        try:
            lines = [run.stdout.readline() for _ in range(2000)]
            run.send_signal(signal.SIGINT)
            assert (run.wait(30), run.stderr.read()) == (130, "Interrupted.\n")
        finally:
            run.kill()
    assert lines[-1] == "1998\n"
