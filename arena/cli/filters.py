"""The options that choose hands, shared by every command that reads them."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--tournament", type=int, metavar="N", help="Or an import or a comparison."),
    click.option("--game", metavar="GAME", help="holdem, limit, leduc or blackjack."),
    click.option("--bot", metavar="NAME", help="The bot in the seat."),
    click.option("--opponent", metavar="NAME", help="A bot in another seat."),
    click.option(
        "--position",
        metavar="NAME",
        help="Such as BTN, SB or BB; in Leduc or blackjack, first or second.",
    ),
    click.option("--cards", metavar="RANGE", help="Hole cards, such as 'TT+, AKs' or '10s 9s'."),
    click.option("--street", metavar="STREET", help="Reached the flop, turn or river."),
    click.option("--showdown/--no-showdown", default=None, help="Reached a showdown, or did not."),
    click.option("--all-in/--no-all-in", default=None, help="Somebody was all-in, or nobody."),
    click.option("--min-pot", type=float, metavar="BB", help="In big blinds; chips in Leduc."),
    click.option("--max-pot", type=float, metavar="BB"),
    click.option("--min-result", type=float, metavar="BB", help="Net; a loss is negative."),
    click.option("--max-result", type=float, metavar="BB"),
    click.option(
        "--fault", metavar="KIND", help="any, crash, timeout, memory, illegal or resized."
    ),
)


def filter_options(command: _Command) -> _Command:
    """The command takes them as `**options`, for `arena.hands.search.filters.hand_filter`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
