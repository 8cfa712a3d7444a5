"""A leaderboard as data. `--json` prints these fields."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from arena.games import GAMES

Interval = tuple[float, float] | None
Verdict = Literal["better", "worse", "within margin", "undecided"]


FEW_DEALS = 200  # below this, a rare all-in may be missing and an interval too narrow
FEW_FREEZEOUTS = 10


@dataclass(frozen=True)
class Finishes:
    """How a bot did in freezeouts."""

    wins: int
    mean_place: float
    ci95: Interval
    corrected_place: float | None = None  # against an even field, if the leaderboard is corrected
    corrected_ci95: Interval = None


@dataclass(frozen=True)
class Standing:
    bot: str
    version: str
    hands: int
    bb_per_100: float  # what it really won
    ci95: Interval
    adjusted_bb_per_100: float | None  # with the luck taken out, where that can be done
    adjusted_ci95: Interval
    raw_bb_per_100: float  # the same as `bb_per_100`
    run_off_rank: int
    too_close_to_call: list[str]
    faults: int
    fault_counts: dict[str, int]
    matches: int
    forfeits: int  # of those matches
    finishes: Finishes | None
    # What a corrected leaderboard ranks by: real or adjusted winnings against an even field.
    corrected_bb_per_100: float | None = None
    corrected_ci95: Interval = None


@dataclass(frozen=True)
class Margin:
    lead: float  # in bb/100, or in places for freezeouts
    ci95: Interval
    too_close_to_call: bool


@dataclass(frozen=True)
class Finding:
    """What a comparison of two bots found."""

    a: str
    b: str
    against: list[str]
    verdict: Verdict  # on a
    margin: float
    bb_per_100: float  # a's real lead
    adjusted_bb_per_100: float
    adjusted_ci95: Interval  # from the confidence sequence
    hands: int  # behind the verdict
    match_deals: int | None  # if the samples were whole matches
    faults: dict[str, int]
    forfeited: list[str]  # any forfeit ends a comparison undecided


@dataclass(frozen=True)
class Leaderboard:
    tournament: int
    format: str
    game: str
    seats: int
    finished: bool
    ranked_by: str = "winnings"  # or "adjusted" or "place"; the crosstable and run-off follow it
    hands: int = 0  # a deal counts once its table has played it in every rotation
    deals: int = 0  # or freezeouts: the samples behind the thinnest interval
    corrected: bool = False  # for unequal opposition
    standings: list[Standing] = field(default_factory=list)  # best first
    run_off: list[str] = field(default_factory=list)
    crosstable: dict[str, dict[str, Margin]] = field(default_factory=dict)
    comparison: Finding | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def decimals_of(board: Leaderboard) -> int:
    """Choose how many decimal places the leads in a crosstable are shown with."""
    return 2 if board.ranked_by == "place" else 1 if GAMES[board.game].fixed_stakes else 0


@dataclass(frozen=True)
class Curve:
    """One bot's winnings so far, at some points of an event, with 95% margins."""

    hands: list[int]
    won: list[float]
    margins: list[float]  # none in a comparison, whose stopping they would not allow for
    adjusted: list[float] | None = None
    adjusted_margins: list[float] | None = None
