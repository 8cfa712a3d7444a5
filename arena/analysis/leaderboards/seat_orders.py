"""The orders round a table that a tournament's runs of deals take in turn."""

from functools import cache


@cache
def seat_orders(seats: int) -> tuple[tuple[int, ...], ...]:
    """List seat orders in which everyone sits right behind everyone else equally often.

    One player stays put while the rest follow a Williams design (E. J. Williams, 1949).
    """
    others = seats - 1
    zigzag = [(step + 1) // 2 * (-1) ** step for step in range(others)]
    rows = [tuple(1 + (start + step) % others for step in zigzag) for start in range(others)]
    both_ways = dict.fromkeys((0, *order) for row in rows for order in (row, row[::-1]))
    return tuple(both_ways) or ((0,),)
