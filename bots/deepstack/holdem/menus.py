"""The bets that it chooses from, by the number of cards on the board."""

from solvers.holdem.betting import Menu

_SMALL = Menu(((0.5, 1), (1,)), largest_all_in=8)

MENUS = {
    0: Menu(((0.75, 1.25), (1.25,), (0.7,)), largest_all_in=12),
    3: _SMALL,
    4: _SMALL,
    5: Menu(((0.33, 0.7, 1.3), (0.6, 1.1), (1,)), largest_all_in=12),
}
