"""How a table's deals are cut into runs, and who sits where in each."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import TypeVar

from arena.analysis.leaderboards.seat_orders import seat_orders

MAX_RUN = 1000  # deals in one match
MIN_RUN = 20  # shorter runs would spend their time starting bots
SHORTEST_RUN = 5  # where a bot waits, since a start then costs little beside a decision
WAITING_MATCHES = 64  # are enough to keep some flights full
FIRST_LOOK = 50  # deals before anything may stop

T = TypeVar("T")


def runs_of(deals: int, seats: int, longest: int = MAX_RUN) -> list[range]:
    """Cut deals into nearly equal runs: if there are enough, as many for each seat order."""
    orders = len(seat_orders(seats))
    if deals >= orders * MIN_RUN:
        count = orders * ceil(deals / (orders * longest))
    else:
        count = min(deals, orders, max(2, deals // MIN_RUN // 2 * 2))
    return [range(deals * run // count, deals * (run + 1) // count) for run in range(count)]


def run_for_waiting(deals: int, rotations: int) -> int:
    """Choose a run short enough that a few `rotations`, at all tables together, fill flights."""
    return min(max(ceil(deals / ceil(WAITING_MATCHES / rotations)), SHORTEST_RUN), MAX_RUN)


def growing_runs(deals: int, first: int, longest: int, at_once: int = 1) -> list[range]:
    """Cut deals into runs that grow, so that stopping early wastes little.

    The runs that are played `at_once` are together as long as all before them.
    """
    runs = [range(min(first, deals))]
    while (start := runs[-1].stop) < deals:
        length = min(max(start // at_once, first), longest)
        runs.append(range(start, min(start + length, deals)))
    return runs


def growing_rounds(deals: int, unit: int) -> list[range]:
    """Cut deals into rounds of whole `unit`s, each about half as long as all before it.

    The last takes what is left over, so only a sole round is shorter than a unit.
    """
    ends = [0]
    while (end := ends[-1] + max(ends[-1] // 2 // unit, 1) * unit) + unit <= deals:
        ends.append(end)
    return [range(start, end) for start, end in pairwise([*ends, deals])]


def seating(table: Sequence[T], run: int) -> list[T]:
    """Order a table's members for one run. Rotations then keep that order."""
    orders = seat_orders(len(table))
    return [table[member] for member in orders[run % len(orders)]]


def rotated(order: Sequence[T], rotation: int) -> list[T]:
    return [*order[rotation:], *order[:rotation]]
