from collections import Counter
from itertools import combinations, pairwise

import pytest

from arena.tournaments.budget import CORE_SECONDS, DECISIONS_A_HAND, Cost, affordable_hands
from arena.tournaments.seating import MAX_RUN, rotated, runs_of, seat_orders, seating
from arena.tournaments.tables import round_robin


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(set(table)), 2))


@pytest.mark.parametrize(
    ("bots", "seats"), [(2, 2), (30, 2), (2, 9), (4, 6), (6, 6), (8, 3), (30, 6), (13, 9), (60, 3)]
)
def test_every_bot_gets_as_many_seats_and_meets_the_others_about_as_often(bots, seats):
    tables = round_robin(bots, seats)
    assert all(len(table) == seats and len(set(table)) == min(bots, seats) for table in tables)
    appearances = Counter(bot for table in tables for bot in table)
    assert len(appearances) == bots
    assert len(set(appearances.values())) == 1
    met = meetings(tables)
    assert len(met) == bots * (bots - 1) // 2
    assert max(met.values()) - min(met.values()) <= 2


def test_thirty_bots_at_six_seats_need_few_tables():
    assert len(set(round_robin(30, 6))) == 90


@pytest.mark.parametrize("seats", range(2, 10))
def test_everyone_sits_behind_everyone_equally_often(seats):
    orders = seat_orders(seats)
    behind = Counter(pair for order in orders for pair in pairwise((*order, order[0])))
    assert len(behind) == seats * (seats - 1)
    assert len(set(behind.values())) == 1


@pytest.mark.parametrize("seats", range(2, 10))
def test_the_rotations_put_everyone_in_every_seat(seats):
    for run in range(3):
        rotations = [rotated(seating(range(seats), run), rotation) for rotation in range(seats)]
        assert all(sorted(seat) == list(range(seats)) for seat in zip(*rotations, strict=True))


@pytest.mark.parametrize("deals", [1, 2, 39, 199, 200, 1000, 1001, 123_457])
@pytest.mark.parametrize("seats", [2, 3, 6, 9])
def test_runs_cover_the_deals_once(deals, seats):
    runs = runs_of(deals, seats)
    assert [deal for run in runs for deal in run] == list(range(deals))
    assert all(0 < len(run) <= MAX_RUN for run in runs)
    assert len(runs) > 1 or seats == 2 or deals == 1


def test_a_slow_bot_shrinks_the_default_to_fit():
    assert affordable_hands([[Cost(1e-6)] * 2] * 6) == 20_000
    hands = affordable_hands([[Cost(0.1), Cost(1e-6)]] * 4)
    assert CORE_SECONDS / 3 < hands * 4 * DECISIONS_A_HAND * 0.1 <= CORE_SECONDS
