"""The options that several commands take, in the smallest groups that they take them in."""

from os import PathLike, fspath
from typing import Annotated, Literal, TypedDict

from arena.engine.seats.seat import Limits
from arena.games import GAMES
from arena.games.registry import DEFAULT_GAME, names_a_file
from arena.options import values
from arena.options.option import Option
from arena.options.values import seconds, text, whole_number, within, yes_or_no

File = str | PathLike[str]
Blinds = tuple[int, int] | list[int] | str
Ranking = Literal["winnings", "adjusted", "head-to-head"]

IN_FLIGHT = 16
FROM_COSTS = "by the bots' declared costs"

_LIMITS = Limits()


def _dealers() -> str:
    ways = (f"{' or '.join(x.dealers)} in {x.name}" for x in GAMES.bundled() if x.dealers)
    return f"How the house plays: {'; '.join(ways)}."


def _game(name: str, value: object) -> str:
    """Read a game's name. A file is run here, and its game goes by its name from then on."""
    given = text(name, fspath(value) if isinstance(value, PathLike) else value)
    return GAMES.in_file(given).name if names_a_file(given) else given


class GameOption(TypedDict, total=False):
    game: Annotated[
        File | None,
        Option(
            "GAME",
            "A game from `arena games`, or a Python file that defines one.",
            _game,
            DEFAULT_GAME,
        ),
    ]


class SeatsOption(TypedDict, total=False):
    seats: Annotated[int | None, Option("N", "The players at each table.", whole_number, 2)]


class StakeOptions(TypedDict, total=False):
    stack: Annotated[
        int | str | None,
        Option("CHIPS", "Each player's chips, or big blinds as in 50bb.", default="100bb"),
    ]
    blinds: Annotated[
        Blinds | None,
        Option(
            "SMALL/BIG", "The two blinds, in chips.", lambda _, value: values.blinds(value), "5/10"
        ),
    ]
    ante: Annotated[
        int | None, Option("CHIPS", "The ante that each player posts.", whole_number, 0)
    ]


class DealerOption(TypedDict, total=False):
    dealer: Annotated[str | None, Option("NAME", _dealers, text, usually="the first of these")]


class RuleOptions(GameOption, SeatsOption, StakeOptions, DealerOption):
    """The game, and the table at which it is played."""


class SeedOption(TypedDict, total=False):
    seed: Annotated[
        int | str | None,
        Option("TEXT", "The same seed gives the same result.", text, usually="random"),
    ]


class IsolationOption(TypedDict, total=False):
    isolation: Annotated[
        Literal["auto", "none", "process", "sandbox"] | None,
        Option("LEVEL", "Where bots run: auto, none, process or sandbox.", default="auto"),
    ]


class TimeLimitOption(TypedDict, total=False):
    time_limit: Annotated[
        float | None, Option("SECONDS", "The time for one decision.", seconds, _LIMITS.time_limit)
    ]


class LimitOptions(TimeLimitOption, total=False):
    """What an isolated bot may use."""

    load_time: Annotated[
        float | None, Option("SECONDS", "The time for a bot to start.", seconds, _LIMITS.load_time)
    ]
    memory_limit: Annotated[
        int | None,
        Option("MB", "The memory for each bot.", within(64, 2**24), _LIMITS.memory_limit),
    ]


class MatchLimitOptions(LimitOptions, total=False):
    time_bank: Annotated[
        float | None,
        Option(
            "SECONDS",
            "The time for all of a bot's decisions in one match.",
            seconds,
            usually="ten time limits, plus half of one for each hand",
        ),
    ]


class MatchOptions(RuleOptions, SeedOption, IsolationOption, MatchLimitOptions):
    """All that decides how a match is played."""


class AivatOption(TypedDict, total=False):
    aivat: Annotated[
        bool | None,
        Option(
            help="Take more luck out for bots that publish their strategies. Slower.",
            read=yes_or_no,
            default=False,
        ),
    ]


class RankOption(TypedDict, total=False):
    rank_by: Annotated[
        Ranking | None,
        Option(
            "FIGURE",
            "Rank by winnings, adjusted (with luck taken out), or head-to-head (who beats whom).",
            default="winnings",
        ),
    ]


class WorkersOption(TypedDict, total=False):
    workers: Annotated[
        int | None,
        Option(
            "N",
            "How many processes play at once.",
            usually="one for each core; 1 with --isolation none",
        ),
    ]


class ClusterOptions(WorkersOption, total=False):
    scheduler: Annotated[
        str | None, Option("ADDRESS", "Play on a Dask cluster, by its scheduler's address.")
    ]


class InFlightOption(TypedDict, total=False):
    in_flight: Annotated[
        int | None,
        Option(
            "N",
            "How many matches a worker plays at once, if a bot in them `waits`.",
            within(1, 100),
            IN_FLIGHT,
        ),
    ]


class TokenCapOption(TypedDict, total=False):
    token_cap: Annotated[
        int | None,
        Option(
            "N",
            "Stop once bots that pay for their answers, such as llm, have used this many tokens "
            "in the whole event.",
            within(1, 10**15),
            usually="no cap; with --resume, the last one given",
        ),
    ]


class DatabaseOption(TypedDict, total=False):
    db: Annotated[
        File | None,
        Option("PATH", "The database's file or URL.", usually="$ARENA_DB, else ./arena.db"),
    ]
