"""The options of tournaments and comparisons."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Literal, TypedDict

from arena.options import shared, values
from arena.options.option import Option
from arena.options.values import bots, text, within, yes_or_no
from arena.plugins.given import Bots

FREEZEOUT_HANDS = 1000
MAX_HANDS = 10**9


class FormatOptions(TypedDict, total=False):
    format: Annotated[
        Literal["round-robin", "gauntlet", "freezeout"] | None,
        Option(
            "FORMAT",
            "round-robin, gauntlet (the first bot against each of the others) or freezeout.",
            default="round-robin",
        ),
    ]
    hands: Annotated[
        int | None,
        Option(
            "N",
            "The hands at each table, counting every rotation of seats. "
            "In a freezeout, the most hands in one game.",
            within(1, MAX_HANDS),
            usually=f"{shared.FROM_COSTS}; {FREEZEOUT_HANDS} in a freezeout",
        ),
    ]
    games: Annotated[
        int | None,
        Option("N", "The freezeouts at each table.", within(1, 10**6), usually=shared.FROM_COSTS),
    ]
    level_hands: Annotated[
        int | None,
        Option(
            "N",
            "Double a freezeout's blinds every N hands, or never if N is 0.",
            within(0, MAX_HANDS - 1),
            20,
        ),
    ]


class SureOptions(TypedDict, total=False):
    until_sure: Annotated[
        bool | None,
        Option(
            help="Spend hands where first place is in doubt, and stop once it is sure. "
            "--hands is then the most at a table.",
            read=yes_or_no,
            default=False,
        ),
    ]
    sure_places: Annotated[
        int | None,
        Option("N", "With --until-sure: settle the first N places.", values.from_one, 1),
    ]


class ServerSettings(
    FormatOptions, SureOptions, shared.RuleOptions, shared.MatchLimitOptions, shared.RankOption
):
    """The settings that a server's organiser chooses and everyone sees. Never add the seed."""


class AssignmentSettings(shared.RuleOptions, shared.MatchLimitOptions):
    """The table and limits of an assignment on a server."""


class SettingOptions(
    FormatOptions,
    SureOptions,
    shared.MatchOptions,
    shared.AivatOption,
    shared.RankOption,
    total=False,
):
    """All that is stored with a tournament."""

    challenger: Annotated[
        str | None,
        Option(
            "LABEL",
            "The bot that plays all the others in a gauntlet.",
            text,
            usually="the first bot",
        ),
    ]
    levels: Annotated[
        Sequence[Mapping[str, object]] | None,
        Option(help="A freezeout's schedule of blinds.", read=lambda _, x: values.levels(x)),
    ]


class ConfigOptions(
    SettingOptions,
    shared.ClusterOptions,
    shared.InFlightOption,
    shared.TokenCapOption,
    shared.DatabaseOption,
):
    """The keys of a config file, besides `bots`."""


class TournamentOptions(ConfigOptions, total=False):
    withdraw: Annotated[
        str | Collection[str] | None,
        Option("LABEL", "With --resume: go on without this entry.", repeats=True),
    ]


class _ComparisonOptions(TypedDict, total=False):
    against: Annotated[
        Bots | None,
        Option(
            "BOT", "An opponent that they all play, in place of each other.", bots, (), repeats=True
        ),
    ]
    margin: Annotated[
        float | None,
        Option("BB/100", "A lead that is too small to matter, in the game's own unit.", default=0),
    ]
    hands: Annotated[
        int | None,
        Option(
            "N",
            "The most hands to play, at all tables together.",
            within(1, MAX_HANDS),
            usually=shared.FROM_COSTS,
        ),
    ]


class _AdaptingOptions(TypedDict, total=False):
    adapts: Annotated[
        bool | None,
        Option(
            help="Measure whole matches and not single deals, as bots that adapt need.",
            read=yes_or_no,
            usually="if a bot adapts",
        ),
    ]
    match_deals: Annotated[
        int | None, Option("N", "The deals in one match, for bots that adapt.", default=200)
    ]


class RunningOptions(
    shared.ClusterOptions, shared.InFlightOption, shared.TokenCapOption, shared.DatabaseOption
):
    """Where matches are played and stored, which may change when they are resumed."""


class VersionOptions(_AdaptingOptions, shared.MatchOptions, shared.AivatOption, RunningOptions):
    """How versions of a bot are played on the same cards."""


class CompareOptions(_ComparisonOptions, VersionOptions):
    """The options of `arena compare`."""
