"""The options of the commands that work on one bot or one spot."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict

from arena.options import shared
from arena.options.events import MAX_HANDS, RunningOptions
from arena.options.hands import HandFilters
from arena.options.option import Option
from arena.options.values import bots, from_one, within, yes_or_no
from arena.plugins.given import BotLike, Bots

SAMPLED_HANDS = 100_000  # of a bot that does not publish its strategy
SOLVER_TARGETS = {4: 1.5, 5: 0.5}  # percent of the pot, by the size of the board

Listed = str | Sequence[str]  # a text with commas, or its parts
Sizes = str | float | Sequence[str | float]

BOTS_OWN = "the bot's own"


class CheckOptions(
    shared.GameOption, shared.SeatsOption, shared.IsolationOption, shared.LimitOptions
):
    """The options of `arena check`."""


class _PlanOptions(TypedDict, total=False):
    against: Annotated[
        Bots | None,
        Option(
            "BOT",
            "An opponent to train against, or the word self.",
            bots,
            usually=BOTS_OWN,
            repeats=True,
        ),
    ]
    test_against: Annotated[
        Bots | None,
        Option(
            "BOT",
            "An opponent in the tests at each checkpoint.",
            bots,
            usually="those of --against",
            repeats=True,
        ),
    ]
    hands: Annotated[int | None, Option("N", "The hands to train on.", usually=BOTS_OWN)]
    every: Annotated[
        int | None, Option("N", "The hands between checkpoints.", usually="a tenth of --hands")
    ]
    test_hands: Annotated[
        int | None,
        Option(
            "N",
            "The hands that a frozen copy, which does not learn, plays against each opponent "
            "at each checkpoint.",
            usually=BOTS_OWN,
        ),
    ]
    keep_hands: Annotated[
        bool | None,
        Option(
            "", "Store the training hands too, and not only the tests.", yes_or_no, True, "keep"
        ),
    ]
    out: Annotated[
        shared.File | None, Option("FILE", "Where to write the weights.", usually="LABEL.npz")
    ]


class TrainOptions(_PlanOptions, shared.MatchOptions, shared.ClusterOptions, shared.DatabaseOption):
    """The options of `arena train`."""


class ResponseOptions(TypedDict, total=False):
    """The options of `arena exploit` that only some of its methods take."""

    hands: Annotated[
        int | None,
        Option(
            "N",
            "The hands to play. A small game needs them only if the bot does not publish "
            "its strategy.",
            usually=f"by the bot's declared cost; {SAMPLED_HANDS} in a small game",
        ),
    ]
    first_street: Annotated[
        Literal["preflop", "flop", "turn", "river"] | None,
        Option(
            "STREET",
            "The response only checks and calls before this street: preflop, flop, turn or river.",
            default="flop",
        ),
    ]
    bets: Annotated[
        Literal["pot", "many"] | None,
        Option(
            "SIZES", "The response's bets besides all-in: pot, or many for 55 sizes.", default="pot"
        ),
    ]
    samples: Annotated[
        int | None,
        Option(
            "N",
            "In hold'em, how many pairs of hole cards to ask the bot about at each decision, "
            "if it does not publish its strategy.",
            within(1, 100_000),
            usually="all 1326, or fewer for a slow bot",
        ),
    ]
    policy_out: Annotated[
        shared.File | None,
        Option("FILE", "In a small game, write the bot's strategy here, as JSON."),
    ]


class ExploitOptions(
    shared.GameOption,
    ResponseOptions,
    shared.StakeOptions,
    shared.SeedOption,
    shared.IsolationOption,
    shared.LimitOptions,
    shared.WorkersOption,
):
    """The options of `arena exploit`."""


class JudgeOption(TypedDict, total=False):
    judge: Annotated[
        BotLike | None,
        Option(
            "BOT", "The bot that values each move, by its method `judge`.", usually="the game's own"
        ),
    ]


class _ReviewedHands(TypedDict, total=False):
    hands: Annotated[
        int | None,
        Option(
            "N",
            "The hands to play, or the most stored hands to review.",
            within(1, MAX_HANDS),
            usually=f"{shared.FROM_COSTS}, or all stored ones",
        ),
    ]
    tournament: Annotated[
        int | None,
        Option("N", "Review this event's stored hands. With --resume: go on with this one."),
    ]


class ReviewOptions(
    JudgeOption,
    _ReviewedHands,
    shared.StakeOptions,
    shared.SeedOption,
    HandFilters,
    shared.IsolationOption,
    shared.LimitOptions,
    RunningOptions,
):
    """The options of `arena review`."""


class _HandOptions(TypedDict, total=False):
    hand: Annotated[
        int | None,
        Option(
            "HAND", "Start from the stored hand with this number, and the judge's ranges.", from_one
        ),
    ]
    street: Annotated[
        Literal["turn", "river"] | None,
        Option(
            "STREET", "With --hand: start on the turn or the river.", usually="the last with a move"
        ),
    ]


class StoredSpotOptions(_HandOptions, JudgeOption, shared.DatabaseOption):
    """The options that take a spot to solve from a stored hand."""


class _ProblemOptions(TypedDict, total=False):
    oop: Annotated[
        Listed | None,
        Option(
            "RANGE",
            "The hands of the player who is out of position, and acts first.",
            default="any",
        ),
    ]
    ip: Annotated[
        Listed | None, Option("RANGE", "The hands of the player who is in position.", default="any")
    ]
    pot: Annotated[
        int | str | None,
        Option("CHIPS", "The pot at the start of the spot.", within(1, 10**9), 100),
    ]
    stack: Annotated[
        int | str | Sequence[int] | None,
        Option(
            "CHIPS",
            "Each player's chips, or both stacks as in 400/650. The smaller counts.",
            usually="four pots",
        ),
    ]
    bets: Annotated[
        Sizes | None,
        Option("SIZES", "The bets besides all-in, as shares of the pot, or none.", default="0.5,1"),
    ]
    raises: Annotated[
        Sizes | None,
        Option("SIZES", "The sizes of a first raise, written like --bets.", default="1"),
    ]
    after: Annotated[
        Listed | None,
        Option("MOVES", "Show the strategy after these moves, as in 'check, bet 50'.", default=""),
    ]
    target: Annotated[
        float | str | None,
        Option(
            "PERCENT",
            "Stop at this exploitability, in percent of the pot.",
            usually=f"{SOLVER_TARGETS[5]} on the river, {SOLVER_TARGETS[4]} on the turn",
        ),
    ]
    iterations: Annotated[
        int | str | None, Option("N", "The most iterations to run.", within(1, 100_000), 1000)
    ]


class SolveOptions(_ProblemOptions, StoredSpotOptions):
    """The options of `arena solve`."""


class SpotOptions(shared.RuleOptions, total=False):
    board: Annotated[
        str | Sequence[str] | None, Option("CARDS", "The board, as far as it has been dealt.")
    ]
    stacks: Annotated[
        Sequence[int | str] | None,
        Option("CHIPS", "Each position's chips, if they are not all `stack`."),
    ]


class HandOptions(SpotOptions, shared.SeedOption, total=False):
    holes: Annotated[
        Sequence[str | Sequence[str]] | None, Option("CARDS", "Each position's hole cards.")
    ]
