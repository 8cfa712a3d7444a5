"""How long a tournament is expected to take, and what is said of that."""

import pytest

from arena._support import countdown
from arena.cli import progress
from arena.engine.seats.isolation import Isolation
from arena.plugins.finding import find_bot
from arena.tournaments.budget import Cost, affordable_hands, seat_cost
from arena.tournaments.forecast import Forecast
from arena.tournaments.settings import Settings
from storage.records import MatchKey
from tests.support.bots import native


def test_the_default_counts_what_seats_cost_to_start():
    def hands(spec, level):
        return affordable_hands([[seat_cost(spec, 1e-4, Isolation(level))] * 2] * 45)

    plain, net = find_bot(native("plain.py")), find_bot(native("net.py", top="import keras"))
    late = find_bot(native("late.py", "import keras"))
    assert hands(plain, "process") > hands(net, "process")
    assert seat_cost(late, 0, Isolation()).start > seat_cost(net, 0, Isolation()).start
    assert seat_cost(find_bot("sixnet"), 0, Isolation("sandbox")).start < 0.1  # it plays on numpy
    assert hands(plain, "none") == hands(net, "none")

    # Each 1,000 deals start 40 seats, so 2,000 fit into the 200 seconds and 5,000 do not.
    assert affordable_hands([[Cost(0, start=1.5)] * 2] * 10) == 2 * 2000


def test_a_bot_that_is_slower_than_it_declares_is_found_out():
    tables, seconds = {1: (1, 2), 2: (1, 3), 3: (2, 3)}, {1: 1, 2: 1, 3: 20}
    costs = dict.fromkeys(seconds, Cost(0.001))
    forecast = Forecast(Settings(hands=4000), tables, costs, played=[MatchKey(1, 1000, 0)])
    assert forecast.share_done() == 0
    for table, rotation in [(1, 0), (1, 1), (2, 0)]:
        forecast.add(MatchKey(table, 0, rotation), sum(seconds[bot] for bot in tables[table]))
    assert forecast.share_done() == pytest.approx((2 * 2 + 21) / (3 * 2 + 8 * 21), rel=0.1)


def test_a_slow_start_is_not_taken_for_the_pace(monkeypatch):
    now = 0
    monkeypatch.setattr(countdown, "monotonic", lambda: now)
    timer, left = countdown.Countdown(lambda: 0.001), {}
    for now in (10, 100):
        timer.update()
        left[now] = timer.seconds_left()
    assert left == {10: None, 100: pytest.approx(99_900)}


def test_a_log_tells_the_length_once_and_then_the_time_left(monkeypatch, capsys):
    now = 0
    for module in (countdown, progress):
        monkeypatch.setattr(module, "monotonic", lambda: now)
    with progress.Progress("matches", 10) as shown:
        shown.expect(3)
        for done in range(1, 11):
            now += 60
            shown.advance(done)
    lines = capsys.readouterr().err.splitlines()
    assert lines[:2] == [
        "At this pace, this should take about 10 minutes.",
        "1/10 matches, about 9 minutes left",
    ]
    assert lines[-2:] == ["9/10 matches, about 60 seconds left", "10/10 matches"]
    assert len(lines) == 11
