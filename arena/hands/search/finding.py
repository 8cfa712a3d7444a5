"""A page of the hands that match some filters."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Unpack

from arena._support.database import Location, open_database
from arena._support.printing import Figure
from arena._support.results import Rows, flat
from arena.games import GAMES
from arena.games.blackjack_events import score_of
from arena.games.cards import split_cards
from arena.hands.search.filters import hand_filter
from arena.options.hands import Filters, SearchOptions
from arena.options.option import Given
from storage.database import Database
from storage.filters import HandFilter
from storage.hands import hands_by_id
from storage.records import StoredHand
from storage.search import Find, Order, search

HANDS_AT_ONCE = 500


class HandRow(NamedTuple):
    """A hand as one seat saw it. Amounts are big blinds, or the game's own unit."""

    id: int
    tournament: int
    game: str
    bot: str
    position: str
    cards: str
    opponents: tuple[str, ...]
    board: str
    street: str  # the last one that it reached
    showdown: bool  # whether it reached one
    all_in: bool  # whether anyone was
    pot_bb: float
    won_bb: float


def ending_of(row: Mapping[str, Any]) -> str:
    """Say how a hand ended for one seat, as in `flop`, `showdown, all-in` or `19 to 20`.

    `row` has the fields of a `HandRow`.
    """
    if GAMES[row["game"]].is_banked:
        return score_of(split_cards(row["cards"]), split_cards(row["board"]))
    stayed_in = row["showdown"] or row["won_bb"] > 0  # one that folded had no part in an all-in
    reached = "showdown" if row["showdown"] else row["street"]
    return f"{reached}, all-in" if row["all_in"] and stayed_in else reached


def cells_of(row: HandRow) -> dict[str, object]:
    """Write out a row for people, by the headers of its columns."""
    game = GAMES[row.game]
    pot = {} if game.is_banked else {f"Pot {game.short_unit}": Figure(f"{row.pot_bb:.1f}")}
    return {
        "Hand": row.id,
        "Bot": row.bot,
        "Position": row.position,
        "Cards": row.cards,
        "Dealer" if game.is_banked else "Board": row.board,
        "Ending": ending_of(row._asdict()),
        **pot,
        f"Won {game.short_unit}": Figure(f"{row.won_bb:.1f}"),
        "Beside" if game.is_banked else "Against": ", ".join(row.opponents),
    }


def _data_of(row: HandRow) -> dict[str, object]:
    return flat(row._asdict())


def find_hands(db: Location = None, **options: Unpack[SearchOptions]) -> Rows[HandRow]:
    """Do what `arena hands` does, with its options. Without a `limit`, every row is returned."""
    given = Given(SearchOptions, options)
    order = Order(given["sort"], given["reverse"])
    with open_database(db) as database:
        where = hand_filter(database, given.among(Filters))
        rows = find_rows(database, where, order, given["limit"], given["page"])
    return Rows(rows, _data_of, cells_of, HandRow._fields)


def find_rows(
    database: Database, where: HandFilter, order: Order, limit: int | None = None, page: int = 1
) -> list[HandRow]:
    """Find a row for each matching seat, or for each hand if `where` describes no seat."""
    size = int(limit or sys.maxsize)
    found = search(database, where, order, min(size * int(page), sys.maxsize))
    return rows_of(database, found[size * (int(page) - 1) :])


def rows_of(database: Database, found: Sequence[Find]) -> list[HandRow]:
    rows: list[HandRow] = []
    for start in range(0, len(found), HANDS_AT_ONCE):
        some = found[start : start + HANDS_AT_ONCE]
        stored = {each.id: each for each in hands_by_id(database, (find.hand_id for find in some))}
        rows += (_row(stored[find.hand_id], find.position) for find in some)
    return rows


def _row(stored: StoredHand, position: int) -> HandRow:
    hand = stored.hand
    labels = list(map(sys.intern, stored.labels))  # so that a million rows share their words
    folds = {at: street for street, at, kind, _ in stored.moves if kind == "fold"}
    return HandRow(
        stored.id,
        stored.event,
        sys.intern(stored.game),
        labels[position],
        stored.positions[position],
        hand.cards[position],
        (*labels[:position], *labels[position + 1 :]),
        hand.board,
        sys.intern(folds.get(position, hand.street)),
        hand.showdown and position not in folds,
        hand.all_in,
        hand.pot / hand.big_blind,
        hand.won[position] / hand.big_blind,
    )
