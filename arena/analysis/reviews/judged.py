"""One seat's moves in one hand, as a judge valued them."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from arena.games.cards import CARD_NUMBERS, Cards
from storage.database import Database
from storage.reviews import ReviewRecord, reviews_of_hand

# By the name of a cell ("AKs", or "K" with one card): how much of it makes each candidate move.
# A cell's shares add up to its weight in the range, and one that is not in the range is left out.
Chart = dict[str, list[float]]


class Spot(NamedTuple):
    """What a player faced, in the words of the tracker and of the filters."""

    street: str
    position: str | None  # only on a first street with blinds, where it decides the spot
    facing: str
    holding: str | None


class Candidate(NamedTuple):
    """A move that was made, or could have been."""

    kind: str  # as in a hand's history
    words: str  # such as "raise to 60"
    worth_bb: float
    chance: float | None  # that the judge makes it with these cards, if it says


class JudgedMove(NamedTuple):
    number: int  # among all the moves of the hand, from 0
    spot: Spot
    taken: int  # which of the candidates it was
    candidates: Sequence[Candidate]
    chart: Chart | None = None  # left out when only the costs are read

    @property
    def made(self) -> Candidate:
        return self.candidates[self.taken]

    @property
    def best(self) -> Candidate:
        """The move that is worth most, which in a tie is the one made."""
        return max(self.made, *self.candidates, key=lambda each: each.worth_bb)

    @property
    def cost_bb(self) -> float:
        return self.best.worth_bb - self.made.worth_bb

    @property
    def floor_bb(self) -> float | None:
        """What the judge's own mix would cost here."""
        if self.made.chance is None:
            return None
        best = self.best.worth_bb
        return sum((each.chance or 0) * (best - each.worth_bb) for each in self.candidates)


class JudgedHand(NamedTuple):
    hand_id: int
    position: int
    judge_version: str
    judge: str
    moves: Sequence[JudgedMove]

    @property
    def cost_bb(self) -> float:
        return sum(move.cost_bb for move in self.moves)

    def as_record(self) -> ReviewRecord:
        """Pack it, with the charts apart, since they are large and leaks do not need them."""
        charts = zlib.compress(json.dumps([move.chart for move in self.moves]).encode())
        return ReviewRecord(*self[:4], self.cost_bb, [move[:-1] for move in self.moves], charts)


def read_judged(database: Database, hand_id: int) -> list[JudgedHand]:
    """Read a hand's stored reviews, with their charts, in order of position."""
    judged = []
    for record in reviews_of_hand(database, hand_id):
        charts = zip(
            moves_from(record.moves), json.loads(zlib.decompress(record.charts)), strict=True
        )
        judged.append(JudgedHand(*record[:4], [x._replace(chart=chart) for x, chart in charts]))
    return judged


def moves_from(stored: Sequence[Any]) -> list[JudgedMove]:
    return [
        JudgedMove(number, Spot(*spot), taken, [*map(Candidate._make, candidates)])
        for number, spot, taken, candidates in stored
    ]


@lru_cache(maxsize=2048)
def cell_of(hole: Cards) -> str:
    """Name the cell of a chart in which these cards lie."""
    if not {*hole} <= CARD_NUMBERS.keys():  # a plugin's own cards
        return "".join(hole)
    ranks = "".join(card[0] for card in sorted(hole, key=CARD_NUMBERS.__getitem__, reverse=True))
    return ranks if len({*ranks}) == 1 else ranks + ("s" if hole[0][1] == hole[1][1] else "o")
