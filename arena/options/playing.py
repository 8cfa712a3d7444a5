"""The options of the commands at which a person, or someone else's dealer, sits at the table."""

from typing import Annotated

from arena.options import shared
from arena.options.option import Option
from arena.options.values import within, yes_or_no

MAX_SESSION_HANDS = 100_000
HOLDEM_GAMES = ("holdem", "limit")  # the only ones that PyPokerGUI and ACPC dealers know


class SeatingOptions(shared.SeedOption, shared.IsolationOption, shared.TimeLimitOption):
    """How the bots at such a table are run."""


class PlayOptions(shared.RuleOptions, SeatingOptions, shared.DatabaseOption, total=False):
    hands: Annotated[
        int | None,
        Option(
            "N",
            "The most hands to play.",
            within(1, MAX_SESSION_HANDS),
            MAX_SESSION_HANDS,
            "until you quit",
        ),
    ]


class GuiOptions(
    shared.GameOption, shared.SeatsOption, shared.StakeOptions, SeatingOptions, total=False
):
    hands: Annotated[int | None, Option("N", "The most hands in one game.", default=100)]
    fresh_stacks: Annotated[
        bool | None, Option("", "Reset the stacks after every hand.", yes_or_no, False)
    ]


class AcpcOptions(shared.GameOption, shared.SeatsOption, shared.StakeOptions, SeatingOptions):
    """The options of `arena acpc`."""
