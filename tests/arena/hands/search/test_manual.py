import re
import shlex

from arena import run_sql, run_tournament
from arena.hands.search.finding import HandRow
from arena.options.hands import Filters
from arena.options.option import declared
from tests.test_docs import DOCS, blocks


def test_the_examples_run_and_every_name_is_listed(cli, capsys):
    run_tournament(["equity", "caller"], hands=400, seed=2, workers=1, isolation="none")
    for line in blocks("guides/queries.md", "sh")[0].splitlines():
        assert "equity" in cli(*shlex.split(line, comments=True)[1:]).stdout
    exec(blocks("guides/queries.md", "python")[0], {})
    assert re.search(r"BTN.*Result \(pot.*starting_hand", capsys.readouterr().out, re.DOTALL)

    queries, database = (
        (DOCS / page).read_text("utf-8") for page in ("guides/queries.md", "reference/database.md")
    )
    assert all(f"`--{name.replace('_', '-')}" in queries for name in declared(Filters))
    assert all(f"`{field}`" in queries for field in HandRow._fields)
    for view in ("tournaments", "results", "actions"):
        (row,) = [row for row in database.splitlines() if row.startswith(f"| `{view}` |")]
        assert all(f"`{name}`" in row for name in run_sql(f"SELECT * FROM {view} LIMIT 1")[0])
