"""What a training run is to do: from what was asked, or from what was stored."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from arena._support.kinds import TRAINING
from arena.errors import ArenaError
from arena.games import GAMES
from arena.options import values
from arena.options.option import Given
from arena.options.shared import DealerOption, MatchOptions, StakeOptions
from arena.plugins.finding import find_bots, with_distinct_labels
from arena.plugins.given import BotLike, name_of
from arena.plugins.spec import BotSpec
from arena.tournaments.settings import Settings
from arena.trainer import Trainer

SELF = "self"
STAGES, MAX_STAGES = 10, 10_000


@dataclass(frozen=True)
class TrainingPlan:
    """Stored in the event's settings, beside those of the table."""

    bot: str  # the learner's label
    opponents: list[str]  # labels, and perhaps SELF. A repeated one is met more often
    examiners: list[str]  # the labels of those that the frozen copy plays
    training_hands: int
    every: int  # hands in a stage
    test_hands: int  # against each examiner, after each stage
    keep_hands: bool
    out: str
    command: str  # which trains the same weights again. Empty if the loop is not the arena's
    unit: str  # what the trainer counts, if it plays no hands
    out_is_given: bool = False  # only then may it replace older weights

    def __post_init__(self) -> None:
        if SELF in self.examiners:
            raise ArenaError(f"A frozen copy breaks even against {SELF}. Test it against another.")

    @property
    def rivals(self) -> list[str]:
        """The labels of all the other bots, whether it trains with them or is only tested."""
        return [x for x in dict.fromkeys([*self.examiners, *self.opponents]) if x != SELF]

    @property
    def twin(self) -> str:
        """The label of its opponents in self-play."""
        return f"{self.bot} ({SELF})"

    @property
    def frozen(self) -> str:
        """The label of the copies that are tested."""
        return f"{self.bot} (frozen)"

    def writing_to(self, out: str | None) -> "TrainingPlan":
        return replace(self, out=out, out_is_given=True) if out else self

    def as_json(self, settings: Settings) -> dict[str, Any]:
        return settings.as_json() | {"format": TRAINING.name, "plan": asdict(self)}


def stored_plan(stored: Mapping[str, Any]) -> tuple[TrainingPlan, Settings]:
    names = {field.name for field in fields(Settings)}
    return TrainingPlan(**stored["plan"]), Settings.stored(
        {name: stored[name] for name in names & {*stored}}
    )


def new_plan(
    bot: BotLike, learner: BotSpec, trainer: Trainer, game: str, options: Given
) -> tuple[TrainingPlan, Settings, list[BotSpec]]:
    """Plan a run, and find the opponents that it names. The trainer chooses what was not given."""
    settings = Settings.new({"game": game, "seats": trainer.seats} | options.among(MatchOptions))
    for name in ("against", "test_against"):
        if name in options and settings.seats == 1:
            flag = name.replace("_", "-")
            raise ArenaError(f"With one seat there is no opponent, so leave out --{flag}.")
    usual = values.bots("against", trainer.against)
    against = options["against"] or usual
    if not against:
        raise ArenaError(f"The trainer of {learner.label} names no opponent. Give --against.")
    # Against itself alone it would break even however it played, so it is tested on others.
    others = [x for x in against if x != SELF] or [x for x in usual if x != SELF]
    tested = options["test_against"] or others or [simplest_opponent(game)]
    specs, labels = opponents_by_name(learner, [*against, *tested])

    def count(name: str, default: int, least: int = 1) -> int:
        return values.whole_number(name, options.get(name, default), range(least, 10**9 + 1))

    hands = count("hands", trainer.hands)
    every = count("every", -(-hands // STAGES), least=-(-hands // MAX_STAGES))
    flags = {"game": settings.game, "seats": settings.seats, "hands": hands, "every": every}
    flags |= options.among(StakeOptions, DealerOption) | {"seed": settings.seed}
    words = [f"--{name}={_typed(value)}" for name, value in flags.items()]
    rivals = [f"--against={_as_typed(each)}" for each in against if settings.seats > 1]
    plan = TrainingPlan(
        learner.label,
        opponents=labels(against),
        examiners=list(dict.fromkeys(labels(tested))),
        training_hands=hands,
        every=every,
        test_hands=count("test_hands", trainer.test_hands, least=0),
        keep_hands=options["keep_hands"],
        out=str(Path(f"{learner.label.replace('/', '-')}.npz").absolute()),
        command=shlex.join(["arena", "train", _as_typed(bot), *rivals, *words]),
        unit=str(trainer.unit),
    )
    return plan, settings, specs


def simplest_opponent(game: str) -> str:
    return "flat17" if GAMES[game].is_banked else "random"


def opponents_by_name(
    learner: BotSpec, named: Sequence[Any]
) -> tuple[list[BotSpec], Callable[[Sequence[Any]], list[str]]]:
    """Find each bot once, however often it is named. The function gives the labels of any."""
    distinct = {_key(each): each for each in named if each != SELF}
    found = {key: find_bots([each]) for key, each in distinct.items()}
    _, *specs = with_distinct_labels(
        [learner._replace(label_is_given=True), *(x for each in found.values() for x in each)]
    )
    if SELF in (spec.label for spec in specs):
        raise ArenaError(f"No opponent can be labelled {SELF}, which stands for the learner.")
    unclaimed = iter(specs)
    labels = {key: [next(unclaimed).label for _ in each] for key, each in found.items()}
    return specs, lambda bots: [x for each in bots for x in labels.get(_key(each), [SELF])]


def _key(bot: object) -> object:
    """What repeats of one opponent share. An object need not be hashable."""
    if isinstance(bot, Mapping):
        return tuple((label, _key(each)) for label, each in bot.items())
    return os.fspath(bot) if isinstance(bot, str | os.PathLike) else id(bot)


def _as_typed(bot: Any) -> str:
    """Write a bot as on a command line. An object cannot be, so it is only named."""
    if isinstance(bot, Mapping):
        return "".join(f"{label}={_as_typed(each)}" for label, each in bot.items())
    return os.fspath(bot) if isinstance(bot, str | os.PathLike) else f"<{name_of(bot)}>"


def _typed(value: object) -> object:
    return "/".join(map(str, value)) if isinstance(value, list | tuple) else value
