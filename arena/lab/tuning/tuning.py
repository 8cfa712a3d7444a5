"""Tuning a bot: rounds of candidates on shared deals, and then the winner against the untuned."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from arena._support.database import database_files, find_event, open_database
from arena._support.kinds import TUNING
from arena._support.results import Tabular, flat
from arena._support.tables import Table
from arena.analysis.leaderboards.standings import Interval
from arena.analysis.tuning.plan import Plan, Setting, Stage
from arena.analysis.tuning.search import Search
from arena.engine.matches.description import description_of
from arena.engine.matches.job import secret
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import Pool, Workers, pool_of
from arena.errors import ArenaError
from arena.games import GAMES
from arena.lab.tuning.candidates import first_candidates, next_candidates
from arena.lab.tuning.planning import field_of, lineups_of, measured_lineups, new_plan
from arena.options.option import Given
from arena.options.tuning import TuneOptions
from arena.plugins.finding import with_options
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec, OptionValue
from arena.plugins.syntax import MAX_LABEL_LENGTH, written_with
from arena.plugins.versions import with_version
from arena.tournaments.comparison import objects_to_resume
from arena.tournaments.field import Field, entry_of
from arena.tournaments.objects import resumable
from arena.tournaments.resuming import latest_unfinished, unchanged_bots
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament, check_workers
from storage.database import Database
from storage.events import create_event, finish_event, join_event, read_field
from storage.matches import played_matches
from storage.records import EventRecord


@dataclass(frozen=True)
class Tuned(Tabular):
    """The result of tuning. `--json` prints these fields."""

    tournament: int
    game: str
    bot: str
    against: list[str]
    best: dict[str, OptionValue]
    play_as: str | None  # the bot with those options, unless it was given as an object
    lead_bb_per_100: float | None  # over the untuned bot. None after a forfeit
    ci95: Interval
    hands: int
    candidates: int
    faults: dict[str, int]
    forfeited: list[str]
    seed: str
    summary: list[str]  # the verdict and its figures, in words

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def _data(self) -> Table:
        fields = self.as_json() | {"faults": sum(self.faults.values())}
        del fields["summary"]
        return Table([flat(fields)])

    def _table(self) -> Table:
        rows = [{"option": name, "best": str(value)} for name, value in self.best.items()]
        return Table(rows, self.summary[0], self.summary[1:])


class Tuning:
    """A stored run. Each stage is played as a small comparison, with deals of its own."""

    def __init__(
        self,
        database: Database,
        event: EventRecord,
        field: Field,
        options: Given,
        workers: Workers | None,
    ) -> None:
        """`field` has the untuned bot and the opponents."""
        self.id, self.plan, self.settings = event.id, Plan.of(event), _settings_of(event)
        self._database, self._event, self._field = database, event, field
        self._running = options["in_flight"], options["token_cap"]
        self._secrets = database_files(options["db"])
        self._workers = workers or (1 if self.settings.isolation == "none" else all_cores())
        self._untuned = field.entrants[field.labels.index(self.plan.bot)]
        self.hands = sum(x.tables * len(x.deals) for x in self.plan.stages) * self.settings.seats
        self.hands_played = sum(played_matches(database, self.id).values())

    def tune(self, on_hands: Callable[[int, str], object] = lambda *_: None) -> Tuned:
        """Play what is missing. `on_hands` hears the hands so far, and what they are for."""
        with resumable("tune", self._database.name, self.id, self._field.specs):
            search = Search(self._database, self._event)
            with pool_of(self._workers, threaded=bool(self._field.waiting)) as pool:
                while not search.is_over and (search.sound or not search.stages_played):
                    self._play_stage(search, pool, on_hands)
        if not (best := search.best):
            raise ArenaError(
                f"No setting played without a forfeit, by {', '.join(sorted(search.forfeited))}. "
                f"`arena hands --tournament {self.id} --fault any` lists the faults."
            )
        finish_event(self._database, self.id)
        plan, options = self.plan, self.plan.options_of(best)
        return Tuned(
            tournament=self.id,
            game=self.settings.game,
            bot=plan.bot,
            against=plan.against,
            best=options,
            play_as=written_with(plan.typed, options) if plan.typed else None,
            lead_bb_per_100=search.lead.mean if search.lead else None,
            ci95=search.lead.ci95 if search.lead else None,
            hands=self.hands,
            candidates=len(search.labels),
            faults=dict(sorted(search.faults.items())),
            forfeited=sorted(search.forfeited),
            seed=self.settings.seed,
            summary=search.in_words(),
        )

    def _play_stage(
        self, search: Search, pool: Pool, on_hands: Callable[[int, str], object]
    ) -> None:
        plan, stage = self.plan, self.plan.stages[search.stages_played]
        if not self._tables_in(stage):
            self._field_at(stage)  # first, or an edited bot's candidates would be stored
            self._seat(stage, search)
        hands = len(stage.deals) * self.settings.seats
        settings = replace(self.settings, hands=hands, first_deal=stage.deals.start)
        tables, field = self._tables_in(stage), self._field_at(stage)
        part = Tournament(self._database, self.id, settings, field, *self._running, only=tables)
        doing = f"round {search.stages_played + 1} of {len(plan.rounds)}"
        for match in part.play_missing(pool):
            self.hands_played += len(match.hands)
            on_hands(self.hands_played, doing if stage in plan.rounds else "measuring the winner")
        with threadpool_limits(1):  # on small matrices, more threads only wait for each other
            search.catch_up()

    def _seat(self, stage: Stage, search: Search) -> None:
        """Choose a stage's candidates, and store them with their tables in one step."""
        plan, labels = self.plan, dict(search.labels)
        chosen, newcomers = self._choose(stage, search), []
        stem, taken = plan.bot[: MAX_LABEL_LENGTH - 5], {*labels.values(), *self._field.labels}
        unused = (label for n in count(1) if (label := f"{stem}#{n}") not in taken)
        for setting in (each for each in chosen if each not in labels):
            labels[setting] = next(unused)
            spec = with_options(self._untuned.spec, plan.options_of(setting))
            spec = with_version(spec._replace(label=labels[setting]), self._secrets)
            newcomers.append(entry_of(spec))
        names, rest = [labels[x] for x in chosen], (plan.bot, plan.against, self.settings.seats)
        is_round = stage in plan.rounds
        lineups = lineups_of(names, *rest) if is_round else measured_lineups(names[0], *rest)
        if not self._tables_in(stage):  # as another process may have resumed it too
            join_event(self._database, self.id, newcomers, lineups)

    def _choose(self, stage: Stage, search: Search) -> list[Setting]:
        if stage == self.plan.measurement and search.best:
            return [search.best]
        seed = secret(self.settings.seed, b"candidates", stage.deals.start, size=4)
        wanted = (self.plan.parameters, self.plan.candidates_in(stage), seed)
        if not search.surface:
            return first_candidates(*wanted)
        unsound = [setting for setting in search.labels if setting not in search.sound]
        with threadpool_limits(1):
            return next_candidates(*wanted, search.surface, search.sound, unsound)

    def _tables_in(self, stage: Stage) -> Sequence[int]:
        return self.plan.tables_in(stage, list(read_field(self._database, self.id)[1]))

    def _field_at(self, stage: Stage) -> Field:
        """Add a stage's candidates to the field, unless a bot was edited since the run began."""
        entries, tables = read_field(self._database, self.id)
        named = dict(zip(self._field.labels, self._field.entrants, strict=True))
        candidates = {tables[key][0] for key in self._tables_in(stage)}
        seated = [x for key, x in entries.items() if key in candidates or x.label in named]
        variants = (with_options(self._untuned.spec, entries[key].options) for key in candidates)
        objects = [*self._field.specs, *variants]
        specs = unchanged_bots(seated, self._event, objects, self._secrets, "tune")
        entrants = [named.get(spec.label, self._untuned)._replace(spec=spec) for spec in specs]
        return self._field._replace(entrants=entrants)


