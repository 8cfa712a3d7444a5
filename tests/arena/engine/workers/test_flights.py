"""Matches of a bot that mostly waits, which share one worker."""

import pytest

from arena import compare, run_tournament
from arena.tournaments.starting import prepared
from tests.support.bots import native
from tests.support.commands import by_label, hands_of
from tests.support.waiting import asking, service

OPTIONS = {"hands": 40, "seed": 1, "workers": 1}


@pytest.mark.slow
def test_matches_wait_together_and_play_the_same_hands_as_alone():
    with service(gather=4) as server:
        bots = [asking(server), native("rival.py", "return self.rng.choice([FOLD, CALL])")]
        together = run_tournament(bots, **OPTIONS)
        assert server.most_at_once == 4
        server.gather, server.most_at_once = 1, 0
        run_tournament(bots, in_flight=1, db="alone.db", **OPTIONS)
        assert server.most_at_once == 1
    assert by_label(together)["asking"].faults == 0
    assert hands_of() == hands_of("alone.db") != []


@pytest.mark.slow
def test_the_clock_runs_while_a_bot_waits():
    with service() as server:
        server.hang_after(1)
        found = compare(asking(server), "caller", **OPTIONS | {"hands": 2, "time_limit": 0.1})
    assert found.faults["asking"] > 0


@pytest.mark.parametrize(("declared", "matches"), [("", 40), ("adapts = True", 2)])
def test_matches_are_cut_short_unless_a_bot_would_learn_less(declared, matches):
    with service() as server:
        bots, options = [asking(server, declared), "caller"], {"hands": 200, "isolation": "none"}
        with prepared(bots, None, False, options) as (event, _):
            assert event.matches == matches
            assert {len(flight.jobs) for flight in event.missing_flights()} == {1}  # not isolated
