"""Playing two bots until it is clear which is better."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from arena._support.database import database_files, open_database
from arena._support.kinds import COMPARISON
from arena._support.printing import Figure
from arena._support.results import Tabular, flat
from arena._support.tables import Table
from arena.analysis.leaderboards.lead import Trial
from arena.analysis.leaderboards.runs import TableRun
from arena.analysis.leaderboards.standings import Finding
from arena.analysis.leaderboards.verdicts import finding_in_words, lead_in_words, lead_with_interval
from arena.engine.workers.pool import Workers
from arena.errors import ArenaError
from arena.games import GAMES
from arena.options import values
from arena.options.events import CompareOptions
from arena.options.option import Given
from arena.options.shared import AivatOption, MatchOptions
from arena.plugins.finding import find_bot, find_bots, with_distinct_labels
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec
from arena.tournaments.batching import with_runs_for_batches
from arena.tournaments.budget import affordable_cap
from arena.tournaments.field import Field, admit, store_event
from arena.tournaments.seating import MAX_RUN, SHORTEST_RUN
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament, check_workers
from storage.records import MatchRecord, SeatTotals


@dataclass(frozen=True)
class Comparison(Finding, Tabular):
    """A finding, with what it takes to play it again. `--json` prints these fields."""

    tournament: int
    game: str
    seed: str

    def as_json(self) -> dict[str, Any]:
        return {"tournament": self.tournament, "game": self.game} | asdict(self)

    def _data(self) -> Table:
        faults = {"faults": sum(self.faults.values())}
        return Table([flat(self.as_json() | faults)])

    def _table(self) -> Table:
        row = {
            "a": self.a,
            "b": self.b,
            "verdict on a": self.verdict,
            "lead of a": Figure("" if self.forfeited else lead_with_interval(self, self.game)),
            "hands": Figure(f"{self.hands:,}"),
            "faults": sum(self.faults.values()),
        }
        return Table([row], finding_in_words(self, self.game), [*lead_in_words(self, self.game)])


def compare(
    a: BotLike, b: BotLike, given: Mapping[str, Any], on_run: Callable[[Comparison], object] = id
) -> Comparison:
    with prepared(a, b, given) as (event, workers):
        return play(event, workers, on_run)


@contextmanager
def prepared(
    a: BotLike, b: BotLike, given: Mapping[str, Any]
) -> Iterator[tuple[Tournament, Workers | None]]:
    """Yield a comparison that is checked and stored, with no hand dealt, and who is to play it."""
    options = Given(CompareOptions, given, "A comparison has no option")
    workers, db = check_workers(options["workers"], options["scheduler"]), options["db"]
    opponents = find_bots(options["against"])
    specs = with_distinct_labels([find_bot(a), find_bot(b), *opponents])
    settings, field, lineups = _plan(specs, options, database_files(db))
    margin = values.rate("margin", options["margin"], GAMES[settings.game].rate_unit)
    settings = replace(settings, margin=margin)
    with open_database(db, create=True) as database:
        event_id = store_event(database, settings, field.specs, lineups)
        yield Tournament(database, event_id, settings, field, options["in_flight"]), workers


def play(
    event: Tournament, workers: Workers | None, on_run: Callable[[Comparison], object]
) -> Comparison:
    settings, tables = event.settings, event.tables.values()
    labels = {key: player.spec.label for key, player in event.players.items()}
    trial = Trial(settings.rules, labels, tables, settings.margin or 0.0, settings.match_deals)
    with event.matches_as_played(workers) as matches:
        for run in _in_order(matches, event):
            trial.add(run)
            result = Comparison(
                **vars(trial.finding()), tournament=event.id, game=settings.game, seed=settings.seed
            )
            on_run(result)
            if trial.is_over:
                break
    return result


def _plan(
    specs: list[BotSpec], options: Given, secrets: Collection[Path]
) -> tuple[Settings, Field, list[list[str]]]:
    settings = Settings.new(options.among(MatchOptions, AivatOption))
    lineups = _lineups([spec.label for spec in specs], settings.seats)
    field = admit(specs, settings, secrets)
    entrants = {entrant.spec.label: entrant for entrant in field.entrants}
    if broken := [label for label, entrant in entrants.items() if entrant.failure]:
        raise ArenaError(f"{broken[0]} does not load, so there is nothing to compare.")

    adapts = any(entrant.profile.adapts for entrant in field.entrants) or "match_deals" in options
    match_deals = None
    if options.get("adapts", adapts):
        lengths = range(1, MAX_RUN + 1)
        match_deals = values.whole_number("match_deals", options["match_deals"], lengths)
    elif "match_deals" in options:
        raise ArenaError("match_deals is only for bots that adapt.")

    waits = any(entrant.profile.waits for entrant in field.entrants)
    settings = replace(
        settings,
        format=COMPARISON.name,
        rank_by="adjusted",
        match_deals=match_deals,
        short_run=SHORTEST_RUN if waits and not match_deals else None,
    )
    settings = with_runs_for_batches(settings, field, lineups)
    cost_of = field.costs_for_default(settings)
    costs = [[cost_of[label] for label in table] for table in lineups]
    step = settings.seats * (match_deals or 1)  # hands in one sample, at one table
    if "hands" not in options:
        samples = max(1, affordable_cap(costs, settings.runs_for) // step)
    elif not (samples := options["hands"] // len(lineups) // step):
        raise ArenaError(f"hands must be at least {step * len(lineups):,} for this comparison.")
    return replace(settings, hands=samples * step), field, lineups


def _lineups(labels: Sequence[str], seats: int) -> list[list[str]]:
    a, b, *opponents = labels
    if seats == 1:
        if opponents:
            raise ArenaError("At one seat each bot plays alone, so there can be no --against.")
        return [[a], [b]]
    if opponents:
        return [[bot, *[opponent] * (seats - 1)] for opponent in opponents for bot in (a, b)]
    if seats % 2:
        raise ArenaError(f"Two bots cannot share {seats} seats evenly. Add --against BOT.")
    return [[a, b] * (seats // 2)]


def _in_order(matches: Iterator[MatchRecord], event: Tournament) -> Iterator[list[TableRun]]:
    """Yield whole runs in the order of their deals, since quick matches are not typical ones."""
    waiting: dict[int, list[tuple[tuple[int, ...], Sequence[SeatTotals]]]] = defaultdict(list)
    for deals in event.settings.runs():
        while len(waiting[deals.start]) < len(event.tables) * event.settings.seats:
            match = next(matches)
            waiting[match.key.first_deal].append((match.key, match.seats))
        played = sorted(waiting.pop(deals.start))
        yield [
            TableRun(members, [seat for key, seats in played if key[0] == table for seat in seats])
            for table, members in event.tables.items()
        ]
