import csv
import json
from io import StringIO
from pathlib import Path

import pytest

from arena import ArenaError, run_tournament
from arena._support.spreadsheet import write_csv
from arena.hands.formats.exporting import export_hands
from arena.hands.formats.importing import import_hands
from tests.support.commands import sql
from tests.support.histories import edited, stored_hands, write_hands


@pytest.fixture
def played():
    return run_tournament(["random", "bluffer"], seats=3, hands=30, ante=1, seed=2, workers=1)


def test_phh_imports_back_as_the_same_hands(played):
    assert export_hands("all.phhs") == played.hands
    import_hands("all.phhs", "other.db")
    assert stored_hands("other.db") == stored_hands()
    export_hands("again.phhs", "other.db")
    assert Path("again.phhs").read_text() == Path("all.phhs").read_text()


@pytest.mark.usefixtures("played")
def test_csv_and_json_lines_agree_with_the_views():
    names = ("hand_id", "position", "bot", "cards", "won", "won_bb")
    expected = sorted(sql(f"SELECT {', '.join(names)} FROM results"))
    export_hands("all.CSV")
    rows = csv.DictReader(Path("all.CSV").read_text().splitlines())
    assert sorted([row[name] for name in names] for row in rows) == sorted(
        list(map(str, row)) for row in expected
    )

    export_hands("all.jsonl")
    hands = list(map(json.loads, Path("all.jsonl").read_text().splitlines()))
    seats = [hand | seat for hand in hands for seat in hand["seats"]]
    assert sorted(tuple(seat[name] for name in names) for seat in seats) == expected
    actions = [(hand["hand_id"], *action.values()) for hand in hands for action in hand["actions"]]
    assert sorted(actions) == sorted(
        sql("SELECT hand_id, street, position, kind, amount FROM actions")
    )


@pytest.mark.usefixtures("played")
def test_filters_choose_whole_hands(cli):
    output = cli("export", "--format", "jsonl", "--bot", "random", "--min-result", 1).stdout
    hands = list(map(json.loads, output.splitlines()))
    wanted = sql("SELECT DISTINCT hand_id FROM results WHERE bot = 'random' AND won_bb >= 1")
    assert sorted((hand["hand_id"],) for hand in hands) == sorted(wanted)
    assert {len(hand["seats"]) for hand in hands} == {3}
    with pytest.raises(ArenaError, match="There is no format 'xml'"):
        export_hands("out", format="xml")


def test_a_row_holds_one_players_hand(cli):
    import_hands(write_hands("a.phhs", edited(("José", "=1+1"))))
    assert cli("export", "--format", "csv").stdout.splitlines()[2] == (
        "1,1,holdem,,,10,Ad9h8s4c3d,river,45,True,False,"
        "1,'=1+1,AsKd,100,10,0,3,0.3,check / check / bet 10 / check"
    )


def test_text_stays_text_and_numbers_stay_numbers():
    write_csv(file := StringIO(), ["@a"], [["=x", "+1", "-1", "\t=x", "a=b", -1, -0.5, None]])
    assert file.getvalue().splitlines() == ["'@a", "'=x,'+1,'-1,'\t=x,a=b,-1,-0.5,"]
