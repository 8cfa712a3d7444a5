"""The options of `arena grade`."""

from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Annotated, Any, TypedDict

from arena.errors import ArenaError
from arena.options import shared
from arena.options.events import MAX_HANDS
from arena.options.option import Option
from arena.options.values import bots, within
from arena.plugins.given import BotLike, Bots

HANDS = 20_000  # the most against each baseline, unless another cap is given


def _pass_marks(_name: str, value: object) -> list[float]:
    given = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    marks: list[Any] = list(given)
    for mark in marks:
        if isinstance(mark, bool) or not isinstance(mark, int | float) or not isfinite(mark):
            raise ArenaError(f"A pass mark is a number, such as 0 or -12.5, not {mark!r}.")
    return list(map(float, marks))


class _MarkOptions(TypedDict, total=False):
    against: Annotated[
        Bots | None, Option("BOT", "A baseline, which every entry plays.", bots, (), repeats=True)
    ]
    pass_mark: Annotated[
        float | Sequence[float] | None,
        Option(
            "BB/100",
            "What an entry must win, in the game's own unit. Give one for all baselines, "
            "or one for each.",
            _pass_marks,
            0,
            repeats=True,
        ),
    ]
    hands: Annotated[
        int | None,
        Option(
            "N",
            "The most hands that an entry plays against each baseline.",
            within(1, MAX_HANDS),
            HANDS,
        ),
    ]
    out: Annotated[
        shared.File | None, Option("FILE", "Where to write the marks.", default="marks.csv")
    ]
    feedback: Annotated[
        shared.File | None,
        Option("FOLDER", "Where to write each entry's page.", default="feedback"),
    ]
    judge: Annotated[
        BotLike | None,
        Option("BOT", "A judge to review each entry's first hands for its page. Slower."),
    ]


class GradeOptions(_MarkOptions, shared.MatchOptions, shared.WorkersOption, shared.DatabaseOption):
    """The options of `arena grade`."""
