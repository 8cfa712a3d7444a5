import os
from pathlib import Path

import pytest

from arena import check_bot, run_tournament
from arena.plugins.finding import find_bot, find_bots
from tests.support.bots import native, write
from tests.support.commands import by_label


def test_messy_submissions_are_entered_or_reported(caplog):
    native("in/loose.py", top="STYLE = 'tight'\nimport library")
    native("in/library/__init__.py")
    native("in/tight/tight_bot.py")
    native("in/zed/player.py")
    native("in/zed/zed.py")
    native("in/cy/src/bot.py")
    write("in/cy/README.md", "Cy's bot")
    write("in/carol.py", "from bots.caller import Caller\nclass Mine(Caller): pass")
    write("in/deep.py", f"class Bot({'+'.join('x' * 600)}): pass")
    for name in ("dave.zip", "erin.ipynb", "FRED.PY", "gil/notes.txt", "README.md"):
        write(f"in/{name}", "")
    entered = {spec.label: spec.target for spec in find_bots(["in"])}
    assert entered == {
        "carol": "carol.py",
        "cy": "bot.py",
        "loose": "loose.py",
        "tight": "tight_bot.py",
        "zed": "zed.py",
    }
    reported = {Path(message.split()[0]).name for message in caplog.messages}
    assert reported == {"dave.zip", "erin.ipynb", "FRED.PY", "gil", "deep.py", "library", "zed"}


@pytest.mark.slow
def test_no_submissions_files_can_stop_the_tournament(monkeypatch):
    monkeypatch.setattr("arena.plugins.versions.MAX_FILES", 3)
    native("in/hoarder/bot.py")
    for number in range(3):
        write(f"in/hoarder/{number}.txt", "")
    native(os.fsdecode(b"in/jos\xe9.py"))
    native("in/rewriter.py", "open(__file__, 'a').write('#')\nreturn CALL")
    board = by_label(run_tournament(["in"], hands=2, workers=1))
    assert (board["hoarder"].forfeits, board["jos?"].faults) == (4, 0)
    assert list(board["rewriter"].fault_counts) == ["illegal"]


def test_an_author_can_check_a_folder_or_an_uninstalled_package(cli):
    native("alice/bot.py")
    native("alice/sparring.py")
    assert find_bot("alice").source.endswith("alice/bot.py")
    cli("new", "My-Bot", "--package")
    report = check_bot("My-Bot", game="limit", isolation="none")
    assert (report.bot, report.problems) == ("My-Bot", [])


def test_files_are_found_as_authors_name_them():
    native("mine.py", top="WEIGHTS = os.path.dirname(__file__) + '/w.json'")
    write("w.json", "[]")
    assert find_bot("mine.py").files == ("mine.py", "w.json")
    Path(write("start.sh", "#!/bin/sh\n./player w.json $1 $2")).chmod(0o755)
    write("player", "")
    assert find_bot("acpc:./start.sh").files == ("player", "start.sh", "w.json")
