"""Training a bot stage by stage: learn, test a frozen copy, and save a checkpoint."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory
from typing import Any

from arena._support.database import Location, database_files, open_database
from arena._support.files import write_bytes
from arena._support.kinds import TRAINING
from arena._support.results import Tabular, flat
from arena._support.tables import Table, with_margin
from arena.engine.matches.job import Player, secret
from arena.engine.seats.randomness import seed_globals
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import pool_of
from arena.errors import ArenaError
from arena.lab.training.gym import StageGym
from arena.lab.training.learner import LoadedLearner, its_own_code, load_learner
from arena.lab.training.output import check_weights_file, named_output
from arena.lab.training.plan import new_plan, stored_plan
from arena.lab.training.run import Progress, TrainingRun, store_run
from arena.lab.training.testing import Test, latest_tests, record_tests
from arena.options.lab import TrainOptions
from arena.options.option import Given
from arena.plugins.finding import find_bot, find_bots
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.field import spec_of
from arena.tournaments.objects import check_objects_given, how_to_resume, with_its_object
from arena.tournaments.opponents import check_opponents
from arena.tournaments.renewing import NEW_RELEASE, changed_by_release, enter_again
from arena.tournaments.resuming import latest_unfinished
from arena.tournaments.tournament import check_workers
from arena.weights import Weights, pack_arrays, pack_weights
from storage.database import Database
from storage.events import finish_event, read_field
from storage.training import read_checkpoint

log = logging.getLogger("arena")


@dataclass(frozen=True)
class Trained(Tabular):
    """The result of a training run. `--json` prints these fields."""

    tournament: int
    bot: str
    hands: int
    weights: str  # the file
    command: str
    tests: dict[str, Test]  # the latest, by opponent
    faults: dict[str, int]  # of the opponents that had any

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def _data(self) -> Table:
        run = {
            "tournament": self.tournament,
            "bot": self.bot,
            "hands": self.hands,
            "weights": self.weights,
        }
        rows = [
            flat({**run, "against": label, **asdict(test), "faults": self.faults.get(label, 0)})
            for label, test in self.tests.items()
        ]
        return Table(rows or [run])

    def _table(self) -> Table:
        rows = [
            {"against": label, "frozen copy ±95%": with_margin(test.bb_per_100, test.ci95)}
            | {"opponent's faults": self.faults.get(label, 0)}
            for label, test in self.tests.items()
        ]
        title = f"Run {self.tournament}: {self.bot} after training"
        return Table(rows, title, [f"Its weights are in {self.weights}"]) if rows else self._data()


class Training:
    def __init__(self, run: TrainingRun, learner: LoadedLearner) -> None:
        self.run, self._learner = run, learner
        if checkpoint := read_checkpoint(run.database, run.id):
            run.progress = Progress(**checkpoint.progress)
            learner.restore(checkpoint.arrays)

    def train(self, on_stage: Callable[[Trained], object] = id) -> Trained:
        run, plan = self.run, self.run.plan
        try:
            while (left := plan.training_hands - run.progress.stage * plan.every) > 0:
                self._stage(min(left, plan.every))
                on_stage(self._so_far())
            write_bytes(plan.out, self._weights())
            finish_event(run.database, run.id)
        except BaseException as error:
            if run.progress.stage:
                again = f"--resume --tournament {run.id} --db {quote(run.database.name)}"
                how = how_to_resume("train", again, run.id, (x.spec for x in run.players.values()))
                error.add_note(f"The last checkpoint is stored. To go on: {how}")
            raise
        return self._so_far()

    def _stage(self, hands: int) -> None:
        run, (spec, _, trainer) = self.run, self._learner
        seed_globals(secret(run.settings.seed, b"globals", run.progress.stage))
        with its_own_code(spec):
            trainer.train(StageGym(run), hands)
            arrays = pack_arrays(trainer.checkpoint())
        if run.plan.test_hands:
            self._test()
        run.end_stage(arrays)

    def _test(self) -> None:
        entry, spec, *_ = self.run.players[self.run.plan.frozen]
        with TemporaryDirectory(prefix="arena-") as folder:
            (file := Path(folder, "frozen.npz")).write_bytes(self._weights())
            record_tests(self.run, Player(entry, spec._replace(options=(("weights", str(file)),))))

    def _weights(self) -> bytes:
        spec, bot, trainer = self._learner
        origin = (bot.__name__, self.run.settings.game, dict(spec.options), self.run.plan.command)
        with its_own_code(spec):
            return pack_weights(Weights(dict(trainer.weights()), *origin))

    def _so_far(self) -> Trained:
        run, plan = self.run, self.run.plan
        tests, hands, faults = latest_tests(run), run.progress.hands, dict(run.progress.faults)
        return Trained(run.id, plan.bot, hands, plan.out, plan.command, tests, faults)


@contextmanager
def prepared(
    bot: BotLike | None, resume: bool | int, given: Mapping[str, Any]
) -> Iterator[Training]:
    """Yield a run that is checked and stored, with no hand dealt yet."""
    options = Given(TrainOptions, given, "Training has no option")
    db: Location = options.pop("db", None)
    workers = check_workers(options.pop("workers", None), options.pop("scheduler", None))
    out = named_output(options.pop("out")) if "out" in options else None
    if resume is False and bot is None:
        raise ArenaError("Name the bot to train, or go on with --resume.")
    if resume is not False:
        named = [*options.pop("against", ()), *options.pop("test_against", ())]
        again = find_bots([*([bot] if bot is not None else []), *named])
        if options or (again and not any(spec.kind == "object" for spec in again)):
            raise ArenaError("--resume takes the bot and its settings from the stored run.")
        bot = None
    secrets = database_files(db)
    if bot is not None:
        learner = load_learner(with_version(find_bot(bot), secrets), options.get("game"))
        game = learner.game(options.get("game"))
        plan, settings, opponents = new_plan(bot, learner.spec, learner.trainer, game, options)
        check_weights_file(plan := plan.writing_to(out), opponents, secrets)
        specs = [learner.spec, *(with_version(spec, secrets) for spec in opponents)]
        check_opponents(specs[1:], settings, settings.isolation_policy())
    with (
        open_database(db, create=bot is not None) as database,
        pool_of(workers or all_cores()) as pool,
    ):
        if bot is not None:
            event_id = store_run(database, plan, settings, specs)
        else:
            event = latest_unfinished(database, TRAINING, resume)
            event_id, stored, finished = event.id, event.settings, event.finished
            plan, settings = stored_plan(stored)
            if not plan.command:
                raise ArenaError(f"Run {event_id} was trained elsewhere, and only tested here.")
            if finished and not out:
                raise ArenaError(f"Run {event_id} has finished. To write its weights, give --out.")
            labels = [plan.bot, *plan.rivals]
            specs, renewed = _stored_bots(database, event_id, labels, again, secrets)
            check_weights_file(plan := plan.writing_to(out), specs[1:], secrets)
            learner = load_learner(specs[0], settings.game)
            if specs[0] in renewed:
                _check_checkpoint(database, event_id, learner)
            if renewed and not finished:
                _renew(database, event_id, renewed, specs)
        yield Training(TrainingRun(database, event_id, plan, settings, specs, pool), learner)


def _stored_bots(
    database: Database, event_id: int, labels: list[str], again: list[BotSpec], secrets: set[Path]
) -> tuple[list[BotSpec], list[BotSpec]]:
    """The bots with these labels, and all of the run's that a new release has changed."""
    entries = {entry.label: entry for entry in read_field(database, event_id)[0].values()}
    specs = [with_version(with_its_object(spec_of(entries[x]), again), secrets) for x in labels]
    check_objects_given(specs, f"run {event_id}", f"train(bot, against=[...], resume={event_id})")
    renewed = changed_by_release(entries.values())
    for spec in specs:
        if spec.version != entries[spec.label].version and spec not in renewed:
            raise ArenaError(
                f"{spec.label} has changed since run {event_id} began. Train it afresh."
            )
    return specs, renewed


def _check_checkpoint(database: Database, event_id: int, learner: LoadedLearner) -> None:
    try:
        if checkpoint := read_checkpoint(database, event_id):
            learner.restore(checkpoint.arrays)
    except ArenaError as error:
        raise ArenaError(
            f"{learner.spec.label} {NEW_RELEASE}, and cannot read the checkpoint of run "
            f"{event_id}. Train it afresh, or finish the run with the release that began it."
        ) from error


def _renew(database: Database, event_id: int, renewed: list[BotSpec], named: list[BotSpec]) -> None:
    """Store the new versions, so that each hand stays with the version that played it."""
    enter_again(database, event_id, renewed)
    for label in (spec.label for spec in named if spec in renewed):
        log.warning("%s %s. Run %d goes on with the new version.", label, NEW_RELEASE, event_id)
