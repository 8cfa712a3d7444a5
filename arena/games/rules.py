"""The rules of a table: the game, its size and its stakes."""

from typing import NamedTuple

from arena.errors import ArenaError, did_you_mean
from arena.games import GAMES
from arena.games.views import Setup

MAX_BIG_BLIND = 10**8
MAX_STACK_IN_BIG_BLINDS = 10_000  # two bots that always raise make a move for each one


class Level(NamedTuple):
    """The stakes in a freezeout from one hand on. Hands count from 1."""

    first_hand: int
    small_blind: int
    big_blind: int
    ante: int


class Rules(NamedTuple):
    game: str
    seats: int
    stack: int
    small_blind: int
    big_blind: int
    ante: int
    dealer: str = ""  # how the house plays, in blackjack

    def check(self) -> None:
        sizes = GAMES[self.game].table_sizes
        if self.seats not in sizes:
            allowed = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
            raise ArenaError(f"{self.game} has {allowed} seats, not {self.seats}.")
        dealers = GAMES[self.game].dealers
        if self.dealer and not dealers:
            raise ArenaError(f"dealer is a setting of blackjack, not of {self.game}.")
        if dealers and self.dealer not in dealers:
            hint = did_you_mean(self.dealer, dealers)
            raise ArenaError(f"There is no dealer {self.dealer!r}. {hint}")
        blinds = f"{self.small_blind}/{self.big_blind}"
        if not 0 < self.small_blind <= self.big_blind <= MAX_BIG_BLIND:
            raise ArenaError(
                f"Blinds of {blinds} are impossible: the small blind must be at least 1 and no "
                f"more than the big blind, which is at most {MAX_BIG_BLIND:,}."
            )
        if self.ante < 0:
            raise ArenaError(f"An ante of {self.ante} is impossible: it cannot be negative.")
        if self.stack < self.big_blind + self.ante:
            ante = f" and an ante of {self.ante}" if self.ante else ""
            raise ArenaError(f"A stack of {self.stack} chips cannot post blinds of {blinds}{ante}.")
        if self.stack > MAX_STACK_IN_BIG_BLINDS * self.big_blind:
            raise ArenaError(
                f"A stack of {self.stack:,} chips is too deep for blinds of {blinds}: "
                f"the limit is {MAX_STACK_IN_BIG_BLINDS:,} big blinds."
            )

    def setup(self, seats: tuple[int, ...], stacks: tuple[int, ...] = ()) -> Setup:
        """Set up a hand among `seats`, in order of position. Stacks are full unless given."""
        count = len(seats)
        blinds = (self.small_blind, self.big_blind) + (0,) * (count - 2)
        if fixed := GAMES[self.game].fixed_stakes:
            blinds = (fixed.blind,) * count
        return Setup(
            self.game,
            self.big_blind,
            seats,
            stacks or (self.stack,) * count,
            blinds[::-1] if count == 2 else blinds,  # heads-up, the button posts the small blind
            (self.ante,) * count,
            self.dealer,
        )
