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
    tournament: Annotated[
        int | None, Option("N", "Only this event: a tournament, comparison, import or any other.")
    ]


class HandFilters(TypedDict, total=False):
    """The filters that choose among one event's hands."""

    game: Annotated[str | None, Option("GAME", "Only this game.")]
    bot: Annotated[
        str | None, Option("LABEL", "Only seats of this bot, or of this imported player.")
    ]
    version: Annotated[
        str | None,
        Option(
            "VERSION",
            "Only versions that start with this text, or the word imported.",
            text,
        ),
    ]
    opponent: Annotated[str | None, Option("LABEL", "Only seats that played against this bot.")]
    position: Annotated[
        str | None, Option("POSITION", "Only seats in this position, such as BTN, SB, BB or first.")
    ]
    cards: Annotated[
        str | Sequence[str] | None,
        Option("RANGE", "Only seats with these hole cards, such as 'TT+, AKs' or '10s 9s'."),
    ]
    street: Annotated[
        str | None, Option("STREET", "Only hands that reached this street, or decisions on it.")
    ]
    action: Annotated[
        str | None, Option("KIND", "Only decisions to make this move, such as fold, call or bet.")
    ]
    facing: Annotated[
        str | None, Option("BET", f"Only decisions facing {', '.join(FACINGS[:5])} or more.")
    ]
    holding: Annotated[
        str | None,
        Option(
            "CLASS", "Only decisions with this class of hand, such as 'a weak hand' or 'top pair'."
        ),
    ]
    in_position: Annotated[
        bool | None,
        Option(help="Only decisions in position, or only those out of it.", read=switch),
    ]
    showdown: Annotated[
        bool | None,
        Option(help="Only hands that reached a showdown, or only the others.", read=switch),
    ]
    all_in: Annotated[
        bool | None,
        Option(help="Only hands in which somebody was all-in, or only the others.", read=switch),
    ]
    min_pot: Annotated[
        float | None, Option("BB", "The smallest pot, in big blinds or the game's own unit.")
    ]
    max_pot: Annotated[float | None, Option("BB", "The largest pot.")]
    min_result: Annotated[
        float | None, Option("BB", "The least that the seat won. A loss is negative.")
    ]
    max_result: Annotated[float | None, Option("BB", "The most that the seat won.")]
    fault: Annotated[
        str | None,
        Option("KIND", f"Only seats with this fault: any, {', '.join(get_args(FaultKind))}."),
    ]
    still_counting: Annotated[
        bool | None,
        Option(
            help="Only matches that the leaderboard counts, and none of a bot's old version.",
            read=switch,
            default=False,
        ),
    ]


class Filters(_EventFilters, HandFilters):
    """The filters of every command that reads hands."""


class OrderOptions(TypedDict, total=False):
    sort: Annotated[Sort | None, Option("KEY", "Sort by id, pot or result.", any_case(Sort), "id")]
    reverse: Annotated[
        bool | None,
        Option(
            help="Put the latest hand, the smallest pot or the biggest loss first.",
            read=switch,
            default=False,
        ),
    ]


class SearchOptions(Filters, OrderOptions, total=False):
    limit: Annotated[int | None, Option("N", "The rows on a page.", from_one)]
    page: Annotated[int | None, Option("N", "The page to show.", from_one, 1)]


class ExportOptions(Filters, total=False):
    format: Annotated[
        str | None,
        Option(
            "FORMAT",
            "phh, acpc, pokerstars, csv or jsonl.",
            usually="by the suffix of --out, else phh",
        ),
    ]
