"""What a match has shown of each opponent. They are anonymous, but they keep their seats."""

from collections import defaultdict
from dataclasses import dataclass

from arena import Outcome
from bots.cards import BOARD_SIZES, standing

RAISES = ("bet", "raise")


@dataclass(slots=True)
class RunningMean:
    """A running mean. It starts from a guess that weighs as much as two sightings."""

    mean: float
    count: int = 2

    def add(self, value: float) -> None:
        self.count += 1
        self.mean += (value - self.mean) / self.count


class Read:
    def __init__(self) -> None:
        self.folds = RunningMean(0.4)  # when it faces a bet
        self.raises = RunningMean(0.25)  # of all its moves
        self.honesty = RunningMean(
            0.7
        )  # the standing of the hands that it raised with and then showed


class Reads(defaultdict[int, Read]):
    """What is known of each opponent, by seat."""

    def note(self, outcome: Outcome) -> None:
        seats, last_raises = outcome.setup.seats, {}
        for street, position, kind, _ in outcome.history:
            if position == outcome.position:
                continue
            read = self[seats[position]]
            read.raises.add(kind in RAISES)
            if kind not in ("check", "bet"):
                read.folds.add(kind == "fold")
            if kind in RAISES:
                last_raises[position] = street
        for position, street in last_raises.items():
            if hole := outcome.shown[position]:
                board = outcome.board[: BOARD_SIZES[street]]
                self[seats[position]].honesty.add(standing(hole, board).percentile)
