"""A freezeout: stacks carry over and blinds rise, until one player has all the chips."""

from collections.abc import Sequence

from arena.games.game import Result
from arena.games.rules import Level, Rules
from arena.games.views import Setup


class Freezeout:
    """A freezeout in progress, which sets up each hand from the results of those before it."""

    def __init__(self, rules: Rules, levels: Sequence[Level]) -> None:
        self._rules = rules
        self._levels = {level.first_hand: level for level in levels}
        self._stacks = [rules.stack] * rules.seats
        self._big_blind = 0  # the seat that posted it last
        self._hands = 0
        self._records = [(0, 0)] * rules.seats  # hands survived, then chips: higher finishes higher

    @property
    def is_over(self) -> bool:
        return self._stacks.count(0) == len(self._stacks) - 1

    def next_setup(self) -> Setup:
        self._hands += 1
        if level := self._levels.get(self._hands):
            self._rules = self._rules._replace(
                small_blind=level.small_blind, big_blind=level.big_blind, ante=level.ante
            )
        # The big blind moves on, not the button, so that a bust makes nobody post it twice running.
        size = len(self._stacks)
        clockwise = [(self._big_blind + step) % size for step in range(1, size + 1)]
        seats = [seat for seat in clockwise if self._stacks[seat]]
        self._big_blind = seats[0]
        if len(seats) > 2:
            seats.insert(0, seats.pop())
        return self._rules.setup(tuple(seats), tuple(self._stacks[seat] for seat in seats))

    def settle(self, setup: Setup, result: Result) -> None:
        for seat, stack, won in zip(setup.seats, setup.stacks, result.won, strict=True):
            self._stacks[seat] = left = stack + won
            # Of those who bust in one hand, whoever began it with more finishes higher.
            self._records[seat] = (self._hands, left) if left else (self._hands - 1, stack)

    def places(self) -> list[float]:
        """List each seat's place, from 1. Players who tie share their places."""
        return [
            sum(other > record for other in self._records) + (self._records.count(record) + 1) / 2
            for record in self._records
        ]