@contextmanager
def prepared(bot: BotLike | None, resume: bool | int, given: Mapping[str, Any]) -> Iterator[Tuning]:
    """Yield a run that is checked and stored, with no hand dealt yet."""
    options = Given(TuneOptions, given, "Tuning has no option")
    workers, db = check_workers(options["workers"], options["scheduler"]), options["db"]
    secrets = database_files(db)
    if resume is not False:
        objects = objects_to_resume([] if bot is None else [bot], options)
        with open_database(db) as database:
            event = latest_unfinished(database, TUNING, resume)
            field = _stored_field(database, event, objects, secrets)
            yield Tuning(database, event, field, options, workers)
        return
    if bot is None:
        raise ArenaError("Name the bot to tune, or go on with --resume.")
    plan, settings, field = new_plan(bot, options, secrets)
    with open_database(db, create=True) as database:
        game, entries = description_of(GAMES[settings.game]), list(map(entry_of, field.specs))
        stored = settings.as_json() | {"plan": plan.as_json()}
        event_id = create_event(database, TUNING.family, game, stored, entries, [])
        yield Tuning(database, find_event(database, event_id), field, options, workers)


def _settings_of(event: EventRecord) -> Settings:
    return Settings.stored({name: x for name, x in event.settings.items() if name != "plan"})


def _stored_field(
    database: Database, event: EventRecord, objects: Sequence[BotSpec], secrets: Collection[Path]
) -> Field:
    plan, entries = Plan.of(event), read_field(database, event.id)[0].values()
    named = [entry for entry in entries if entry.label in (plan.bot, *plan.against)]
    specs = unchanged_bots(named, event, objects, secrets, "tune")
    return field_of(specs, _settings_of(event), secrets)
