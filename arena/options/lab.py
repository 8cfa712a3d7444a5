"""The options of the commands that work on one bot or one spot."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict

from arena.options import shared
from arena.options.events import MAX_HANDS
from arena.options.hands import HandFilters
from arena.options.option import Option
from arena.options.values import bots, from_one, within, yes_or_no
from arena.plugins.given import BotLike, Bots

SAMPLED_HANDS = 100_000  # of a bot that does not publish its strategy
SOLVER_TARGETS = {4: 1.5, 5: 0.5}  # percent of the pot, by the size of the board

Listed = str | Sequence[str]  # a text with commas, or its parts
Sizes = str | float | Sequence[str | float]

_BOTS_OWN = "the bot's"


class CheckOptions(
    shared.GameOption, shared.SeatsOption, shared.IsolationOption, shared.LimitOptions
):
    """The options of `arena check`."""


class _PlanOptions(TypedDict, total=False):
    against: Annotated[
        Bots | None,
        Option("BOT", "An opponent, or self.", bots, usually=_BOTS_OWN, repeats=True),
    ]
    test_against: Annotated[
        Bots | None,
        Option("BOT", "For a frozen copy to play.", bots, usually="the opponents", repeats=True),
    ]
    hands: Annotated[int | None, Option("N", "To train on.", usually=_BOTS_OWN)]
    every: Annotated[
        int | None, Option("N", "Hands between checkpoints.", usually="a tenth of them")
    ]
    test_hands: Annotated[
        int | None,
        Option(
            "N", "For a frozen copy against each opponent, at each checkpoint.", usually=_BOTS_OWN
        ),
    ]
    keep_hands: Annotated[
        bool | None,
        Option("", "Store the training hands, as well as the tests'.", yes_or_no, True, "keep"),
    ]
    out: Annotated[shared.File | None, Option("FILE", "For the weights.", usually="LABEL.npz")]


class TrainOptions(_PlanOptions, shared.MatchOptions, shared.ClusterOptions, shared.DatabaseOption):
    """The options of `arena train`."""


class ResponseOptions(TypedDict, total=False):
    """The options of `arena exploit` that only some of its methods take."""

    hands: Annotated[
        int | None,
        Option(
            "N",
            "For local best response, or in a small game to sample a bot that does not publish.",
            usually=f"from the bot's declared cost; {SAMPLED_HANDS} for a sample",
        ),
    ]
    first_street: Annotated[
        Literal["preflop", "flop", "turn", "river"] | None,
        Option(
            "NAME",
            "The response only checks and calls until then: preflop, flop, turn or river.",
            default="flop",
        ),
    ]
    bets: Annotated[
        Literal["pot", "many"] | None,
        Option("SIZES", "Of its bets, beside all-in: pot, or many for 55 sizes.", default="pot"),
    ]
    samples: Annotated[
        int | None,
        Option(
            "N",
            "In hold'em, the hands that a bot which does not publish is asked how it would play.",
            within(1, 100_000),
            usually="all 1326, or fewer for a slow bot",
        ),
    ]
    policy_out: Annotated[
        shared.File | None, Option("FILE", "In a small game, write its strategy as JSON.")
    ]


class ExploitOptions(
    shared.GameOption,
    ResponseOptions,
    shared.StakeOptions,
    shared.SeedOption,
    shared.WorkersOption,
    shared.IsolationOption,
    shared.LimitOptions,
):
    """The options of `arena exploit`."""


class JudgeOption(TypedDict, total=False):
    judge: Annotated[
        BotLike | None, Option("BOT", "A bot that has a method `judge`.", usually="the game's own")
    ]


class _ReviewedHands(TypedDict, total=False):
    hands: Annotated[
        int | None,
        Option(
            "N",
            "To play, or the most stored ones to review.",
            within(1, MAX_HANDS),
            usually="from the bots' declared costs, or all",
        ),
    ]
    tournament: Annotated[int | None, Option("N", "Whose stored hands to review, or to resume.")]


class ReviewOptions(
    JudgeOption,
    _ReviewedHands,
    shared.StakeOptions,
    shared.SeedOption,
    HandFilters,
    shared.WorkersOption,
    shared.InFlightOption,
    shared.TokenCapOption,
    shared.IsolationOption,
    shared.LimitOptions,
    shared.DatabaseOption,
):
    """The options of `arena review`."""


class _HandOptions(TypedDict, total=False):
    hand: Annotated[
        int | None, Option("ID", "Start from a stored hand, with the judge's ranges.", from_one)
    ]
    street: Annotated[
        Literal["turn", "river"] | None,
        Option("NAME", "Of that hand: turn or river.", usually="the last with a move"),
    ]


class StoredSpotOptions(_HandOptions, JudgeOption, shared.DatabaseOption):
    """The options that take a spot to solve from a stored hand."""


class _ProblemOptions(TypedDict, total=False):
    oop: Annotated[Listed | None, Option("RANGE", "Of the player who acts first.", default="any")]
    ip: Annotated[Listed | None, Option("RANGE", "Of the other player.", default="any")]
    pot: Annotated[
        int | str | None, Option("CHIPS", "At the start of the spot.", within(1, 10**9), 100)
    ]
    stack: Annotated[
        int | str | Sequence[int] | None,
        Option("CHIPS", "Behind: 400, or 400/650.", usually="four pots"),
    ]
    bets: Annotated[
        Sizes | None, Option("SIZES", "In pots, beside all-in, or none.", default="0.5,1")
    ]
    raises: Annotated[Sizes | None, Option("SIZES", "Likewise, for a first raise.", default="1")]
    after: Annotated[
        Listed | None, Option("MOVES", "Show a later node, as in 'check, bet 50'.", default="")
    ]
    target: Annotated[
        float | str | None,
        Option(
            "PERCENT",
            "The exploitability to stop at.",
            usually=f"{SOLVER_TARGETS[5]} on the river, {SOLVER_TARGETS[4]} on the turn",
        ),
    ]
    iterations: Annotated[
        int | str | None, Option("N", "The most to run.", within(1, 100_000), 1000)
    ]


class SolveOptions(_ProblemOptions, StoredSpotOptions):
    """The options of `arena solve`."""


class SpotOptions(shared.RuleOptions, total=False):
    board: Annotated[str | Sequence[str] | None, Option("CARDS", "As far as it has been dealt.")]
    stacks: Annotated[
        Sequence[int | str] | None, Option("CHIPS", "By position, if they are not all `stack`.")
    ]


class HandOptions(SpotOptions, shared.SeedOption, total=False):
    holes: Annotated[Sequence[str | Sequence[str]] | None, Option("CARDS", "By position.")]
