"""Checking what is to be tuned, and sharing the hands out among the rounds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import ceil, prod
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from arena._support.kinds import TUNING
from arena.analysis.tuning.plan import Plan, Stage
from arena.engine.matches.job import Job, Player
from arena.engine.matches.play import play_match
from arena.errors import ArenaError
from arena.options.option import Given
from arena.options.shared import AivatOption, MatchOptions
from arena.options.tuning import Parameter
from arena.plugins.finding import (
    absolute,
    find_bot,
    find_bots,
    with_distinct_labels,
    with_options,
)
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec
from arena.tournaments.batching import with_runs_for_batches
from arena.tournaments.budget import affordable_cap
from arena.tournaments.comparison import for_versions, lineups_against
from arena.tournaments.field import Field, admit_all
from arena.tournaments.settings import Settings
from storage.records import MatchKey

ROUNDS = 12
FEWEST_DEALS = 10  # in a round
MEASURED_PART = 5  # one hand in so many is kept for measuring the winner


def new_plan(
    bot: BotLike, options: Given, secrets: Collection[Path]
) -> tuple[Plan, Settings, Field]:
    """Check a new run. Its field is the untuned bot and the opponents."""
    parameters = list(map(_with_absolute_files, options["param"]))
    if not parameters:
        raise ArenaError("Say what to tune: --param NAME=LOW:HIGH, or NAME=a/b/c for a choice.")
    untuned, *_ = specs = with_distinct_labels([find_bot(bot), *find_bots(options["against"])])
    settings = Settings.new(options.among(MatchOptions, AivatOption))
    against = [spec.label for spec in specs[1:]]
    lineups = lineups_of([untuned.label], untuned.label, against, settings.seats)
    _check_options(untuned, parameters, settings, secrets)
    field = field_of(specs, settings, secrets)
    if not field.is_metered:
        _check_starts(field, lineups, settings)
    elif "hands" not in options:
        raise ArenaError("A metered bot pays for every hand, so say how many: give --hands.")
    settings = for_versions(settings, TUNING, field, options)
    settings = with_runs_for_batches(settings, field, lineups)

    cost_of, per_candidate = field.costs_for_default(settings), len(lineups)
    costs = [[cost_of[label] for label in lineup] for lineup in lineups]
    tables = [size * per_candidate for size in round_sizes(parameters)]
    tables.append(len(measured_lineups("", untuned.label, against, settings.seats)))
    least = fewest_hands(tables, settings)
    default = max(least, affordable_cap(costs, settings.runs_for) * per_candidate)
    if (hands := options.get("hands", default)) < least:
        shorter = " Or shorten --match-deals." if settings.match_deals else ""
        raise ArenaError(f"hands must be at least {least:,} for this search.{shorter}")
    *rounds, measurement = stages_of(hands, tables, settings)
    typed = fspath(bot) if isinstance(bot, str | PathLike) else ""
    plan = Plan(untuned.label, typed, against, parameters, rounds, measurement)
    return plan, replace(settings, hands=hands), field


def field_of(specs: Sequence[BotSpec], settings: Settings, secrets: Collection[Path]) -> Field:
    """Admit the untuned bot and the opponents. With none it is its own, and so counts twice."""
    field = admit_all(specs if specs[1:] else [*specs, *specs], settings, secrets)
    return field._replace(entrants=field.entrants[: len(specs)])


def lineups_of(
    candidates: Sequence[str], untuned: str, against: Sequence[str], seats: int
) -> list[list[str]]:
    return lineups_against(candidates, against or [untuned] * (seats > 1), seats)


def measured_lineups(
    winner: str, untuned: str, against: Sequence[str], seats: int
) -> list[list[str]]:
    """Seat the winner and the untuned bot. Among its own copies, that needs no table."""
    bots = [winner, untuned] if against or seats == 1 else [winner]
    return lineups_of(bots, untuned, against, seats)


def round_sizes(parameters: Sequence[Parameter]) -> list[int]:
    """Choose how many candidates play in each round: ever fewer, for ever longer."""
    settings = prod(each.size for each in parameters)
    first = min(max(4 + 2 * len(parameters), *(len(each.choices) for each in parameters)), settings)
    return [round(size) for size in np.geomspace(first, 3 if settings > 4 else 2, ROUNDS)]


def fewest_hands(tables: Sequence[int], settings: Settings) -> int:
    """Return the least budget for stages with so many `tables`. An interval needs two samples."""
    *searching, measuring = (count * settings.seats * _shortest(settings) for count in tables)
    return MEASURED_PART * max(ceil(sum(searching) / (MEASURED_PART - 1)), 2 * measuring)


def stages_of(hands: int, tables: Sequence[int], settings: Settings) -> list[Stage]:
    """Give each round its shortest run and an equal share of the rest, in whole samples."""
    *rounds, measuring = (count * settings.seats for count in tables)  # hands in a deal
    step, shortest = settings.match_deals or 1, _shortest(settings)
    share = (hands - hands // MEASURED_PART - shortest * sum(rounds)) // len(rounds)
    deals = [shortest + share // each // step * step for each in rounds]
    deals.append((hands - int(np.dot(deals, rounds))) // measuring // step * step)
    ends = pairwise(accumulate(deals, initial=0))
    return [Stage(count, range(*each)) for count, each in zip(tables, ends, strict=True)]


def _shortest(settings: Settings) -> int:
    step = settings.match_deals or 1
    return ceil(FEWEST_DEALS / step) * step


def _with_absolute_files(parameter: Parameter) -> Parameter:
    return parameter._replace(choices=[absolute(x, Path.cwd()) for x in parameter.choices])


def _check_options(
    bot: BotSpec, parameters: Sequence[Parameter], settings: Settings, secrets: Collection[Path]
) -> None:
    """Load the bot with each choice and each end of a range, so that it can refuse them."""
    if bot.kind == "command":
        raise ArenaError(f"{bot.label} is a command, which takes no options to tune.")
    values = {each.name: each.choices or (each.low, each.high) for each in parameters}
    probes = [
        with_options(bot, {name: each[turn % len(each)] for name, each in values.items()})
        for turn in range(max(map(len, values.values())))
    ]
    try:
        admit_all(probes, replace(settings, aivat=False), secrets)
    except ArenaError as error:
        if str(error).endswith("It takes none."):
            raise ArenaError(
                f"{error} Options are the arguments of a bot's constructor. If its class has some, "
                "give the class, not an instance or a setup_ai without them."
            ) from None
        raise


def _check_starts(field: Field, lineups: Sequence[Sequence[str]], settings: Settings) -> None:
    """Play one hand, unstored, or a bot that cannot be made would show only after the search."""
    specs = dict(zip(field.labels, field.specs, strict=True))
    for lineup in lineups:
        players = tuple(Player(0, specs[label]) for label in lineup)
        job = Job(MatchKey(0, 0, 0), settings.rules, players, range(1), "", field.isolation)
        match = play_match(job)
        for label, seat in zip(lineup, match.seats, strict=True):
            if seat.forfeit:
                cause = match.faults[0].text if match.faults else seat.forfeit
                raise ArenaError(f"{label} cannot play with the options that it has now:\n{cause}")
