"""Stored events go on after an upgrade, which may have changed a bundled bot."""

import json
import shutil
from pathlib import Path

import pytest

from arena import ArenaError, run_tournament, train, write_report
from arena._support.database import open_database
from arena.lab.training.training import prepared
from arena.plugins import versions
from arena.plugins.files import OUR_FOLDER
from arena.tournaments.settings import Settings
from storage.events import create_event
from storage.records import NewJob
from tests.support.commands import hands_of, sql
from tests.support.hands import described

OPTIONS = {"hands": 12, "seed": 1, "workers": 1}
TRAINING = {"hands": 40, "every": 20, "test_hands": 10, "seed": 1, "workers": 1}
WITH_RANDOM = "hand_id IN (SELECT hand_id FROM results WHERE bot = 'random')"


def stored_by_an_older_release(label):
    bot = "SELECT bot_id FROM entries WHERE label = ?"
    sql(f"UPDATE bots SET version = 'older ' || version WHERE id IN ({bot})", label)


@pytest.mark.parametrize("options", [{}, {"seats": 3}, {"format": "gauntlet"}], ids=str)
def test_a_tournament_plays_that_bots_tables_again(cli, options):
    board = run_tournament(["caller", "random", "bluffer"], **OPTIONS, **options)
    stored_by_an_older_release("random")
    expected = len(hands_of()) + len(hands_of(where=WITH_RANDOM))
    result = cli("tournament", "--resume", "--workers", 1, "--json")
    assert "random has changed with this release" in result.stderr
    assert json.loads(result.stdout) == json.loads(json.dumps(board.as_json()))
    assert len(hands_of()) == expected
    assert "has changed" not in cli("tournament", "--resume", "--workers", 1).stderr


@pytest.mark.parametrize("bot", ["qlambda", "qlambda=bots.qlambda.player:QLambda"])
def test_a_new_revision_is_the_releases_doing_and_new_weights_are_not(bot, monkeypatch, caplog):
    shutil.copy(OUR_FOLDER / "bots/qlambda/default-limit.npz", "w.npz")
    bots = [f"{bot},weights=w.npz", "caller"]
    run_tournament(bots, game="limit", isolation="none", **OPTIONS)
    revisions, module = versions._bundled()["revisions"], "bots.qlambda.player"
    monkeypatch.setitem(revisions, module, revisions[module] + 1)
    board = run_tournament(resume=True)
    assert "qlambda has changed with this release" in caplog.text
    assert board == run_tournament(bots, game="limit", isolation="none", db="new.db", **OPTIONS)

    with Path("w.npz").open("ab") as file:
        file.write(b" ")
    with pytest.raises(ArenaError, match="qlambda has changed since tournament 1 began"):
        run_tournament(resume=True)


@pytest.fixture
def broken_run():
    """A run that was interrupted after its first checkpoint, and the weights of an unbroken one."""

    def interrupt(_):
        raise KeyboardInterrupt

    options = TRAINING | {"against": "caller", "game": "limit"}
    train("qlambda", **options, db="whole.db", out="whole.npz")
    with prepared("qlambda", False, options) as training, pytest.raises(KeyboardInterrupt):
        training.train(interrupt)
    return Path("whole.npz").read_bytes()


@pytest.mark.parametrize("label", ["qlambda", "caller"])
def test_training_goes_on_with_the_new_version(cli, broken_run, label):
    stored_by_an_older_release(label)
    result = cli("train", "--resume", "--workers", 1)
    assert result.stderr.count("has changed") == 1
    assert f"{label} has changed with this release" in result.stderr
    assert Path("qlambda.npz").read_bytes() == broken_run
    current = "SELECT version FROM entries JOIN bots ON bots.id = bot_id WHERE NOT superseded"
    assert not [version for (version,) in sql(current) if version.startswith("older")]
    assert "caller" in write_report(tournament=1).read_text()


@pytest.mark.usefixtures("broken_run")
def test_a_learner_that_cannot_read_its_old_checkpoint_says_so():
    stored_by_an_older_release("qlambda")
    sql("UPDATE checkpoints SET arrays = ?", b"an older layout")
    with pytest.raises(ArenaError, match="this release of the arena, and cannot read"):
        train(resume=True, workers=1)


def test_a_resume_passes_over_the_servers_ladder():
    run_tournament(["caller", "random"], **OPTIONS)
    with open_database(None) as database:
        settings = Settings(format="ladder", stack=1000).as_json()
        create_event(
            database, "tournament", described("holdem"), settings, [], [], job=NewJob("ladder", "")
        )
    assert run_tournament(resume=True, workers=1).tournament == 1
    with pytest.raises(ArenaError, match="Tournament 2 is the server's"):
        run_tournament(resume=2)
