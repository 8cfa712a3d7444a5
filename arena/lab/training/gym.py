"""The matches and the log that a trainer is lent."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from math import ceil, isfinite
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from arena.bot import Bot
from arena.engine.matches.job import Job, secret
from arena.engine.matches.play import play_match
from arena.engine.seats.live import LiveSeat
from arena.engine.seats.randomness import seed_globals
from arena.errors import ArenaError
from arena.lab.training.plan import SELF
from arena.lab.training.run import TrainingRun
from storage.records import MatchRecord
from storage.training import FROZEN, WINNINGS, HeatMap, Point, Predictions

MATCH_HANDS = 250  # then the opponents are drawn again
WINNINGS_POINTS = 200
MAX_CELLS = 10_000

Player = TypeVar("Player", bound=Bot)
Task = TypeVar("Task")
Result = TypeVar("Result")


class Bout(NamedTuple):
    job: Job
    live: dict[int, Bot]  # by seat. The learner has seat 0, and its twins any others

    def play(self) -> MatchRecord:
        players = self.job.players
        seats = {seat: LiveSeat(players[seat].spec, bot) for seat, bot in self.live.items()}
        return play_match(self.job, seats)


class StageGym:
    """The `arena.trainer.Gym` for one stage of a run."""

    def __init__(self, run: TrainingRun) -> None:
        self.rules, self.hands = run.settings.rules, run.plan.training_hands
        self.rng = np.random.default_rng(secret(run.settings.seed, b"trainer", run.progress.stage))
        self._draws = np.random.default_rng(secret(run.settings.seed, b"gym", run.progress.stage))
        self._run = run
        self.played = run.progress.hands

    def play(self, bot: Bot, hands: int, *, twins: Sequence[Bot] = (), seats: int = 0) -> None:
        for bout in self._bouts(bot, hands, twins, seats):
            self._record(bout.play())

    def play_copies(
        self, bot: Player, hands: int, *, twins: Sequence[Bot] = (), seats: int = 0
    ) -> list[Player]:
        bouts = list(self._bouts(bot, hands, twins, seats))
        played = list(self.map(_play_a_copy, bouts))
        for match, _ in played:
            self._record(match)
        return [cast(Player, copy) for _, copy in played]

    def map(self, work: Callable[[Task], Result], jobs: Iterable[Task]) -> Iterator[Result]:
        early, due = {}, 0
        for number, result in self._run.pool(partial(_numbered, work), enumerate(jobs)):
            early[number] = result
            while due in early:
                yield early.pop(due)
                due += 1
        seed_globals(int(self._draws.integers(2**32)))  # or they would depend on where it ran

    def log(self, chart: str, values: float | Mapping[str, float]) -> None:
        if chart in (WINNINGS, FROZEN):
            raise ArenaError(f"The chart {chart!r} is the arena's own. Log under another name.")
        for line, value in (values if isinstance(values, Mapping) else {"": values}).items():
            self._run.points.append(Point(self.played, str(chart), str(line), _finite(value)))

    def heat_map(self, title: str, cells: Any, rows: Sequence[str], columns: Sequence[str]) -> None:
        if np.shape(cells) != (len(rows), len(columns)) or np.size(cells) > MAX_CELLS:
            raise ArenaError(
                f"The heat map {title!r} needs a cell for each row and column, and at most "
                f"{MAX_CELLS:,}. It has {np.shape(cells)} for {len(rows)} and {len(columns)}."
            )
        grid = [list(map(_finite, row)) for row in cells]
        self._run.drawings[str(title)] = HeatMap([*map(str, rows)], [*map(str, columns)], grid)

    def predictions(self, title: str, truth: Any, predicted: Any) -> None:
        if np.ndim(truth) != 1 or np.shape(truth) != np.shape(predicted) or len(truth) > MAX_CELLS:
            raise ArenaError(
                f"The predictions {title!r} need two lists of one length, at most {MAX_CELLS:,}. "
                f"They have {np.shape(truth)} and {np.shape(predicted)}."
            )
        drawing = Predictions([*map(_finite, truth)], [*map(_finite, predicted)])
        self._run.drawings[str(title)] = drawing

    def advance(self, count: int) -> None:
        self.played = self._run.progress.hands = self.played + int(count)
        self._run.on_hands(self.played)

    def _bouts(self, bot: Bot, hands: int, twins: Sequence[Bot], seats: int) -> Iterator[Bout]:
        run, rules = self._run, self.rules._replace(seats=seats or self.rules.seats)
        rules.check()
        for start in range(0, hands, MATCH_HANDS):
            labels = self._opponents(rules.seats - 1)
            own_seats = [seat for seat, label in enumerate(labels, 1) if label == SELF]
            live = {0: bot} | dict(zip(own_seats, self._twins(bot, twins), strict=False))
            deals = run.new_deals(min(MATCH_HANDS, hands - start))
            job = run.job(rules, [run.players[each] for each in (run.plan.bot, *labels)], deals)
            yield Bout(job._replace(measures_luck=False), live)

    def _opponents(self, count: int) -> list[str]:
        """Choose opponents in turn, so that each is met as often as it was named."""
        named, progress = self._run.plan.opponents, self._run.progress
        labels = [named[(progress.turn + each) % len(named)] for each in range(count)]
        progress.turn += count
        return [labels[each] for each in self._draws.permutation(count)]

    def _twins(self, bot: Bot, twins: Sequence[Bot]) -> Iterator[Bot]:
        """Yield opponents for self-play, copying them so that no object sits in two seats."""
        yield from (twins[each] for each in self._draws.permutation(len(twins)))
        while True:
            yield deepcopy(twins[int(self._draws.integers(len(twins)))] if twins else bot)

    def _record(self, match: MatchRecord) -> None:
        run, progress = self._run, self._run.progress
        run.count_faults(match)
        if run.plan.keep_hands:
            run.store(match)
        won = progress.won + np.cumsum(match.seats[0].won) / self.rules.big_blind
        stride = ceil(self.hands / WINNINGS_POINTS)
        for hands, total in enumerate(won.tolist(), progress.hands + 1):
            if hands % stride == 0 or hands == self.hands:
                run.points.append(Point(hands, WINNINGS, "", total))
        progress.won = float(won[-1])
        self.advance(len(won))


def _numbered(work: Callable[[Task], Result], job: tuple[int, Task]) -> tuple[int, Result]:
    return job[0], work(job[1])


def _play_a_copy(bout: Bout) -> tuple[MatchRecord, Bot]:
    # Copied here too, so that one worker, which is this process, acts as many do.
    bout = bout._replace(live=deepcopy(bout.live))
    return bout.play(), bout.live[0]


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and isfinite(value) else None
