"""The words for what a player holds and what it faces, which spots, leaks and filters share."""

from arena.games.game import Game

# Each takes what those before it leave.
PREFLOP_RANGES = {
    "a premium hand": "TT+, AQs+, AKo",
    "a good hand": "77+, A9s+, KTs+, QTs+, JTs, ATo+, KQo",
    "a marginal hand": "22+, A2+, K2s+, K9o+, Q8s+, QTo+, JTo, T9s-54s, J9s-75s",
}
HOLDINGS = (
    None, *PREFLOP_RANGES, "a weak hand",
    "no pair", "a draw", "a weak pair", "top pair or an overpair", "two pair or better",
)  # fmt: skip
FACINGS = ("no bet", "no raise", "a bet", "a raise", "a 3-bet", "a 4-bet", "a 5-bet")  # and so on


def facing_in(game: Game, street: str, raises: int) -> str:
    """Name what a player faces on a game's street, after so many bets and raises."""
    has_blinds = not game.fixed_stakes or game.fixed_stakes.blind > 0
    return facing_after(raises, has_blinds and street == next(iter(game.streets)))


def facing_after(raises: int, has_blinds: bool) -> str:
    """Name what a player faces after so many bets and raises. A big blind is the first bet."""
    bets = raises + has_blinds
    if not raises:
        return "no raise" if bets else "no bet"
    return {1: "a bet", 2: "a raise"}.get(bets, f"a {bets}-bet")
