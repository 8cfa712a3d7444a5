"""A leaderboard as data, whose fields `--json` prints, and as rows for people."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from arena._support.printing import Figure
from arena._support.results import Tabular, flat
from arena._support.tables import Table, with_margin
from arena.analysis.leaderboards.headlines import Answer, HeadToHead
from arena.games import GAMES

Interval = tuple[float, float] | None
Verdict = Literal["better", "worse", "within margin", "undecided"]


FEW_DEALS = 200  # below this, a rare all-in may be missing and an interval too narrow
FEW_FREEZEOUTS = 10

_NAMES = {"adjusted": "adjusted winnings", "winnings": "real winnings"}
_RANKED_BY = {
    "adjusted": "Ranked by adjusted winnings, which have the luck taken out.",
    "winnings": "Ranked by real winnings.",
    "place": "Ranked by finishing place.",
}
_RANKED_HEAD_TO_HEAD = {
    "adjusted": "Ranked head to head, by each pair's result with the luck taken out.",
    "winnings": "Ranked head to head, by each pair's result.",
    "place": "Ranked head to head, by each pair's finishing places.",
}
_RANKED_BY_CORRECTED = {
    "adjusted": "Ranked by corrected winnings: an estimate, with the luck taken out, of what each "
    "would win against the whole field.",
    "winnings": "Ranked by corrected winnings: an estimate of what each would win against the "
    "whole field.",
    "place": "Ranked by corrected place: an estimate of where each would finish against the "
    "whole field.",
}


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
    head_to_head_rank: int | None = None


@dataclass(frozen=True)
class Margin:
    lead: float  # in bb/100, or in places for freezeouts
    ci95: Interval
    too_close_to_call: bool


Crosstable = dict[str, dict[str, Margin]]


@dataclass(frozen=True)
class Tokens:
    """All that a bot has used in an event, in matches that do not count yet too."""

    input: int
    output: int


@dataclass(frozen=True)
class UntilSure:
    """What a tournament played to be sure of, and whether it got there."""

    places: int | None  # from the top. A gauntlet has None, and is to be sure of every table
    rank_by: str
    is_sure: bool
    match_deals: int | None  # if the samples were whole matches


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
class Leaderboard(Tabular):
    tournament: int
    format: str
    game: str
    seats: int
    finished: bool
    ranked_by: str = "winnings"  # or "adjusted", "place" or "head-to-head"
    hands: int = 0  # a deal counts once its table has played it in every rotation
    deals: int = 0  # or freezeouts: the samples behind the thinnest interval
    corrected: bool = False  # for unequal opposition
    standings: list[Standing] = field(default_factory=list)  # best first
    run_off: list[str] = field(default_factory=list)
    crosstable: Crosstable = field(default_factory=dict)
    comparison: Finding | None = None  # of several versions, that on the best two
    pairs: list[Finding] = field(default_factory=list)  # of several versions, the best's first
    wins_most: Answer | None = None
    head_to_head: HeadToHead | None = None
    until_sure: UntilSure | None = None
    tokens: dict[str, Tokens] = field(default_factory=dict)  # of each metered bot

    @property
    def measure(self) -> str:
        """What the crosstable, the run-off and `wins_most` count: winnings, adjusted or place."""
        return self.surest_measure if self.ranked_by == "head-to-head" else self.ranked_by

    @property
    def is_thin(self) -> bool:
        """Whether a rare swing may be missing. Intervals that allow for stopping allow for one."""
        few = FEW_FREEZEOUTS if self.measure == "place" else FEW_DEALS
        return self.deals < few and not self.until_sure

    @property
    def surest_measure(self) -> str:
        """The measure with the least luck in it, which `head_to_head` counts."""
        if any(row.finishes for row in self.standings):
            return "place"
        has_adjusted = any(row.adjusted_bb_per_100 is not None for row in self.standings)
        return "adjusted" if has_adjusted else "winnings"

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def _data(self) -> Table:
        rows = []
        for rank, standing in enumerate(self.standings, 1):
            fields = {"rank": rank} | asdict(standing)
            del fields["raw_bb_per_100"], fields["fault_counts"]
            finishes = fields.pop("finishes")
            rows.append(flat(fields | ({"finishes": finishes} if finishes else {})))
        return Table(rows, columns=("rank", "bot"))

    def _table(self) -> Table:
        notes = [*answers_in_words(self), ranking_in_words(self), *stopping_in_words(self)]
        if any(standing.too_close_to_call for standing in self.standings):
            notes.append("Within a range of ranks, the order is too close to call.")
        if self.is_thin:
            notes.append("With so little play, the intervals may be too narrow.")
        notes += tokens_in_words(self.tokens)
        return Table(rows_of(self), title_of(self), notes, columns=("#", "bot"))


def title_of(board: Leaderboard) -> str:
    game = GAMES[board.game]
    size = "heads-up" if board.seats == 2 and not game.is_banked else f"{board.seats}-seat"
    hands = f"{board.hands:,} hands" + ("" if board.finished else " so far (unfinished)")
    return f"Tournament {board.tournament}: {game.title}, {size} {board.format}, {hands}"


def ranking_in_words(board: Leaderboard) -> str:
    if board.ranked_by == "head-to-head":
        return _RANKED_HEAD_TO_HEAD[board.measure]
    return (_RANKED_BY_CORRECTED if board.corrected else _RANKED_BY)[board.ranked_by]


def stopping_in_words(board: Leaderboard) -> Iterator[str]:
    """Say why a tournament that played until it was sure stopped, and what that means."""
    if not (goal := board.until_sure):
        return
    what = "first place" if goal.places == 1 else f"the order of the top {goal.places}"
    if not goal.places:
        what = "every table's result"
    elif goal.rank_by != board.ranked_by:
        what += " head to head" if goal.rank_by == "head-to-head" else f" by {_NAMES[goal.rank_by]}"
    if not board.finished:
        yield f"Play goes on until {what} is sure."
    elif goal.is_sure:
        yield f"Play stopped once {what} was sure."
    else:
        yield f"The hands ran out before {what} was sure."
    yield "Rates weigh every table equally, and the intervals allow for stopping."
    if goal.match_deals:
        yield f"Judged on whole matches of {goal.match_deals:,} deals, as a bot may adapt."


def tokens_in_words(tokens: Mapping[str, Tokens]) -> Iterator[str]:
    for bot, used in tokens.items():
        total = used.input + used.output
        yield f"{bot} has used {total:,} tokens: {used.input:,} in and {used.output:,} out."


def answers_in_words(board: Leaderboard) -> Iterator[str]:
    """Say who wins most and who is best head to head, and name a circle, a line each."""
    most, best = board.wins_most, board.head_to_head
    if best and has_one_answer(board):
        basis = " with the luck taken out" * (board.measure != board.surest_measure)
        yield f"Best head to head, and so wins most: {best.in_words(basis)}."
        return
    if most:
        yield f"Wins most from this field: {most.in_words()}."
    if best:
        yield f"Best head to head{' at shared tables' * (board.seats > 2)}: {best.in_words()}."
    if best and best.circle:
        yield best.circle.in_words()


def has_one_answer(board: Leaderboard) -> bool:
    """Say whether the two questions are one, as between two bots, and their answers agree."""
    most, best = board.wins_most, board.head_to_head
    return bool(len(board.standings) == 2 and most and best and most.bot == best.bot)


def ranks(board: Leaderboard) -> dict[str, str]:
    """Each bot's rank, or the range of ranks among which it is too close to call."""
    rank_of = {standing.bot: rank for rank, standing in enumerate(board.standings, 1)}

    def spanning(*bots: str) -> str:
        could_be = [rank_of[bot] for bot in bots]
        return "–".join(map(str, sorted({min(could_be), max(could_be)})))

    return {row.bot: spanning(row.bot, *row.too_close_to_call) for row in board.standings}


