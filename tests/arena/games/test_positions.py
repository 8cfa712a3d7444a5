from contextlib import closing

import pytest

from arena.games.positions import TABLE_SIZES, places_called, position_names
from storage.database import Database
from storage.describing import save_game
from tests.support.commands import sql
from tests.support.databases import database_in
from tests.support.hands import described


@pytest.mark.parametrize(
    "names",
    [
        "BB BTN",
        "SB BB BTN",
        "SB BB CO BTN",
        "SB BB UTG HJ CO BTN",
        "SB BB UTG LJ HJ CO BTN",
        "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN",
    ],
)
def test_names_are_the_usual_ones(names):
    assert list(position_names(len(names.split()))) == names.split()


def test_a_position_answers_to_its_second_name():
    assert (2, 1) in places_called("SB") & places_called("BTN")
    assert places_called("UTG") == {(players, 2) for players in range(4, 11)}


@pytest.mark.slow
def test_the_view_names_them_alike_at_every_size():
    with closing(Database(database_in(), create=True)) as database, database.writing() as writer:
        save_game(writer, described("holdem"))
    sql("INSERT INTO events (id, kind, settings, started_at) VALUES (1, '', '', '2000-01-01')")
    sql("INSERT INTO matches (id, event_id, game, hand_count) VALUES (1, 1, 'holdem', 9)")
    sql("INSERT INTO entries (id, event_id, label, superseded) VALUES (1, 1, 'bot', FALSE)")
    for size in TABLE_SIZES:
        sql("INSERT INTO hands VALUES (?, 1, 0, 10, '', 'preflop', 10, FALSE, FALSE, '[]')", size)
        for position in range(size):
            sql("INSERT INTO seats VALUES (?, ?, 1, 0, 100, 0, 0, 'AsKd', 0)", size, position)
        named = sql("SELECT position_name FROM results WHERE hand_id = ? ORDER BY position", size)
        assert tuple(name for (name,) in named) == position_names(size)
