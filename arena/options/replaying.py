"""The options of `arena replay`."""

from typing import Annotated

from arena.options import shared
from arena.options.option import Option
from arena.options.values import text, yes_or_no


class ReplayOptions(
    shared.IsolationOption, shared.LimitOptions, shared.DatabaseOption, total=False
):
    seat: Annotated[
        str | None,
        Option("NAME", "A player's label, or a position.", text, usually="the bot's own"),
    ]
    pdb: Annotated[
        bool | None,
        Option(help="Stop in the debugger at each decision.", read=yes_or_no, default=False),
    ]
    alone: Annotated[
        bool | None,
        Option(
            help="Skip the earlier hands: quick, but with no memory and other random numbers.",
            read=yes_or_no,
            default=False,
        ),
    ]
