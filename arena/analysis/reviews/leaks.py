"""A bot's judged hands, summed up: its loss, and the kinds of move that make it up."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from arena._support.printing import Figure
from arena._support.results import Tabular, flat
from arena._support.tables import Table, with_margin
from arena._support.words import counted
from arena.analysis.leaderboards.estimates import Estimate, Ratio
from arena.analysis.reviews.judged import JudgedMove, Spot, moves_from
from arena.analysis.tracker.style import Interval, spot_in_words
from arena.games import GAMES
from arena.games.actions import BETTING_MOVES
from arena.games.cards import split_cards
from arena.hands.search.filters import hand_filter
from arena.hands.search.meanings import exact_position
from arena.options.option import without_nones
from storage.database import Database
from storage.records import EventRecord
from storage.reviews import ReviewedSeat, count_reviewed, judges_of, reviewed_seats

SMALLEST_LEAK = 0.05  # bb/100, which still prints as more than nothing
# A kind of move is a habit from this many times, or in a short review from this part of the hands.
# Of a rarer one the cost is mostly one large pot, which would hide the habits.
HABIT_TIMES, HABIT_SHARE = 10, 0.02


@dataclass(frozen=True)
class Leak:
    """One kind of move in one kind of spot, and what all such moves cost."""

    description: str  # such as "folds to a bet on the turn"
    loss_bb_per_100: float  # of all the hands reviewed
    ci95: Interval
    times: int  # that it made such a move, at whatever cost
    holding: str | None  # with which that cost most, if the game has classes of holding
    example: int  # the id of the hand with the costliest such move
    example_number: int  # of that move among all the moves of the hand, from 0
    example_cards: str  # such as "Ks Kd on 9h 7c 2s 2d"
    example_move: str
    better_move: str
    example_cost_bb: float
    filters: dict[str, Any]  # those of `arena hands` that find every such move


@dataclass(frozen=True)
class Review(Tabular):
    """A judge's opinion of a bot's hands in one game. `--json` prints these fields."""

    bot: str
    judge: str
    game: str
    hands: int
    loss_bb_per_100: float
    ci95: Interval
    floor_bb_per_100: float | None  # the judge's own mix at the same turns, if it gives one
    floor_ci95: Interval
    leaks: list[Leak]  # the worst first
    rare_moves: list[Leak]  # likewise, those made too seldom to be called leaks
    faults: int  # hands in which a move was played for the bot, and judged as its own
    tournament: int | None  # if the hands are all of one
    skipped: dict[str, int] = field(default_factory=dict)  # hands, by the reason
    seed: str | None = None  # if the hands were played for the review

    def _data(self) -> Table:
        return Table([flat(asdict(leak)) for leak in self.leaks])

    def _table(self) -> Table:
        rows = [
            {
                "leak": leak.description,
                f"{GAMES[self.game].rate_unit} ±95%": with_margin(
                    leak.loss_bb_per_100, leak.ci95, ",.1f"
                ),
                "times": Figure(f"{leak.times:,}"),
                "example": example_in_words(leak, self.game),
            }
            for leak in self.leaks
        ]
        return Table(rows, loss_in_words(self), list(caveats_of(self)))


class _Made(NamedTuple):
    seat: ReviewedSeat
    move: JudgedMove


def review_of(
    database: Database,
    filters: Mapping[str, Any],
    version: str = "",
    last_hand: int = 2**63,
    matches: frozenset[int] | None = None,  # the only ones that count
) -> Review | None:
    """Sum up the stored reviews of some hands, if they have any. This asks no judge.

    The `Filters` name a `bot` and a `game`. The judge is the one with this `version`, or else the
    one that has judged most of them.
    """
    where = hand_filter(database, filters)._replace(matches=matches)
    judges = judges_of(database, where)
    if (version := version or next(iter(judges), "")) not in judges:
        return None
    stored = reviewed_seats(database, where, version)
    if not (seats := list(takewhile(lambda seat: seat.hand_id <= last_hand, stored))):
        return None
    moves = [_Made(seat, move) for seat in seats for move in moves_from(seat.moves)]
    kinds = defaultdict[tuple[Spot, str], list[_Made]](list)
    for made in moves:
        kinds[made.move.spot._replace(holding=None), made.move.made.kind].append(made)
    deals = Counter(map(_deal_of, seats))
    leaks = [_leak(*kind, those, deals, filters) for kind, those in kinds.items()]
    leaks = [leak for leak in leaks if leak.loss_bb_per_100 >= SMALLEST_LEAK]
    leaks.sort(key=lambda leak: (-leak.loss_bb_per_100, leak.description))
    often = min(HABIT_TIMES, HABIT_SHARE * len(seats))
    loss, ci95 = _per_100(moves, "cost_bb", deals)
    has_mix = all(made.move.floor_bb is not None for made in moves)
    floor, floor_ci95 = _per_100(moves, "floor_bb", deals) if has_mix else (None, None)
    events = {seat.event for seat in seats}
    return Review(
        filters["bot"],
        judges[version],
        filters["game"],
        len(seats),
        loss,
        ci95,
        floor,
        floor_ci95,
        leaks=[leak for leak in leaks if leak.times >= often],
        rare_moves=[leak for leak in leaks if leak.times < often],
        faults=sum(seat.has_fault for seat in seats),
        tournament=events.pop() if len(events) == 1 else None,
    )


def reviews_in(database: Database, event: EventRecord) -> list[Review]:
    """Sum up each reviewed player of an event, in the hands that still count."""
    counting = {"tournament": event.id, "still_counting": True}
    players = count_reviewed(database, hand_filter(database, counting))
    reviews = (review_of(database, counting | {"game": x.game, "bot": x.label}) for x in players)
    return [review for review in reviews if review]


def loss_in_words(review: Review) -> str:
    loss = rate_in_words(review.loss_bb_per_100, review.ci95, review.game)
    return f"{review.bot}: a loss of {loss} in {counted(review.hands, 'hand')}."


def caveats_of(review: Review) -> Iterator[str]:
    """Yield the sentences that must go with a review's figures, wherever they are shown."""
    floor = ""
    if review.floor_bb_per_100 is not None:
        floor = rate_in_words(review.floor_bb_per_100, review.floor_ci95, review.game)
    yield from opinion_in_words(review.judge, floor)
    for reason, hands in review.skipped.items():
        yield f"Skipped {counted(hands, 'hand')}: {reason}."
    if review.faults:
        yield (
            f"It had a fault in {counted(review.faults, 'hand')}, "
            "and the moves that were played for it count as its own."
        )


