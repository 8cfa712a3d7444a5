"""From what the user asked for to a tournament that is ready to play."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena._support.database import database_files, open_database
from arena._support.words import counted
from arena.analysis.leaderboards.standings import FEW_DEALS
from arena.engine.workers.pool import Workers
from arena.errors import ArenaError, did_you_mean
from arena.options import values
from arena.options.events import ConfigOptions, SettingOptions
from arena.options.option import Given, without_nones
from arena.plugins.finding import find_bots, installed_bots, with_distinct_labels
from arena.plugins.given import Bots
from arena.plugins.loading import load, profile_of
from arena.plugins.spec import BotSpec
from arena.tournaments import resuming, tables
from arena.tournaments.batching import with_runs_for_batches
from arena.tournaments.budget import (
    FIRST_LOOK_DEALS,
    Costs,
    affordable_cap,
    affordable_games,
    affordable_hands,
)
from arena.tournaments.config import read_config
from arena.tournaments.field import Field, admit, cut_for_waiting, store_event
from arena.tournaments.rounds import for_bots_that_adapt
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament, check_workers

log = logging.getLogger("arena")


@contextmanager
def prepared(
    bots: Bots, config: str | Path | None, resume: bool | int, given: Mapping[str, Any]
) -> Iterator[tuple[Tournament, Workers | None]]:
    """Yield a tournament that is checked and stored, with no hand dealt, and who is to play it."""
    specs = find_bots(bots)
    options = without_nones(given)
    withdrawn = _labels(options.pop("withdraw", ()))
    if withdrawn and resume is False:
        raise ArenaError("--withdraw goes with --resume.")
    secrets: set[Path] = set()
    if config is not None:
        from_file = read_config(Path(config))
        if "level_hands" in options:
            from_file.options.pop("levels", None)
        if options.keys() & {"workers", "scheduler"}:
            from_file.options.pop("workers", None)
            from_file.options.pop("scheduler", None)
        specs, options = with_distinct_labels(from_file.bots + specs), from_file.options | options
        secrets.add(Path(config).resolve())  # it may hold the seed
    checked = Given(ConfigOptions, options, "There is no setting")
    db, options = checked["db"], checked.among(SettingOptions)
    workers = check_workers(checked["workers"], checked["scheduler"])
    running = checked["in_flight"], checked["token_cap"]
    secrets |= database_files(db)

    if resume is not False:
        with open_database(db) as database:
            event = resuming.to_resume(database, None if resume is True else resume, specs, options)
            settings, field = resuming.resume(database, event, specs, withdrawn, secrets)
            yield Tournament(database, event.id, settings, field, *running), workers
        return
    settings, field, lineups = _plan(specs, Settings.new(options), secrets)
    with open_database(db, create=True) as database:
        event_id = store_event(database, settings, field.specs, lineups)
        yield Tournament(database, event_id, settings, field, *running), workers


def _labels(given: object) -> set[str]:
    labels = given if isinstance(given, list | tuple | set) else [given]
    return {values.text("withdraw", label) for label in labels}


def _plan(
    specs: list[BotSpec], settings: Settings, secrets: Collection[Path]
) -> tuple[Settings, Field, list[list[str]]]:
    """Settle every open setting, the field, and the labels at each table."""
    if settings.kind.has_challenger:
        if not specs:
            raise ArenaError("A gauntlet needs a challenger: name it first.")
        if len(specs) == 1:
            rivals = [spec for spec in _bundled(settings.game) if spec != specs[0]]
            specs = with_distinct_labels(specs + rivals)
        else:  # as in `mine.py folder`, where the folder has mine.py too
            first, *others = specs
            specs = [
                first,
                *(x for x in others if not x.is_submission or x.identity != first.identity),
            ]
        settings = replace(settings, challenger=settings.challenger or specs[0].label)
    field = admit(specs, settings, secrets)
    is_free = any(entrant.profile.publishes_freely for entrant in field.entrants)
    if is_free and not specs and not settings.aivat and settings.takes_strategies:
        settings = replace(settings, free_aivat=True)
    labels = field.labels
    if not settings.challenger:
        seated = tables.round_robin(len(labels), settings.seats)
    elif settings.challenger in labels:
        seated = tables.gauntlet(len(labels), settings.seats, labels.index(settings.challenger))
    else:
        hint = did_you_mean(settings.challenger, labels)
        raise ArenaError(f"The challenger {settings.challenger!r} is not in the field. {hint}")

    lineups = [[labels[bot] for bot in sorted(table)] for table in seated]
    settings = with_runs_for_batches(settings, field, lineups)
    cost_of = field.costs_for_default(settings)
    costs = [[cost_of[label] for label in lineup] for lineup in lineups]
    if settings.kind.stacks_carry_over:
        settings = replace(settings, games=settings.games or affordable_games(costs))
    else:
        hands = settings.hands or _default_hands(costs, field, settings)
        if specs and not settings.hands:  # whoever names no bots is only having a first look
            _warn_if_few(hands, costs, field, settings)
        settings = for_bots_that_adapt(replace(settings, hands=hands), field)
    return cut_for_waiting(settings, field, lineups), field, lineups


def _bundled(game: str) -> list[BotSpec]:
    specs = (spec for spec in installed_bots().values() if spec.kind == "bundled")
    profiles = ((spec, profile_of(load(spec))) for spec in specs)
    return [spec for spec, profile in profiles if profile.plays(game) and not profile.metered]


def _default_hands(costs: Costs, field: Field, settings: Settings) -> int:
    def runs_for(deals: int) -> list[range]:
        capped = replace(settings, hands=deals * settings.seats)
        return for_bots_that_adapt(capped, field).runs_for(deals)

    if settings.until_sure:
        return affordable_cap(costs, runs_for)
    hands = affordable_hands(costs)
    is_first_look = settings.free_aivat and hands < FEW_DEALS * settings.seats
    return min(hands, FIRST_LOOK_DEALS * settings.seats) if is_first_look else hands


def _warn_if_few(hands: int, costs: Costs, field: Field, settings: Settings) -> None:
    if hands < FEW_DEALS * len(costs[0]):
        slowest = max(field.entrants, key=lambda entrant: entrant.cost(settings))
        seats = [cost for table in costs for cost in table]
        cause = f"{slowest.spec.label} counts as {slowest.cost(settings):g} s a decision"
        if sum(cost.of_match(hands // settings.seats) - 2 * cost.start for cost in seats) < 0:
            cause = f"most of the time goes on starting bots, at {counted(len(costs), 'table')}"
        log.warning(
            "The default is only %d hands a table here (%s), which separates few bots. "
            "Set --hands for more.",
            hands,
            cause,
        )
