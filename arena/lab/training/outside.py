"""A training run whose loop is somebody else's. The arena only plays and stores its tests."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from random import Random

from arena._support.database import database_files, open_database
from arena._support.words import counted
from arena.engine.matches.job import Player
from arena.engine.seats.randomness import restore_generators, save_generators
from arena.engine.workers.pool import pool_of
from arena.errors import ArenaError
from arena.lab.training.plan import TrainingPlan, opponents_by_name, simplest_opponent
from arena.lab.training.run import Progress, TrainingRun, store_run
from arena.lab.training.testing import Test, latest_tests, record_tests
from arena.options import values
from arena.options.option import Given
from arena.options.shared import MatchOptions
from arena.plugins.finding import find_bot
from arena.plugins.given import BotLike
from arena.plugins.interleaving import may_interleave
from arena.plugins.spec import BotSpec
from arena.plugins.syntax import check_label
from arena.plugins.versions import with_version
from arena.tournaments.opponents import check_opponents
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import check_workers
from storage.events import finish_event

log = logging.getLogger("arena")


class OutsideRun:
    """It is checked and stored when it is made, so that a mistake costs no training."""

    def __init__(self, label: str, options: Given, trained_against: Sequence[BotLike]) -> None:
        label = check_label(values.text("label", label))
        self._db, self._workers = options["db"], check_workers(options["workers"]) or 1
        self._settings = settings = Settings.new(options.among(MatchOptions))
        # The weights change from test to test, so runs with one label count as one version.
        learner = BotSpec(label, "object", label, version=sha256(label.encode()).hexdigest())
        against = options["against"] or [simplest_opponent(settings.game)]
        found, labels = opponents_by_name(learner, [*against, *trained_against])
        self._plan = TrainingPlan(
            label,
            opponents=labels(trained_against),
            examiners=list(dict.fromkeys(labels(against))),
            training_hands=0,
            every=0,
            test_hands=options["test_hands"],
            keep_hands=False,
            out="",
            command="",
            unit=options["unit"],
        )
        specs = [with_version(spec, database_files(self._db)) for spec in found]
        self._specs, self._progress, self._trained = [learner, *specs], Progress(), 0
        self._asking = self._ways_to_ask(specs)
        with open_database(self._db, create=True) as database:
            self.id = store_run(database, self._plan, settings, self._specs)
            finish_event(database, self.id)  # there is nothing for --resume to go on with

    def test(self, bot: BotLike, trained: int) -> dict[str, Test]:
        progress, label = self._progress, self._plan.frozen
        trained = values.whole_number("trained", trained, range(2**31))
        if trained < self._trained:
            raise ArenaError(
                f"trained counts from the start of training, so it cannot fall from "
                f"{self._trained:,} to {trained:,}."
            )
        spec, faults = find_bot(bot)._replace(label=label), dict(progress.faults)
        with (
            _keeping_generators(),
            open_database(self._db) as database,
            pool_of(self._workers) as pool,
        ):
            run = TrainingRun(database, self.id, self._plan, self._settings, self._specs, pool)
            for name, asked in (self._asking | self._ways_to_ask([spec])).items():
                run.players[name] = asked._replace(entry=run.players[name].entry)
            run.progress, progress.hands = progress, trained
            record_tests(run, run.players[label])
            run.end_stage(b"")
            self._trained = trained
            for name, count in progress.faults.items():
                if new := count - faults.get(name, 0):
                    log.warning("%s had %s in the test.", name, counted(new, "fault"))
            return latest_tests(run)

    def _ways_to_ask(self, specs: Sequence[BotSpec]) -> dict[str, Player]:
        """Check that these bots can play, and say by label which of them can be batched."""
        profiles = check_opponents(specs, self._settings, self._settings.isolation_policy())
        return {
            spec.label: Player(0, spec, batches=own.batches, interleaves=may_interleave(spec, own))
            for spec, own in zip(specs, profiles, strict=True)
        }


@contextmanager
def _keeping_generators() -> Iterator[None]:
    """Put back the global generators, which a seat in this process seeds."""
    saved = save_generators(unused := Random())
    try:
        yield
    finally:
        restore_generators(unused, saved)
