"""The options of `arena replay`."""

from typing import Annotated, TypedDict

from arena.options import shared
from arena.options.option import Option
from arena.options.values import text, yes_or_no


class _SeatOptions(TypedDict, total=False):
    seat: Annotated[
        str | None,
        Option(
            "NAME",
            "The seat to replay, by its label or its position.",
            text,
            usually="the bot's own",
        ),
    ]
    pdb: Annotated[
        bool | None,
        Option(help="Stop in the debugger at each decision.", read=yes_or_no, default=False),
    ]
    alone: Annotated[
        bool | None,
        Option(
            help="Skip the match's earlier hands. That is quick, but the bot then has no memory "
            "of them, and gets other random numbers.",
            read=yes_or_no,
            default=False,
        ),
    ]


class ReplayOptions(
    _SeatOptions, shared.IsolationOption, shared.LimitOptions, shared.DatabaseOption
):
    """The options of `arena replay`."""
