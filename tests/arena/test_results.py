"""Results as tables. Each format is read back by a parser that is not ours."""

import csv
import io
import json
import pickle
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import arena
from arena._support.results import MAX_ROWS_SHOWN, Rows

AWKWARD = ["=1+1", "<b>a</b> &amp; b", "a|b\\|c", "*x* _y_ `z` ~~w~~", "[a](b) $x$", "a_b \\"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    db = tmp_path_factory.mktemp("results") / "arena.db"
    return db, arena.run_tournament(["caller", "random"], hands=40, seed=1, db=db, workers=1)


def cells_in(html):
    rows = ElementTree.fromstring(html).iter("tr")
    return [[cell.text or "" for cell in row] for row in rows]


def cells_in_markdown(text):
    return cells_in(MarkdownIt("gfm-like", {"linkify": False}).render(text))


def test_text_stays_text():
    rows = Rows({text: text} for text in AWKWARD)
    for header, *cells in (cells_in(rows._repr_html_()), cells_in_markdown(rows.to_markdown())):
        assert header == ["".join(row) for row in cells] == AWKWARD
    assert next(csv.reader(io.StringIO(rows.to_csv()))) == ["'=1+1", *AWKWARD[1:]]
    assert list(rows.to_dataframe().columns) == AWKWARD
    assert str(Rows([{"a": "\x1b[2J\n"}])).splitlines()[-1] == r"\x1b[2J\n"


def test_latex():
    assert Rows([{"a_b": r"[5%] & \x--{y}", "n": -1.5}]).to_latex().splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"a\_b & n \\",
        r"\midrule",
        r"{[}5\%] \& \textbackslash{}x-{}-\{y\} & $-$1.5 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_leaderboard(played, tmp_path):
    db, board = played
    frame, best = board.to_dataframe(), board.standings[0]
    assert list(frame.bot) == [standing.bot for standing in board.standings]
    assert tuple(frame.loc[0, ["bb_per_100", "ci95_low", "ci95_high"]]) == (
        best.bb_per_100,
        *best.ci95,
    )
    board.to_csv(tmp_path / "board.csv")
    assert list(pd.read_csv(tmp_path / "board.csv").ci95_low) == pytest.approx(list(frame.ci95_low))
    header, first, _ = cells_in_markdown(board.to_markdown())
    assert header[:3] == ["#", "bot", "real bb/100 ±95%"]
    assert first[2].startswith(f"{best.bb_per_100:+,.1f} ±")
    assert str(board).startswith("Tournament 1: ")
    assert "_repr_pretty_" in vars(type(board))  # IPython looks no further than a `__repr__`
    with pytest.raises(arena.ArenaError, match="is a database"):
        board.to_csv(db)


def test_lists_stay_lists_and_are_tables(played):
    db, _ = played
    query = "SELECT bot, won_bb, x'00ff' AS blob FROM results"
    lists = [arena.find_hands(db), arena.run_sql(query, db=db), arena.read_stats(db)]
    for rows in (*lists, arena.list_games()):
        assert isinstance(rows, list)
        assert pickle.loads(pickle.dumps(rows)) == list(rows)
        assert len(rows.to_dataframe()) == len(cells_in(rows.to_html())) - 1 == len(rows) > 1
        assert len(cells_in_markdown(rows[:1].to_markdown())) == 2
    assert list(lists[0].to_dataframe().won_bb) == [row.won_bb for row in lists[0]]
    assert json.loads(json.dumps(lists[2]))[0]["hands"] == 40
    assert arena.run_sql(f"{query} WHERE 0", db=db).to_csv().strip() == "bot,won_bb,blob"


def test_a_screen_gets_the_first_rows_and_an_export_all():
    rows = Rows({"n": n} for n in range(MAX_ROWS_SHOWN + 5))
    assert len(cells_in(rows._repr_html_())) == 1 + MAX_ROWS_SHOWN
    assert "and 5 more" in str(rows)
    assert len(rows.to_csv().splitlines()) == 1 + len(rows)


def test_without_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(arena.ArenaError, match="pip install pandas"):
        arena.list_games().to_dataframe()
