"""How the dealer reaches a player, and the ways in which that can go wrong."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, Protocol

from arena.bot import MatchInfo
from arena.engine.seats.strategies import Strategy, Values
from arena.errors import ArenaError
from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.views import Outcome, View
from arena.plugins.spec import BotSpec, Profile
from storage.records import Note

FaultKind = Literal["crash", "timeout", "memory", "illegal", "resized"]
Answer = Action | str  # to one view of a batch: an action, or else what is wrong with it

MAX_DETAIL = 4000  # characters of a traceback
MAX_OUTPUT = 4000  # characters of a bot's output in one hand
MAX_NOTE = 50_000  # characters with one decision


class FaultError(Exception):
    """The bot failed. After a fatal fault its seat must be opened again."""

    def __init__(self, kind: FaultKind, detail: str, fatal: bool = False) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail[-MAX_DETAIL:].encode(errors="replace").decode().replace("\0", "")
        self.fatal = fatal
        self.seconds = 0.0  # how long it took to fail, where there is a clock


class BankSpentError(FaultError):
    """The bot has no time left for this match."""


class StoppedError(ArenaError):
    """A metered bot cannot answer now. No move is played for it, and its event stops."""


class HostError(ArenaError):
    """The arena's own trouble: its disk, its machine or its install. No bot is charged for it."""


@contextmanager
def on_the_host(task: str) -> Iterator[None]:
    """Turn an `OSError` into a `HostError`. `task` follows "The arena cannot"."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        if isinstance(error, BlockingIOError):  # which is all that the kernel says of it
            cause += " (no more processes are allowed)"
        where = f"{path}: " if (path := error.filename2 or error.filename) else ""
        raise HostError(f"The arena cannot {task}: {where}{cause}.") from None


def broken_install(cause: str) -> HostError:
    return HostError(f"The arena's install is broken: {cause.rstrip('.')}. Install it again.")


def last_line(output: str) -> str:
    """The end of a traceback or of a program's complaints, to go inside a sentence."""
    return output.strip().rpartition("\n")[2].rstrip(".")[:500]


class Limits(NamedTuple):
    """What an isolated bot may use. Times are seconds on the wall clock."""

    time_limit: float = 2.0  # for a decision
    time_bank: float | None = None  # for a match
    load_time: float = 20.0
    memory_limit: int = 1024  # megabytes

    def bank_for(self, hands: int) -> float:
        return self.time_bank or self.time_limit * (10 + hands / 2)


class Seat(Protocol):
    """The dealer's way to a player. Running it may raise `FaultError`, and loading `HostError`."""

    spec: BotSpec
    isolation: str  # "none", "process" or "sandbox"
    listens: bool  # whether `end_hand` does anything; known after `start`
    metered: bool  # whether the bot says so, and is trusted; known after `start`

    def open(self, seed: int) -> None:
        """Begin to load a fresh copy of the bot, without waiting for it."""

    def profile(self) -> Profile:
        """Ask what the bot declares. Raises `ArenaError` if the user named it wrongly."""

    def start(self, match: MatchInfo) -> None: ...

    def act(self, view: AnyView) -> Action:
        """Ask for an action. It is well formed, but may be another game's, or of any size."""

    def act_many(self, views: Sequence[AnyView], may_draw: bool) -> list[Answer] | None:
        """Ask for an answer to each view.

        None means that the views must be asked singly: it drew random numbers, and may not.
        """

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        """Ask for a strategy, which is well formed and has only legal actions."""

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        """Ask for values, which are well formed, but maybe not for its strategy's actions."""

    def reseed(self, seed: int) -> None:
        """Restart the bot's generators."""

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        """Put the generators where this deal left them, or else `reseed`. Forget those `ended`."""

    def end_hand(self, outcome: Outcome) -> None: ...

    def take_output(self) -> str:
        """Hand over what the bot has printed since the last call, to a little past `MAX_OUTPUT`."""

    def take_note(self) -> Note:
        """Hand over what a metered bot has noted since the last call."""

    def close(self) -> None: ...