def rows_of(board: Leaderboard) -> list[dict[str, str]]:
    """Write out the standings, each by the headers of its columns."""
    game, rank_of, rows = GAMES[board.game], ranks(board), []
    for standing in board.standings:
        row = {"#": Figure(rank_of[standing.bot]), "bot": standing.bot}
        row |= _figures(standing, game.rate_unit)
        if not (game.is_banked or board.comparison):
            row["run-off"] = Figure(standing.run_off_rank)
        rows.append(row | {"faults": _faults(standing)})
    return rows


def _figures(standing: Standing, unit: str) -> dict[str, Figure]:
    if finishes := standing.finishes:
        figures = {"mean place ±95%": with_margin(finishes.mean_place, finishes.ci95, ".2f")}
        if (place := finishes.corrected_place) is not None:
            figures["corrected ±95%"] = with_margin(place, finishes.corrected_ci95, ".2f")
        return figures | {
            "wins": Figure(f"{finishes.wins:,}"),
            "games": Figure(f"{standing.matches:,}"),
        }
    figures = {f"real {unit} ±95%": with_margin(standing.bb_per_100, standing.ci95)}
    if standing.adjusted_bb_per_100 is not None:
        figures["adjusted ±95%"] = with_margin(standing.adjusted_bb_per_100, standing.adjusted_ci95)
    if (rate := standing.corrected_bb_per_100) is not None:
        figures["corrected ±95%"] = with_margin(rate, standing.corrected_ci95)
    return figures | {"hands": Figure(f"{standing.hands:,}")}


def _faults(standing: Standing) -> str:
    counts = [f"{count:,} {kind}" for kind, count in standing.fault_counts.items()]
    forfeits = f" (matches forfeited: {standing.forfeits:,})" if standing.forfeits else ""
    return (", ".join(counts) or "0") + forfeits


def decimals_of(board: Leaderboard) -> int:
    """Choose how many decimal places the leads in a crosstable are shown with."""
    return 2 if board.measure == "place" else 1 if GAMES[board.game].fixed_stakes else 0


@dataclass(frozen=True)
class Curve:
    """One bot's winnings so far, at some points of an event, with 95% margins."""

    hands: list[int]
    won: list[float]
    margins: list[float]  # none in a comparison, whose stopping they would not allow for
    adjusted: list[float] | None = None
    adjusted_margins: list[float] | None = None
