"""The options that choose stored hands, and put them in order.

What a filter may be depends on the game and the database, so `hand_filter` checks them.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict, get_args

from arena.engine.seats.seat import FaultKind
from arena.games.spot_words import FACINGS
from arena.options.option import Option
from arena.options.values import any_case, from_one, switch, text

Sort = Literal["id", "pot", "result"]


class _EventFilters(TypedDict, total=False):
    tournament: Annotated[int | None, Option("N", "Or an import or a comparison.")]


class HandFilters(TypedDict, total=False):
    """The filters that choose among one event's hands."""

    game: Annotated[str | None, Option("GAME", "The game's name.")]
    bot: Annotated[str | None, Option("NAME", "The bot in the seat.")]
    version: Annotated[
        str | None, Option("VERSION", "How that bot's version begins, or imported.", text)
    ]
    opponent: Annotated[str | None, Option("NAME", "A bot in another seat.")]
    position: Annotated[
        str | None, Option("NAME", "As the game names it, such as BTN, SB, BB or first.")
    ]
    cards: Annotated[
        str | Sequence[str] | None, Option("RANGE", "Hole cards, such as 'TT+, AKs' or '10s 9s'.")
    ]
    street: Annotated[str | None, Option("STREET", "Reached this street, or decided on it.")]
    action: Annotated[str | None, Option("KIND", "Made this move, such as fold, call or bet.")]
    facing: Annotated[
        str | None, Option("BET", f"Decided facing {', '.join(FACINGS[:5])} or more.")
    ]
    holding: Annotated[
        str | None, Option("CLASS", "Decided with this, such as 'a weak hand' or 'top pair'.")
    ]
    in_position: Annotated[
        bool | None, Option(help="Decided in position, or out of it.", read=switch)
    ]
    showdown: Annotated[bool | None, Option(help="Reached a showdown, or did not.", read=switch)]
    all_in: Annotated[bool | None, Option(help="Somebody was all-in, or nobody.", read=switch)]
    min_pot: Annotated[float | None, Option("BB", "In big blinds, or the game's own unit.")]
    max_pot: Annotated[float | None, Option("BB", "Likewise.")]
    min_result: Annotated[float | None, Option("BB", "Net; a loss is negative.")]
    max_result: Annotated[float | None, Option("BB", "Likewise.")]
    fault: Annotated[str | None, Option("KIND", f"any, {', '.join(get_args(FaultKind))}.")]
    still_counting: Annotated[
        bool | None,
        Option(help="Leave out the matches of superseded versions.", read=switch, default=False),
    ]


class Filters(_EventFilters, HandFilters):
    """The filters of every command that reads hands."""


class OrderOptions(TypedDict, total=False):
    sort: Annotated[Sort | None, Option("KEY", "id, pot or result.", any_case(Sort), "id")]
    reverse: Annotated[
        bool | None,
        Option(help="The latest, smallest pot or biggest loss first.", read=switch, default=False),
    ]


class SearchOptions(Filters, OrderOptions, total=False):
    limit: Annotated[int | None, Option("N", "Rows on a page.", from_one)]
    page: Annotated[int | None, Option("N", "Which page of rows.", from_one, 1)]


class ExportOptions(Filters, total=False):
    format: Annotated[
        str | None,
        Option(
            "FORMAT",
            "phh, acpc, pokerstars, csv or jsonl.",
            usually="by the suffix of --out, else phh",
        ),
    ]
