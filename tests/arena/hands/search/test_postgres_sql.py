import json
import signal

import pytest

from arena import ArenaError, run_sql, run_tournament
from tests.support.commands import hands_of, sql, start, wait_until

pytestmark = pytest.mark.postgres


@pytest.fixture(autouse=True)
def _played(_in_an_empty_folder):
    run_tournament(["bluffer", "caller"], hands=10, seed=1, workers=1, isolation="none")


def test_nothing_can_be_changed():
    before = hands_of()
    for query in (
        "DELETE FROM seats",
        "WITH gone AS (DELETE FROM seats RETURNING 1) SELECT * FROM gone",
        "SELECT * INTO scratch FROM seats",
        "SELECT * FROM seats FOR UPDATE",
        "SELECT setval('events_id_seq', 1)",
        "SELECT set_config('transaction_read_only', 'off', false)",
        "SELECT 1; COMMIT; DELETE FROM seats",
        "SELECT 1\0; DELETE FROM seats",
        "DROP VIEW results",
        "COPY seats TO STDOUT",
    ):
        with pytest.raises(ArenaError, match="Cannot run the query"):
            run_sql(query)
    assert hands_of() == before


def test_values_fill_the_same_places_as_in_sqlite():
    query = "SELECT count(*) AS n, '?:x%' AS text FROM results WHERE bot = {} AND won > {}::int;"
    expected = [{"n": 10, "text": "?:x%"}]
    assert run_sql(query.format("?", "?"), ["caller", -9999]) == expected
    assert run_sql(query.format(":bot", ":won"), {"bot": "caller", "won": -9999}) == expected
    assert run_sql(query.format("?", 0), ["'; DELETE FROM seats --"])[0]["n"] == 0
    with pytest.raises(ArenaError, match="no value for"):
        run_sql("SELECT ?, ?", [1])


def test_any_type_can_be_printed(cli):
    query = "SELECT 1.5 a, 'NaN'::numeric b, ARRAY[1] c, DATE '2000-01-02' d, '\\x00ff'::bytea e"
    assert json.loads(cli("sql", query, "--json").stdout) == [
        {"a": 1.5, "b": "nan", "c": "{1}", "d": "2000-01-02", "e": "00ff"}
    ]
    assert '"nope" does not exist' in cli("sql", "SELECT nope FROM results", status=2).stderr


def test_ctrl_c_stops_the_query_on_the_server_too():
    sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    with start("sql", "SELECT pg_sleep(100)") as run:
        wait_until(lambda: sql(sleeping))
        run.send_signal(signal.SIGINT)
        assert (run.wait(30), run.stderr.read()) == (130, "Interrupted.\n")
    assert not sql(sleeping)
