"""The class that teaches a bot, and what the arena lends to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    import numpy as np

    from arena.bot import Bot
    from arena.games.rules import Rules

    Player = TypeVar("Player", bound=Bot)
    Job = TypeVar("Job")
    Result = TypeVar("Result")


class Gym(Protocol):
    """The matches, workers and log that a trainer is lent for one stage."""

    rules: Rules
    hands: int  # in the whole run
    played: int  # so far
    rng: np.random.Generator  # new for each stage, so a resumed run draws the same numbers

    def play(self, bot: Bot, hands: int, *, twins: Sequence[Bot] = (), seats: int = 0) -> None:
        """Seat this very object against the run's opponents, on fresh deals.

        Where an opponent is `self`, one of `twins` sits, or else a copy of `bot` that is then
        thrown away. `seats` changes the size of the table.
        """

    def play_copies(
        self, bot: Player, hands: int, *, twins: Sequence[Bot] = (), seats: int = 0
    ) -> list[Player]:
        """Do what `play` does on all cores. Copies of `bot` share the hands, and are returned."""

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Run `work` on each job, on all cores, and yield the results in the order of the jobs."""

    def log(self, chart: str, values: float | Mapping[str, float]) -> None:
        """Add a point to a chart of the report, or one to each of its named lines."""

    def heat_map(self, title: str, cells: Any, rows: Sequence[str], columns: Sequence[str]) -> None:
        """Show a table of numbers in the report, in place of any with this title. NaN is blank."""

    def predictions(self, title: str, truth: Any, predicted: Any) -> None:
        """Plot what a model predicted against the truth, in place of any with this title."""

    def advance(self, count: int) -> None:
        """Count this many of its `unit` as done, for a trainer that plays no hands."""


class Trainer:
    """The teacher of a bot, whose class names it as `trainer`. It gets the bot's options.

    The attributes are the defaults of `arena train`.
    """

    game: str | None = None  # the first that the bot plays
    seats: int = 2
    hands: int = 10_000
    against: Sequence[str] = ("random",)
    test_hands: int = 2000
    unit: str = "hands"  # what `hands` counts

    @classmethod
    def for_options(cls, options: Mapping[str, Any]) -> type[Trainer]:
        """The class that teaches the bot with these options. Its `for_game` is asked next."""
        return cls

    @classmethod
    def for_game(cls, game: str | None) -> type[Trainer]:
        """The class that teaches this game, for a bot that learns each in its own way."""
        return cls

    def train(self, gym: Gym, hands: int) -> None:
        """Train for one stage: play this many hands in the gym, and learn from them."""
        raise NotImplementedError(f"{type(self).__name__} has no train(self, gym, hands) method")

    def weights(self) -> Mapping[str, Any]:
        """The arrays that the bot gets from `load_weights`."""
        raise NotImplementedError(f"{type(self).__name__} has no weights(self) method")

    def checkpoint(self) -> Mapping[str, Any]:
        """All the arrays that training needs to go on. By default, the weights."""
        return self.weights()

    def restore(self, checkpoint: Mapping[str, Any]) -> None:
        """Take up a checkpoint. By default each array becomes the attribute of its name."""
        vars(self).update(checkpoint)