def opinion_in_words(judge: str, floor: str) -> Iterator[str]:
    yield f"That is {judge}'s opinion, against an opponent who plays like {judge}."
    if floor:
        yield f"The floor is {floor}, which {judge}'s own play scores at the same turns."


def example_in_words(leak: Leak, game: str) -> str:
    gain = f"{leak.example_cost_bb:,.2f} {GAMES[game].short_unit}"
    return (
        f"hand {leak.example}, {leak.example_cards}: "
        f"{leak.better_move} was worth {gain} more than {leak.example_move}"
    )


def rate_in_words(mean: float, ci95: Interval, game: str) -> str:
    margin = f" ±{ci95[1] - mean:,.1f}" if ci95 else ""
    return f"{mean:z,.1f}{margin} {GAMES[game].rate_unit}"


def _leak(
    spot: Spot,
    kind: str,
    moves: Sequence[_Made],
    deals: Counter[object],
    filters: Mapping[str, Any],
) -> Leak:
    street, position, facing, _ = spot
    by_holding = defaultdict[str | None, float](float)
    for _, move in moves:
        by_holding[move.spot.holding] += move.cost_bb
    # Ties go by the deal, since ids depend on the order in which matches finished.
    seat, worst = max(moves, key=lambda x: (x.move.cost_bb, -(x.seat.deal or 0), x.seat.position))
    board = split_cards(seat.board)[: GAMES[filters["game"]].streets[street]]
    cards = " ".join([*split_cards(seat.cards), *(["on", *board] if board else [])])
    finding = {
        "street": street,
        "facing": facing if kind in BETTING_MOVES else None,
        "action": kind,
        "position": exact_position(position) if position else filters.get("position"),
    }
    return Leak(
        spot_in_words(street, position, facing, None, kind),
        *_per_100(moves, "cost_bb", deals),
        times=len(moves),
        holding=max(by_holding, key=by_holding.__getitem__),
        example=seat.hand_id,
        example_number=worst.number,
        example_cards=cards,
        example_move=worst.made.words,
        better_move=worst.best.words,
        example_cost_bb=round(worst.cost_bb, 6),
        filters=without_nones({**filters, "holding": None, "in_position": None, **finding}),
    )


def _per_100(moves: Sequence[_Made], figure: str, deals: Counter[object]) -> Estimate:
    """Total a figure of these moves over all the hands. The hands of one deal are one sample."""
    totals = dict.fromkeys(deals, 0.0)
    for seat, move in moves:
        totals[_deal_of(seat)] += getattr(move, figure)
    (ratio := Ratio()).add(np.array([*totals.values()]), np.array([*deals.values()]))
    return ratio.estimate(100).rounded()


def _deal_of(seat: ReviewedSeat) -> object:
    return seat.hand_id if seat.deal is None else (seat.event, seat.deal)
