"""Copies of one bot must not be told apart by the tables or the seat orders that they drew."""

from functools import cache
from itertools import combinations, islice

import numpy as np
import pytest

import arena
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.analysis.leaderboards.tally import Tally
from arena.analysis.leaderboards.verdicts import verdicts
from arena.engine.matches.play import play_match
from arena.server.season.ladder import lineups_for
from arena.tournaments.seating import seating
from arena.tournaments.starting import prepared
from arena.tournaments.tables import round_robin
from tests.support.bots import native

KINDS = 4
STRENGTHS = np.array([9.0, 3.0, -3.0, -9.0])


def tables_of(bots, seats, late=0):
    labels = list(range(bots))
    first = round_robin(bots - late, seats)
    return first + [
        tuple(sorted(x)) for x in lineups_for(labels, set(labels[:-late]), seats) if late
    ]


def endless(tables, bots, seed):
    """A tally with no luck in the cards. A kind's result depends on its company and their order."""
    rng = np.random.default_rng(seed)
    moods = rng.exponential(size=KINDS)  # some kinds care much more than others
    with_company = cache(lambda kind, company: moods[kind] * rng.standard_t(4))
    in_order = cache(lambda kinds: moods[kinds[0]] * rng.normal())
    seats = len(tables[0])
    tally = Tally(dict(enumerate(tables)), bots, any_seating=True)
    for order in range(len(seat_orders(seats))):
        run, members = {}, seating(range(seats), order)
        for key, table in enumerate(tables):
            kinds = tuple(table[member] % KINDS for member in members)
            form = np.zeros(seats)
            form[members] = [
                STRENGTHS[kind]
                + with_company(kind, tuple(sorted(kinds)))
                + in_order(kinds[seat:] + kinds[:seat])
                for seat, kind in enumerate(kinds)
            ]
            run[key] = seats * (form - form.mean())[:, None].repeat(200, axis=1)
        tally.add_run(run, order)
    return tally


def shares_called(tables, bots, seeds):
    """Of the pairs of copies, and of the other pairs."""
    called = {True: [], False: []}
    for seed in seeds:
        tally = endless(tables, bots, seed)
        rates = tally.rates(corrected=not tally.exposure(tally.tables).is_even)
        for bot, other in combinations(range(bots), 2):
            called[(bot - other) % KINDS == 0].append(rates.lead(bot, other).excludes_zero)
    return np.mean(called[True]), np.mean(called[False])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "seats", "late"),
    [(10, 3, 0), (13, 4, 0), (14, 5, 3), (12, 6, 0), (16, 9, 3), (6, 6, 1)],
)
def test_in_a_selection_copies_stay_together_and_others_apart(bots, seats, late):
    copies, others = shares_called(tables_of(bots, seats, late), bots, range(12))
    assert copies <= 0.07
    assert others >= 0.85


def test_a_full_schedule_leaves_nothing_to_the_seating():
    tally = endless(round_robin(6, 4), 6, seed=1)
    low, high = tally.rates(corrected=False).lead(0, 1).ci95
    assert high - low < 0.2  # what is left is the scatter between orders, spread over the deals


STEALER = """
    untouched = all(move.kind in ("fold", "check") for move in view.history)
    if view.can_raise and untouched:
        return raise_to(view.min_raise_to)
    return FOLD if view.to_call else CALL
"""


def stealers_and_folders(copies):
    """Neither looks at its cards, so a few hands show what endless ones would."""
    stealer = native("stealer.py", STEALER)
    folder = native("folder.py", "return FOLD if view.to_call else CALL")
    return [f"{x[0]}{copy}={x}" for x in (stealer, folder) for copy in range(copies)]


@pytest.mark.slow
@pytest.mark.parametrize(("copies", "seats", "hands"), [(3, 6, 2400), (5, 3, 120)])
def test_real_hands_separate_the_kinds_and_not_the_copies(copies, seats, hands):
    """One table that cannot play every seat order, and a selection of tables."""
    table = {"game": "limit", "seats": seats, "hands": hands}
    arena.run_tournament(stealers_and_folders(copies), **table, seed=1, isolation="none")
    for rank_by in ("winnings", "adjusted"):
        board = arena.read_leaderboard(rank_by=rank_by)
        for row, other in combinations(board.standings, 2):
            are_copies = row.bot[0] == other.bot[0]
            assert (other.bot in row.too_close_to_call) == are_copies
            assert board.crosstable[row.bot][other.bot].too_close_to_call == are_copies


@pytest.mark.parametrize(("seats", "matches"), [(2, 4), (3, 12)])
def test_one_table_or_one_seat_order_of_several_decides_nothing(seats, matches):
    options = {"seats": seats, "hands": 120, "seed": 1, "isolation": "none"}
    with prepared(stealers_and_folders(2), None, False, options) as (event, _):
        for job in islice(event.missing_jobs(), matches):
            event.store(play_match(job))
        board = event.leaderboard()
    assert all(row.ci95 for row in board.standings)
    assert all(len(row.too_close_to_call) == len(board.standings) - 1 for row in board.standings)
    assert any("more than one seating" in line for line in verdicts(board))
