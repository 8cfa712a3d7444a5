"""A playing style as data. docs/methods/stats.md defines every figure."""

from dataclasses import dataclass, field, replace
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.cards import RANKS

Interval = tuple[float, float] | None  # None from a single deal

# The 169 starting hands as players chart them: aces first, and suited above the diagonal.
GRID = [
    [
        RANKS[max(row, column)] + RANKS[min(row, column)] + ["", "s", "o"][np.sign(row - column)]
        for column in reversed(range(13))
    ]
    for row in reversed(range(13))
]

_HEADERS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "fold_to_three_bet": "fold to 3-bet",
    "cbet": "c-bet",
    "fold_to_cbet": "fold to c-bet",
    "aggression_frequency": "aggression",
    "aggression_factor": "factor",
}


class Rate(NamedTuple):
    times: int
    chances: int

    @property
    def value(self) -> float | None:
        return self.times / self.chances if self.chances else None


class Winnings(NamedTuple):
    hands: int
    won_bb: float
    bb_per_100: float  # of these hands
    ci95: Interval


class StartingHand(NamedTuple):
    dealt: int
    vpip: Rate
    pfr: Rate
    won_bb: float


def spot_in_words(
    street: str, position: str | None, facing: str, holding: str | None, action: str
) -> str:
    """Word one answer to one kind of decision, as in "folds to a bet on the turn"."""
    is_faced = not facing.startswith("no ")
    if action == "fold":
        deed = f"folds to {facing}" if is_faced else f"folds facing {facing}"
    elif action == "raise" and is_faced and facing != "a bet":
        deed = f"{3 if facing == 'a raise' else int(facing[2:-4]) + 1}-bets"
    elif is_faced:
        deed = f"{action}s {facing}"
    else:
        deed = "limps" if action == "call" else f"{action}s"
    if street == "preflop":
        where = f"preflop from the {position}" if position else "preflop"
    else:
        where = f"on the {street} {position}" if position else f"on the {street}"
    return f"{deed} {where}" + (f" with {holding}" if holding else "")


class CostlySpot(NamedTuple):
    """One answer to one kind of decision, and what it cost against the plain alternative."""

    description: str  # such as "calls a bet on the river in position with no pair"
    street: str
    position: str
    facing: str
    holding: str | None  # None unless the bot's cards are known in all its hands
    action: str
    times: int
    chances: int  # decisions of this kind, whatever the answer
    cost_bb: float  # each time: against folding, or for a fold against calling
    ci95: Interval
    cost_bb_per_100: float  # of all the bot's hands
    example: int  # the id of the costliest hand
    filters: dict[str, Any] | None = None  # those of `find_hands` that list its hands

    @property
    def may_be_luck(self) -> bool:
        return self.ci95 is None or self.ci95[0] <= 0


@dataclass(frozen=True)
class Style:
    """One version of one bot, in one game."""

    bot: str
    version: str | None  # imported players have none
    game: str
    # vpip, pfr, three_bet, fold_to_three_bet, cbet, fold_to_cbet, aggression_factor,
    # aggression_frequency, went_to_showdown and won_at_showdown. Simple rates are won, pushed and
    # lost, with bet, fold_to_bet and raise_a_bet, or in blackjack bust and hit. They come with no
    # streets, showdowns, spots or starting hands
    rates: dict[str, Rate]
    winnings: Winnings
    by_position: dict[str, Winnings]
    by_street: dict[str, Winnings]
    by_showdown: dict[str, Winnings]  # "showdown" and "no showdown"
    spots: list[CostlySpot]  # the costliest first
    # Columns, which stay packed until they are asked for, as an import has thousands of players.
    _grid: list[NDArray[np.float64]] = field(repr=False, compare=False)
    lacking: str = ""  # a sentence on what cannot be worked out in this game

    @property
    def hands(self) -> int:
        return self.winnings.hands

    def starting_hands(self) -> dict[str, StartingHand]:
        """Return the figures of each class that it is known to have been dealt, by `GRID` name."""
        hands = {}
        for *counts, won in np.column_stack(self._grid).tolist():
            cell, dealt, *rates = map(int, counts)
            vpip, pfr = Rate(*rates[:2]), Rate(*rates[2:])
            hands[GRID[cell // 13][cell % 13]] = StartingHand(dealt, vpip, pfr, rounded(won))
        return hands

    def outwardly(self) -> "Style":
        """Leave out what was worked out from cards that were never shown."""
        return replace(self, spots=[], _grid=[column[:0] for column in self._grid])

    def as_row(self) -> dict[str, Any]:
        """Build the row that `read_stats` returns and `--json` prints."""
        row: dict[str, Any] = {"bot": self.bot, "version": self.version, "game": self.game}
        row |= self.winnings._asdict()
        for name, rate in self.rates.items():
            row |= {name: rate.value, f"{name}_times": rate.times, f"{name}_chances": rate.chances}
        splits = {
            "position": self.by_position,
            "street": self.by_street,
            "showdown": self.by_showdown,
        }
        winnings = [
            {"by": by, "part": part, **each._asdict()}
            for by, parts in splits.items()
            for part, each in parts.items()
        ]
        return {**row, "winnings": winnings, "spots": [spot._asdict() for spot in self.spots]}


def header_of(rate: str) -> str:
    return _HEADERS.get(rate, rate.replace("_", " "))


def rate_in_words(name: str, times: int, value: float | None) -> str:
    if value is None:
        return "∞" if times else "–"
    return f"{value:.2f}" if name == "aggression_factor" else f"{value:.1%}"


def interval(mean: float, margin: float) -> Interval:
    return None if isnan(margin) else (rounded(mean - margin), rounded(mean + margin))


def rounded(value: float) -> float:
    """Round away the error in a long sum, which depends on the order of the stored hands."""
    return round(float(value), 6) + 0.0  # adding zero turns -0.0 into 0.0
