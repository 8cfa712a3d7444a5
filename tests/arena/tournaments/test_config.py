import json
from pathlib import Path

import pytest

from arena import run_tournament
from tests.support.bots import native, stock, write
from tests.support.commands import by_label, notes_of, sql

EVENT = """
bots = ["Zoë=mine.py", "caller"]
db = "season.db"
format = "freezeout"
games = 2
hands = 3
blinds = "1/2"
time-limit = 5
workers = 1

[[levels]]
hand = 3
blinds = [10, 20]
ante = 1
"""

GUI = """
ai_players:
  - name: Fish\xa01
    path: players/fish.py
  - name: 007
    path: players\\fish.py
ante: 0
blind_structure:
  2: {small_blind: 10, ante: 1}
initial_stack: 500
max_round: 2
small_blind: 5
"""


def test_toml_describes_an_event_from_its_own_folder_and_flags_override_it(cli):
    native("event/mine.py")
    Path("event/event.toml").write_text(EVENT, encoding="utf-8-sig", newline="\r\n")
    result = cli("tournament", "bluffer", "--config", "event/event.toml", "--stack", 99, "--json")
    assert {row["bot"] for row in json.loads(result.stdout)["standings"]} == {
        "Zoë",
        "caller",
        "bluffer",
    }
    stakes = "SELECT DISTINCT deal, big_blind, ante FROM hands JOIN seats ON id = hand_id"
    assert sql(stakes, db="event/season.db") == [(0, 2, 0), (1, 2, 0), (2, 20, 1)]
    assert sql("SELECT DISTINCT stack FROM seats WHERE hand_id = 1", db="event/season.db") == [
        (99,)
    ]
    again = cli("tournament", "--config", "event/event.toml", "--resume", "--json")
    assert again.stdout == result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_pypokerguis_yaml_is_a_freezeout(encoding):
    top = """
        def setup_ai():
            OldPlayer.receive_game_start_message = lambda self, info: print(info["rule"])
            return OldPlayer()
    """
    stock("players/fish.py", top=top)
    Path("poker_conf.yaml").write_text(GUI, encoding=encoding)
    board = run_tournament(config="poker_conf.yaml", games=2, workers=1)
    assert (board.format, sorted(by_label(board))) == ("freezeout", ["007", "Fish 1"])
    rule = {"initial_stack": 500, "max_round": 2, "small_blind_amount": 5, "ante": 0}
    rule["blind_structure"] = {2: {"small_blind": 10, "ante": 1}}
    assert notes_of("outputs", "Fish 1")[0] == f"{rule}\n"
    assert sql("SELECT DISTINCT big_blind FROM hands") == [(10,), (20,)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", "hnads = 5", "no setting 'hnads'. Did you mean 'hands'?"),
        ("a.toml", "hands = 'many'", "hands must be a whole number, not 'many'"),
        ("a.toml", "hands = true", "hands must be a whole number"),
        ("a.toml", "# hands = 5", "it has no bots and no settings"),
        ("a.toml", "hands = ", "a.toml: Invalid value"),
        ("a.toml", "bots = 'random'", "bots must be a list"),
        ("a.toml", "games = 5", "games is a setting of --format freezeout only"),
        ("a.toml", "format = 'freezeout'\nlevels = [{hand = 2}]", "A level has a hand, blinds"),
        ("a.toml", "seats = 2\nhands =\xa05", "Line 2 has a no-break space"),
        ("a.yaml", "ante:\xa00\nmax_round: 5", "Line 1 has a no-break space"),
        ("a.yaml", "max_rounds: 5", "Did you mean 'max_round'?"),
        ("a.yaml", "max_round: 5", "initial_stack is missing"),
        ("a.yaml", "- 1", "not a PyPokerGUI configuration"),
        ("a.yaml", "a: [", "a.yaml: while parsing"),
    ],
)
def test_a_bad_file_gets_one_message(cli, name, text, message):
    result = cli("tournament", "--config", write(name, text), status=2)
    assert message in result.stderr
    assert len(result.output.splitlines()) == 1
