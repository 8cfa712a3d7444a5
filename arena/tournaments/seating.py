"""How a table's deals are cut into runs, and who sits where in each."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

from arena.analysis.leaderboards.seat_orders import seat_orders

MAX_RUN = 1000  # deals in one match
MIN_RUN = 20  # shorter runs would spend their time starting bots

T = TypeVar("T")


def runs_of(deals: int, seats: int, longest: int = MAX_RUN) -> list[range]:
    """Cut deals into nearly equal runs: if there are enough, as many for each seat order."""
    orders = len(seat_orders(seats))
    if deals >= orders * MIN_RUN:
        count = orders * ceil(deals / (orders * longest))
    else:
        count = min(deals, orders, max(2, deals // MIN_RUN // 2 * 2))
    return [range(deals * run // count, deals * (run + 1) // count) for run in range(count)]


def growing_runs(deals: int, first: int, longest: int) -> list[range]:
    """Cut deals into runs, each as long as all before it, so stopping early wastes little."""
    runs = [range(min(first, deals))]
    while (start := runs[-1].stop) < deals:
        runs.append(range(start, min(start + min(start, longest), deals)))
    return runs


def seating(table: Sequence[T], run: int) -> list[T]:
    """Order a table's members for one run. Rotations then keep that order."""
    orders = seat_orders(len(table))
    return [table[member] for member in orders[run % len(orders)]]


def rotated(order: Sequence[T], rotation: int) -> list[T]:
    return [*order[rotation:], *order[:rotation]]
