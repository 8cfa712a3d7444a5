"""A team's leaks must not depend on anything that it may not see."""

import pytest

import arena
from arena._support.database import open_database
from arena.analysis.tracker.reading import styles_of
from arena.server.season.figures import _own_styles
from tests.support.commands import sql
from tests.support.databases import database_in


class Timid(arena.Bot):
    def act(self, view):
        return arena.FOLD if view.to_call and view.board else arena.CALL


@pytest.mark.slow
def test_a_teams_leaks_do_not_change_with_its_rivals_cards():
    arena.run_tournament([Timid, "bluffer"], hands=2000, seed=1, workers=1)
    seat = {"tournament": 1, "bot": "Timid"}
    seen = frozenset(match for (match,) in sql("SELECT id FROM matches WHERE rotation = 0"))

    def styles():
        with open_database(database_in()) as database:
            return styles_of(database, seat)[0], _own_styles(database, seat, seen)[0]

    whole, own = styles()
    rival = "SELECT id FROM entries WHERE label = 'bluffer'"
    sql(f"UPDATE seats SET cards = '2c3d' WHERE entry_id IN ({rival})")
    whole_after, own_after = styles()
    assert whole_after.spots != whole.spots  # which value a fold against the rival's cards
    assert own_after == own
    assert own.hands == 1000
    assert own.spots
    assert all(spot.holding for spot in own.spots)
