from contextlib import closing

import pytest

from arena.server.season import contests
from arena.server.season.assignments import find_assignment
from arena.server.season.season import Season
from arena.tournaments.settings import Settings
from storage.database import Database
from storage.events import create_event
from storage.records import FIRST_ASSIGNMENT, NewJob
from tests.support.databases import database_in
from tests.support.hands import described

LADDER = {"seats": 3, "blinds": "50/100", "stack": 1000, "rank_by": "adjusted", "time_limit": 7}


def final_after(ladder, asked):
    with closing(Database(database_in(), create=True)) as database:
        usual = Settings.new(ladder).as_json()
        create_event(
            database, "tournament", described("holdem"), usual, [], [], NewJob("ladder", "Ladder")
        )
        first = find_assignment(database, FIRST_ASSIGNMENT)
        return contests._settings(Season(database, None, set()), "final", asked, first)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, "head-to-head"),
        ({"format": "freezeout"}, "head-to-head"),
        ({"game": "blackjack"}, None),
    ],
)
def test_a_final_is_ranked_head_to_head_after_such_a_ladder(asked, expected):
    assert final_after({"rank_by": "head-to-head"}, asked).rank_by == expected


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, (3, 1000, "adjusted")),
        ({"rank_by": "winnings"}, (3, 1000, "winnings")),
        ({"format": "freezeout"}, (3, 1000, None)),
        ({"game": "limit"}, (3, 1000, "adjusted")),
        ({"game": "blackjack"}, (2, Settings.new({"game": "blackjack"}).stack, None)),
    ],
)
def test_a_final_keeps_what_it_can_of_the_ladders_settings(asked, expected):
    final = final_after(LADDER, asked)
    assert (final.seats, final.stack, final.rank_by) == expected
    assert final.time_limit == 7
