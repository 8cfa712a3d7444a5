from random import Random

import pytest

from arena import ArenaError
from arena._support.database import find_event, open_database
from arena.analysis.leaderboards.marks import MarkSheet
from arena.engine.workers.flights import play_flight
from arena.plugins.finding import find_bots
from arena.plugins.spec import Profile
from arena.tournaments.field import Entrant, admit
from arena.tournaments.marking import Baseline, Marking, settings_for, store_marking
from arena.tournaments.settings import Settings
from tests.support.bots import native
from tests.support.commands import hands_of, sql

KUHN = {"game": "kuhn", "seed": 1, "isolation": "none", "hands": 1600}
PLAYS_KUHN = "Bot = type('Base', (Bot,), {'games': ('kuhn',), '__module__': 'base'})"


def marked(db, entry, baselines, order=None, **options):
    """Mark an entry. With an `order`, matches end in any order and play often starts afresh."""
    settings, specs = Settings.new(KUHN | options), find_bots([entry, *baselines])
    field = admit(specs, settings, ())
    first, *others = (field.entrants[field.labels.index(spec.label)] for spec in specs)
    with open_database(db, create=True) as database:
        number = store_marking(
            database, settings, first, list(map(Baseline, others, baselines.values()))
        )
        event = find_event(database, number)
        marking = Marking(database, number, Settings.stored(event.settings), field)
        while marking.lacks_matches or marking.plan_more():
            flights = list(marking.missing_flights())
            for flight in [order.choice(flights)] if order else flights:
                marking.store_flight(play_flight(flight))
            if order and order.random() < 0.5:
                marking = Marking(database, number, marking.settings, field)
        assert MarkSheet(database, event).marks() == marking.sheet.marks()
        return marking.sheet.marks()


@pytest.mark.slow
def test_marks_and_hands_are_the_same_in_any_order_and_after_any_restart():
    baselines = {"random": -60, "caller": 0, "bluffer": 60}
    marks = marked("a.db", "mine=caller", baselines)
    assert [(x.against, x.verdict) for x in marks] == [
        ("random", "pass"),
        ("caller", "unsure"),
        ("bluffer", "fail"),
    ]
    assert marks[0].hands < marks[1].hands == 1600 > marks[2].hands
    assert marked("b.db", "mine=caller", baselines, Random(1)) == marks
    assert hands_of("a.db") == hands_of("b.db")
    assert marked("c.db", "mine=caller", {"bluffer": 60}) == marks[2:]


def test_a_forfeit_fails_the_entry_and_never_the_baselines_opponent():
    broken = native("broken.py", "raise ValueError", top=PLAYS_KUHN)
    (mark,) = marked("a.db", broken, {"caller": -1000})
    assert (mark.verdict, mark.reason) == ("fail", "It forfeited a match (crash).")
    assert (mark.hands, mark.bb_per_100, mark.faults) == (0, None, 50)
    (mark,) = marked("b.db", "caller", {broken: -1000})
    assert (mark.verdict, mark.reason) == ("unsure", "The baseline forfeited a match (crash).")


def test_a_bot_that_adapts_is_judged_by_whole_matches_of_one_length():
    learner = native("learner.py", top=f"{PLAYS_KUHN}; Bot.adapts = True")
    (mark,) = marked(None, learner, {"caller": 0}, hands=90)
    assert sql("SELECT hand_count FROM matches") == [(20,)] * 4
    assert mark.hands == 80


@pytest.mark.parametrize(
    ("seats", "hands", "match_deals"),
    [(2, 20_000, 200), (2, 4000, 200), (4, 4000, 100), (9, 4000, 44)],
)
def test_matches_are_short_enough_for_ten_to_fit(seats, hands, match_deals):
    learner = Entrant(None, Profile((), {}, "", adapts=True))
    settings = settings_for(Settings.new({"seats": seats, "hands": hands}), learner, [])
    assert settings.match_deals == match_deals
    assert settings.hands // seats // match_deals >= 10


@pytest.mark.slow
def test_fewer_than_six_whole_matches_decide_nothing_and_the_mark_says_so():
    learner = native("learner.py", top=f"{PLAYS_KUHN}; Bot.adapts = True")
    (five,), (six,) = (marked(None, learner, {"caller": -1000}, hands=x) for x in (200, 240))
    assert (five.verdict, five.reason[:13]) == ("unsure", "Too few hands")
    assert (six.verdict, six.reason) == ("pass", "")


def test_one_seat_leaves_no_room_for_a_baseline():
    with pytest.raises(ArenaError, match="2 seats or more"):
        marked(None, "flat17", {"optimal": 0}, game="blackjack", seats=1)
