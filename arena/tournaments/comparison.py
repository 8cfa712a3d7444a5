"""Playing two bots, or several versions of one, until their order is clear."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from arena._support.database import database_files, open_database
from arena._support.kinds import COMPARISON, Kind
from arena._support.printing import Figure
from arena._support.results import Tabular, flat
from arena._support.tables import Table
from arena.analysis.leaderboards.lead import Trial
from arena.analysis.leaderboards.runs import TableRun
from arena.analysis.leaderboards.standings import Finding
from arena.analysis.leaderboards.verdicts import (
    comparison_in_words,
    lead_with_interval,
    versions_in,
)
from arena.engine.workers.pool import Workers
from arena.errors import ArenaError
from arena.games import GAMES
from arena.options import values
from arena.options.events import CompareOptions, RunningOptions
from arena.options.option import Given
from arena.options.shared import AivatOption, MatchOptions
from arena.plugins.finding import find_bot, find_bots, with_distinct_labels
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec
from arena.tournaments.batching import with_runs_for_batches
from arena.tournaments.budget import affordable_cap
from arena.tournaments.field import Field, admit_all, store_event
from arena.tournaments.resuming import latest_unfinished, unchanged_bots
from arena.tournaments.seating import MAX_RUN, SHORTEST_RUN
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament, check_workers
from storage.events import read_field
from storage.records import MatchKey, SeatTotals

MAX_VERSIONS = 20


@dataclass(frozen=True)
class Comparison(Finding, Tabular):
    """A finding, with what it takes to play it again. `--json` prints these fields.

    Of several versions, `a` and `b` are the best two, and `pairs` has the finding on each pair.
    """

    tournament: int
    game: str
    seed: str
    pairs: Sequence[Finding] = ()

    @property
    def ranking(self) -> list[str]:
        """The versions, best first."""
        if self.pairs or self.adjusted_bb_per_100 >= 0:
            return versions_in(self.pairs or [self])
        return [self.b, self.a]

    def as_json(self) -> dict[str, Any]:
        fields = {"tournament": self.tournament, "game": self.game} | asdict(self)
        pairs = fields.pop("pairs")
        return fields | ({"ranking": self.ranking, "pairs": pairs} if pairs else {})

    def _data(self) -> Table:
        fields = self.as_json()
        fields.pop("ranking", None)
        faults = {"faults": sum(self.faults.values())}
        return Table([flat(fields | pair | faults) for pair in fields.pop("pairs", [{}])])

    def _table(self) -> Table:
        pairs = self.pairs or [self]
        rows = [
            {
                "a": pair.a,
                "b": pair.b,
                "verdict on a": pair.verdict,
                "lead of a": Figure("" if pair.forfeited else lead_with_interval(pair, self.game)),
                "hands": Figure(f"{pair.hands:,}"),
                "faults": sum(pair.faults.values()),
            }
            for pair in pairs
        ]
        verdict, *figures = comparison_in_words(pairs, self.game)
        return Table(rows, verdict, figures)


@contextmanager
def prepared(
    bots: Sequence[BotLike], resume: bool | int, given: Mapping[str, Any]
) -> Iterator[tuple[Tournament, Workers | None]]:
    """Yield a comparison that is checked and stored, with no hand dealt, and who is to play it."""
    options = Given(CompareOptions, given, "A comparison has no option")
    workers, db = check_workers(options["workers"], options["scheduler"]), options["db"]
    running = options["in_flight"], options["token_cap"]
    if resume is not False:
        objects, secrets = objects_to_resume(bots, options), database_files(db)
        with open_database(db) as database:
            event = latest_unfinished(database, COMPARISON, resume)
            if event.finished:
                raise ArenaError(
                    f"Comparison {event.id} has finished: "
                    f"see `arena leaderboard --tournament {event.id}`."
                )
            settings, entries = Settings.stored(event.settings), read_field(database, event.id)[0]
            specs = unchanged_bots(entries.values(), event, objects, secrets, "compare")
            field = admit_all(specs, settings, secrets)
            yield Tournament(database, event.id, settings, field, *running), workers
        return
    if any(isinstance(bot, list | tuple) for bot in bots):
        raise ArenaError("Give each bot as an argument of its own: compare(a, b), not a list.")
    if not 2 <= len(bots) <= MAX_VERSIONS:
        raise ArenaError(f"Name from 2 to {MAX_VERSIONS} bots to compare, or go on with --resume.")
    opponents = find_bots(options["against"])
    specs = with_distinct_labels([*map(find_bot, bots), *opponents])
    settings, field, lineups = _plan(specs, len(bots), options, database_files(db))
    margin = values.rate("margin", options["margin"], GAMES[settings.game].rate_unit)
    settings = replace(settings, margin=margin)
    with open_database(db, create=True) as database:
        event_id = store_event(database, settings, field.specs, lineups)
        yield Tournament(database, event_id, settings, field, *running), workers


def play(
    event: Tournament, workers: Workers | None, on_run: Callable[[Comparison], object] = id
) -> Comparison:
    settings, tables, stored = event.settings, event.tables.values(), event.stored_totals()
    labels = {key: player.spec.label for key, player in event.players.items()}
    trial = Trial(settings.rules, labels, tables, settings.margin or 0.0, settings.match_deals)
    with event.resumable_by("compare"), event.matches_as_played(workers) as matches:
        for run in _in_order(chain(stored, ((x.key, x.seats) for x in matches)), event):
            trial.add(run)
            first, *others = pairs = trial.findings()
            result = Comparison(
                **vars(first),
                tournament=event.id,
                game=settings.game,
                seed=settings.seed,
                pairs=pairs if others else (),
            )
            on_run(result)
            if trial.is_over:
                break
    return result


def objects_to_resume(bots: Iterable[BotLike], options: Given) -> list[BotSpec]:
    """Find the bots that were given again, which is only for those that no database holds."""
    again = find_bots([*bots, *options["against"]])
    has_settings = options.keys() - {"against", *options.among(RunningOptions)}
    if has_settings or (again and not any(spec.kind == "object" for spec in again)):
        raise ArenaError("--resume takes the bots and their settings from the database.")
    return again


def for_versions(settings: Settings, kind: Kind, field: Field, options: Given) -> Settings:
    """Settle how versions are judged: by deals, or by whole matches if a bot adapts."""
    adapts = any(entrant.profile.adapts for entrant in field.entrants) or "match_deals" in options
    match_deals = None
    if options.get("adapts", adapts):
        lengths = range(1, MAX_RUN + 1)
        match_deals = values.whole_number("match_deals", options["match_deals"], lengths)
    elif "match_deals" in options:
        raise ArenaError("match_deals is only for bots that adapt.")

    waits = any(entrant.profile.waits for entrant in field.entrants)
    return replace(
        settings,
        format=kind.name,
        rank_by="adjusted",
        match_deals=match_deals,
        short_run=SHORTEST_RUN if waits and not match_deals else None,
    )


def lineups_against(
    versions: Sequence[str], opponents: Sequence[str], seats: int
) -> list[list[str]]:
    """Seat each version among copies of each opponent in turn, or at one seat alone."""
    if seats > 1:
        return [[bot, *[rival] * (seats - 1)] for rival in opponents for bot in versions]
    if opponents:
        raise ArenaError("At one seat each bot plays alone, so there can be no --against.")
    return [[bot] for bot in versions]


def _plan(
    specs: list[BotSpec], versions: int, options: Given, secrets: Collection[Path]
) -> tuple[Settings, Field, list[list[str]]]:
    settings = Settings.new(options.among(MatchOptions, AivatOption))
    labels = [spec.label for spec in specs]
    lineups = _lineups(labels[:versions], labels[versions:], settings)
    field = admit_all(specs, settings, secrets)
    settings = for_versions(settings, COMPARISON, field, options)
    settings = with_runs_for_batches(settings, field, lineups)
    cost_of = field.costs_for_default(settings)
    costs = [[cost_of[label] for label in table] for table in lineups]
    step = settings.seats * (settings.match_deals or 1)  # hands in one sample, at one table
    if "hands" not in options:
        samples = max(1, affordable_cap(costs, settings.runs_for) // step)
    elif not (samples := options["hands"] // len(lineups) // step):
        raise ArenaError(f"hands must be at least {step * len(lineups):,} for this comparison.")
    return replace(settings, hands=samples * step), field, lineups


def _lineups(versions: list[str], opponents: list[str], settings: Settings) -> list[list[str]]:
    seats = settings.seats
    if opponents or seats == 1:
        return lineups_against(versions, opponents, seats)
    if len(versions) > 2:
        alone = ", or --seats 1" * (1 in GAMES[settings.game].table_sizes)
        raise ArenaError(
            f"More than two bots are ranked against the same opponents. Add --against BOT{alone}."
        )
    if seats % 2:
        raise ArenaError(f"Two bots cannot share {seats} seats evenly. Add --against BOT.")
    return [versions * (seats // 2)]


def _in_order(
    matches: Iterator[tuple[MatchKey, Sequence[SeatTotals]]], event: Tournament
) -> Iterator[list[TableRun]]:
    """Yield whole runs in the order of their deals, since quick matches are not typical ones."""
    waiting: dict[int, list[tuple[MatchKey, Sequence[SeatTotals]]]] = defaultdict(list)
    for deals in event.settings.runs():
        while len(waiting[deals.start]) < len(event.tables) * event.settings.seats:
            key, seats = next(matches)
            waiting[key.first_deal].append((key, seats))
        played = sorted(waiting.pop(deals.start))
        yield [
            TableRun(members, [seat for key, seats in played if key[0] == table for seat in seats])
            for table, members in event.tables.items()
        ]
