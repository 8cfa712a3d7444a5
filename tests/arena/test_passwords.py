"""A database's URL that is given in the wrong place is never echoed with its password."""

from pathlib import Path
from traceback import format_exception

import pytest

import arena

CALLS = {
    "bot": lambda url: arena.run_tournament([url, "caller"]),
    "labelled bot": lambda url: arena.run_tournament([f"a={url}", "caller"]),
    "config": lambda url: arena.run_tournament(config=url),
    "number": lambda url: arena.run_tournament(["caller", "random"], hands=url),
    "ranking": lambda url: arena.read_leaderboard(rank_by=url),
    "opponent": lambda url: arena.compare("random", "caller", against=url),
    "learner": arena.train,
    "exploited": arena.exploit,
    "checked": arena.check_bot,
    "history": lambda url: arena.import_hands([Path(url)]),
    "export": arena.export_hands,
    "report": arena.write_report,
    "filter": lambda url: arena.find_hands(bot=url),
    "hand": arena.show_hand,
    "weights": lambda url: arena.load_weights(url, arena.Bot()),
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("played") / "arena.db"
    arena.run_tournament(["caller", "random"], hands=2, seed=1, workers=1, db=path)
    return str(path)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_the_password_is_masked(call, db, monkeypatch):
    monkeypatch.setenv("ARENA_DB", db)
    for url in ("postgresql://me:top,secret@127.0.0.1/db", "postgres:///db?password=secret"):
        with pytest.raises((arena.ArenaError, FileNotFoundError)) as refusal:
            call(url)
        assert "postgres" in str(refusal.value)
        messages = [x for x in format_exception(refusal.value) if not x.startswith("  File")]
        assert "secret" not in "".join(messages)
