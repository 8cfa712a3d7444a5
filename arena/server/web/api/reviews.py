"""What a judge made of a hand, ready to be drawn, and asking for that."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from arena.analysis.reports.grids import grid_of
from arena.analysis.reviews.judged import JudgedHand, JudgedMove, cell_of, read_judged
from arena.analysis.reviews.leaks import opinion_in_words
from arena.games import GAMES
from arena.games.cards import Cards, split_cards
from arena.games.game import Game
from arena.human.person import YOU
from arena.server.season.reviews import Progress, Status
from arena.server.season.visibility import own_reviews, sees_everything
from arena.server.web.access import HandId, Site, Who
from arena.server.web.api.frames import VisibleHand
from arena.server.web.api.tables import Client
from arena.server.web.live_links import session_hand
from storage.records import StoredHand

router = APIRouter(tags=["Hands"])


class ValuedMove(BaseModel):
    """A move that was made, or could have been."""

    kind: str
    words: str = Field(description="Such as `raise to 60`.")
    cost: float = Field(description="How much less it was worth than the best move.")
    chance: float | None = Field(description="That the judge makes it with these cards.")


class RangeCell(BaseModel):
    """One class of holding in the range that the judge would have in this seat."""

    name: str = Field(description="Such as `AKs`, or `K` in a game with one card.")
    shares: list[float] = Field(
        description="How much of it makes each of the `candidates`. The sum is its weight."
    )
    is_held: bool


class ReviewedMove(BaseModel):
    """One turn, as the judge saw it."""

    number: int = Field(description="Among all the moves of the hand, counted from 0.")
    street: str
    board: list[str]
    taken: int = Field(description="Which of the `candidates` it was, counted from 0.")
    candidates: list[ValuedMove]
    range: list[list[RangeCell]] = Field(description="The rows of a grid, if the judge gives one.")


class HandReview(BaseModel):
    """One judge's opinion of one seat's moves."""

    bot: str
    judge: str
    cards: list[str]
    unit: str = Field(description="Of every cost: `bb`, or `chips` in a game with fixed stakes.")
    cost: float
    floor: float | None = Field(description="What the judge's own mix costs at the same turns.")
    caveats: list[str] = Field(description="Sentences to show with the figures.")
    moves: list[ReviewedMove]


class ReviewProgress(BaseModel):
    """How far a review has got."""

    status: Status
    ahead: int = Field(description="The reviews that come before it.")
    reason: str = Field(description="Why it was refused.")
    reviews: list[HandReview] = Field(description="Empty until it is `done`.")


@router.get("/hands/{hand}/reviews")
def read_reviews(site: Site, viewer: Who, visible: VisibleHand, key: str = "") -> list[HandReview]:
    """The hand's stored reviews. Unless you may see every card, only those of your own seat."""
    stored = visible[0]
    judged = read_judged(site.database, stored.id)
    if key or not sees_everything(viewer, site.reader.overview(viewer, stored.event)):
        judged = own_reviews(stored, judged, YOU.label if key else viewer.name)
    return [_review(stored, each) for each in judged]


@router.post("/hands/{hand}/reviews")
def ask_for_review(
    site: Site,
    client: Client,
    hand: HandId,
    key: Annotated[str, Query(description="That of the table's `hands_url`.")],
) -> ReviewProgress:
    """Have your moves in a hand that you played judged. Repeat it until `done` or `refused`."""
    stored, _ = session_hand(site.database, hand, key)

    def judged() -> list[JudgedHand]:
        return own_reviews(stored, read_judged(site.database, hand), YOU.label)

    seat = stored.labels.index(YOU.label)
    progress = Progress("done") if judged() else site.reviews.ask(client, stored, seat)
    reviews = [_review(stored, each) for each in judged()] if progress.status == "done" else []
    return ReviewProgress(**progress._asdict(), reviews=reviews)


def _review(stored: StoredHand, judged: JudgedHand) -> HandReview:
    game, cards = GAMES[stored.game], split_cards(stored.hand.cards[judged.position])
    floors = [move.floor_bb for move in judged.moves]
    floor = None if None in floors else round(sum(filter(None, floors)), 6)
    floor_in_words = "" if floor is None else f"{floor:,.2f} {game.short_unit}"
    return HandReview(
        bot=stored.labels[judged.position],
        judge=judged.judge,
        cards=[*cards],
        unit=game.short_unit,
        cost=round(judged.cost_bb, 6),
        floor=floor,
        caveats=[*opinion_in_words(judged.judge, floor_in_words)],
        moves=[_move(x, game, cards, split_cards(stored.hand.board)) for x in judged.moves],
    )


def _move(move: JudgedMove, game: Game, cards: Cards, board: Cards) -> ReviewedMove:
    chart, held, best = move.chart or {}, cell_of(cards), move.best.worth_bb
    rows = (
        [[*dict.fromkeys(cell_of((x,)) for x in game.deck)]] if len(cards) == 1 else grid_of(game)
    )
    if not chart or not chart.keys() <= {name for row in rows for name in row}:
        rows = []  # as with a plugin's own cards, which have no place in the grid
    return ReviewedMove(
        number=move.number,
        street=move.spot.street,
        board=[*board[: game.streets[move.spot.street]]],
        taken=move.taken,
        candidates=[
            ValuedMove(kind=kind, words=words, cost=round(best - worth, 6), chance=chance)
            for kind, words, worth, chance in move.candidates
        ],
        range=[
            [RangeCell(name=x, shares=chart.get(x, []), is_held=x == held) for x in row]
            for row in rows
        ],
    )
