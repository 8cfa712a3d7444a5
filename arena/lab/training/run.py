"""A stored training run, and how far it has come."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

from arena._support.database import database_files
from arena._support.kinds import TRAINING
from arena.engine.matches.description import description_of
from arena.engine.matches.job import Job, Player
from arena.engine.workers.pool import Pool
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.rules import Rules
from arena.lab.training.plan import SELF, TrainingPlan
from arena.plugins.spec import BotSpec
from arena.tournaments.field import entry_of
from arena.tournaments.settings import Settings
from storage.database import Database
from storage.events import create_event, read_field
from storage.matches import save_matches
from storage.records import MatchKey, MatchRecord
from storage.training import Checkpoint, Drawing, Point, save_stage

FIRST_TEST_DEAL = 10**12  # far past any in training, which tests therefore leave as it is


@dataclass
class Progress:
    """How far a run has come. It is saved with each checkpoint."""

    stage: int = 0
    hands: int = 0  # of training
    won: float = 0  # big blinds, in those
    deals: int = 0  # the next for training
    test_deals: int = FIRST_TEST_DEAL
    turn: int = 0  # of the opponents
    faults: dict[str, int] = field(default_factory=dict)  # theirs, by label


def store_run(
    database: Database, plan: TrainingPlan, settings: Settings, specs: Sequence[BotSpec]
) -> int:
    """Store a new run, and return its number. The learner is the first of `specs`."""
    copies = [specs[0]._replace(label=label) for label in (plan.twin, plan.frozen)]
    game, entries = description_of(GAMES[settings.game]), list(map(entry_of, [*specs, *copies]))
    stored = plan.as_json(settings)
    return create_event(database, TRAINING.family, game, stored, entries, [[plan.bot]])


class TrainingRun:
    def __init__(
        self,
        database: Database,
        event_id: int,
        plan: TrainingPlan,
        settings: Settings,
        specs: Sequence[BotSpec],
        pool: Pool,
    ) -> None:
        self.database, self.id, self.plan, self.settings = database, event_id, plan, settings
        self.pool = pool
        self.progress = Progress()
        self.points: list[Point] = []  # since the last checkpoint
        self.drawings: dict[str, Drawing] = {}
        self.on_hands: Callable[[int], object] = id
        entries, lineups = read_field(database, event_id)
        (self._lineup,) = lineups
        entry_ids = {entry.label: key for key, entry in entries.items()}
        # Versions would go into the seeds, and a bot's shipped weights are part of its version.
        self.players = {
            spec.label: Player(entry_ids[spec.label], spec._replace(version="")) for spec in specs
        }
        learner = self.players[plan.bot].spec
        for name, label in ((SELF, plan.twin), (plan.frozen, plan.frozen)):
            self.players[name] = Player(entry_ids[label], learner._replace(label=label))
        self._opponents = {entry_ids[label]: label for label in plan.rivals}
        self._isolation = settings.isolation_policy(database_files(database.location))

    def new_deals(self, count: int) -> range:
        self.progress.deals += count
        return range(self.progress.deals - count, self.progress.deals)

    def new_test_deals(self, count: int) -> range:
        self.progress.test_deals += count
        return range(self.progress.test_deals - count, self.progress.test_deals)

    def job(self, rules: Rules, players: Sequence[Player], deals: range, rotation: int = 0) -> Job:
        key = MatchKey(self._lineup, deals.start, rotation)
        seed = self.settings.seed
        return Job(key, rules, tuple(players), deals, seed, self._isolation)

    def store(self, match: MatchRecord) -> None:
        """Store a match. A stage that is played again after a break finds its first ones stored."""
        save_matches(self.database, self.id, match)

    def count_faults(self, match: MatchRecord) -> None:
        """Count opponents' faults. The learner's own stop the run, or it would learn nonsense."""
        for fault in match.faults:
            entry = match.seats[match.hands[fault.hand].seats[fault.position]].entry
            if (label := self._opponents.get(entry)) is None:
                raise ArenaError(f"{self.plan.bot} had a fault ({fault.kind}):\n{fault.text}\n")
            self.progress.faults[label] = self.progress.faults.get(label, 0) + 1

    def end_stage(self, arrays: bytes) -> None:
        self.progress.stage += 1
        checkpoint = Checkpoint(asdict(self.progress), arrays)
        save_stage(self.database, self.id, checkpoint, self.points, self.drawings)
        self.points, self.drawings = [], {}
