"""The names of positions. Position 0 is left of the button, and the last is the button."""

TABLE_SIZES = range(2, 11)

# In the order of acting before the flop.
POSITIONS = ("UTG", "UTG+1", "UTG+2", "UTG+3", "LJ", "HJ", "CO", "BTN", "SB", "BB")

SECOND_NAMES = {"SB": [(2, 1)], "UTG": [(4, 2), (5, 2)], "LJ": [(6, 2)]}  # table size and position

_EARLY, _LATE = POSITIONS[:4], POSITIONS[4:8]


def position_names(players: int) -> tuple[str, ...]:
    """Name each position. Heads-up the button posts the small blind, and is called the button."""
    if players == 2:
        return ("BB", "BTN")
    if players < 6:
        return ("SB", "BB", *_LATE[2 - players :])
    early = max(players - 6, 1)
    return ("SB", "BB", *_EARLY[:early], *_LATE[2 + early - players :])


def places_called(name: str) -> frozenset[tuple[int, int]]:
    """Each table size and position that goes by this name, if only as its second."""
    return frozenset(SECOND_NAMES.get(name, ())).union(
        (players, position_names(players).index(name))
        for players in TABLE_SIZES
        if name in position_names(players)
    )
