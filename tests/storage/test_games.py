"""The database describes its games, and one of the first release is read as it is or migrated."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from arena.engine.matches.description import description_of
from arena.games import GAMES
from storage import StorageError
from storage.backend import VERSION_TABLE
from storage.database import FIRST_REVISION, REVISION, Database
from storage.events import create_event
from storage.first_games import FIRST_GAMES
from storage.games import read_games
from tests.release.stored import stored_season
from tests.support.databases import database_in, sql
from tests.support.hands import described


@pytest.fixture
def released(tmp_path, postgres):
    with stored_season(tmp_path, postgres) as db:
        yield db


def games_of(db):
    with closing(Database(db)) as database:
        return read_games(database)


def revision_of(db):
    return sql(f"SELECT version_num FROM {VERSION_TABLE}", db=db)[0][0]


def test_the_first_games_keep_their_codes_and_names():
    for name, first in FIRST_GAMES.items():
        assert described(name).names() == first.names()
    assert described("blackjack").pack([("draw", 1, "stand", 0)]) == "[416]"
    assert described("holdem").pack([("river", 9, "raise", 250)]) == "[250394]"


def test_a_game_may_use_every_code_and_no_more():
    streets = dict.fromkeys("abcdefghij", 0)
    game = GAMES["holdem"]._replace(streets=streets, move_kinds=tuple("vwxyz"))
    moves = [("j", 9, "z", 51), ("a", 0, "fold", 0), ("e", 3, "v", 0)]
    description = description_of(game)
    assert description.unpack(description.pack(moves)) == moves
    for move in [("k", 0, "fold", 0), ("a", 0, "u", 0), ("a", 0, "v", -1)]:
        with pytest.raises(StorageError, match="Cannot store the move"):
            description.pack([move])


def test_a_game_may_grow_but_not_rename_what_its_hands_hold():
    kuhn = described("kuhn")
    with closing(Database(database_in(), create=True)) as database:
        event = create_event(database, "tournament", kuhn, {}, [], [])
        sql("INSERT INTO matches (event_id, game, hand_count) VALUES (?, 'kuhn', 1)", event)
        grown = kuhn._replace(title="Kuhn II", kinds=(*kuhn.kinds, "peek"), details={"a": 1})
        create_event(database, "tournament", grown, {}, [], [])
        assert read_games(database) == {"kuhn": grown}
        create_event(database, "tournament", kuhn, {}, [], [])
        assert read_games(database) == {"kuhn": kuhn._replace(kinds=grown.kinds)}
        with pytest.raises(StorageError, match="the street 'preflop' where the game has 'only'"):
            create_event(database, "tournament", kuhn._replace(streets=("only",)), {}, [], [])
        for street in ("one", "other"):  # with no hands, it may change as it likes
            unplayed = kuhn._replace(name="draft", streets=(street,))
            create_event(database, "tournament", unplayed, {}, [], [])
        assert read_games(database)["draft"] == unplayed


@pytest.mark.slow
def test_a_released_database_is_migrated_by_writing_and_not_by_reading(released, cli):
    views = [f"SELECT * FROM {view} ORDER BY 1, 2, 7" for view in ("results", "actions")]
    before = [sql(view, db=released) for view in views]
    cli("hands", "--cards", "K", "--street", "flop")
    cli("export", "--out", "hands.csv")
    assert (games_of(released), revision_of(released)) == (FIRST_GAMES, FIRST_REVISION)
    with closing(Database(released)) as database:
        create_event(database, "tournament", described("leduc"), {}, [], [])
    assert (games_of(released), revision_of(released)) == (FIRST_GAMES, REVISION)
    assert [sql(view, db=released) for view in views] == before


@pytest.mark.slow
@pytest.mark.sqlite
def test_a_released_database_is_read_and_copied_where_nothing_can_be_written(
    released, cli, monkeypatch
):
    before, may = Path(released).read_bytes(), os.access
    # Permissions would not stop root.
    monkeypatch.setattr(os, "access", lambda path, how: str(path) != released and may(path, how))
    assert "Hand" in cli("hands").stdout
    cli("leaderboard", "--tournament", 2)
    cli("copy", released, "copy.db")
    with closing(Database(released)) as database, pytest.raises(StorageError, match="not writable"):
        create_event(database, "tournament", described("leduc"), {}, [], [])
    assert Path(released).read_bytes() == before
    assert (games_of("copy.db"), revision_of("copy.db")) == (FIRST_GAMES, REVISION)
    assert sql("SELECT * FROM actions", db="copy.db") == sql("SELECT * FROM actions", db=released)
