"""A bot in a child process, on a clock: `--isolation process`."""

import json
import os
import resource
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from math import inf, isfinite
from time import monotonic
from typing import Any, TypeVar

from arena.bot import MatchInfo
from arena.engine.seats.channel import AT_ONCE_MS, Channel
from arena.engine.seats.direct import joined
from arena.engine.seats.family import START_SECONDS, Launch
from arena.engine.seats.forks import start_family
from arena.engine.seats.preloads import preloads_for
from arena.engine.seats.rehearsal import rehearse
from arena.engine.seats.requests import METERED, ONLY_COUNTS, packed, packed_outcome, packed_view
from arena.engine.seats.seat import (
    Answer,
    BankSpentError,
    FaultError,
    HostError,
    Limits,
    StoppedError,
    last_line,
)
from arena.engine.seats.strategies import (
    Opinion,
    Strategy,
    Values,
    checked,
    checked_opinion,
    checked_values,
)
from arena.errors import ArenaError
from arena.games.actions import CALL, FOLD, Action, IllegalActionError
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.registry import Plugin
from arena.games.rules import Rules
from arena.games.views import Outcome, View
from arena.plugins.spec import BotSpec, Profile
from storage.records import Note

# Sets iterate in a repeatable order, and numerical libraries keep to the one core that a match has.
CHILD_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:replace",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}

# Seconds to wait first, since pausing the others would cost a quicker bot more than it gives.
PAUSE_OTHERS_AFTER, PAUSE_THEIR_STRAYS_AFTER = AT_ONCE_MS / 1000, 0.045

OFF_THE_CLOCK = 10**6  # seconds for a metered bot, which keeps its own time

_DONE = {b'["ok", null]\n': True}
_MAX_KNOWN_REPLIES, _LONGEST_KNOWN_REPLY = 10_000, 50
_known_actions: dict[bytes, Action] = {}  # by reply, since parsing took a quarter of a round trip

T = TypeVar("T")


class ProcessSeat:
    isolation = "process"
    listens = metered = False

    def __init__(self, spec: BotSpec, limits: Limits, game: Plugin | None = None) -> None:
        self.spec = spec
        self.game = game
        self.limits = limits
        self.channel: Channel | None = None
        self.neighbours: list[ProcessSeat] = []
        self._time_limit = limits.time_limit
        self._memory_bytes = limits.memory_limit * 2**20
        self._seconds_used = 0.0  # a restart does not refill the bank
        self._last_words = b""

    def open(self, seed: int) -> None:
        # A bot that has removed its folder must fail in its own process, where it is charged.
        has_folder = self.spec.has_folder or self.spec.kind == "command"
        own_folder = (
            self.spec.root if has_folder and os.access(f"{self.spec.root}/", os.X_OK) else None
        )
        secret = ("ARENA_DB", "PGPASSWORD")  # a bot may print its environment
        inherited = {name: value for name, value in os.environ.items() if name not in secret}
        self._connect(Launch(own_folder, inherited | CHILD_ENVIRONMENT), self.spec, seed)

    def profile(self) -> Profile:
        match self.load("profile", self._missing_kernels(None)):
            case [
                list(games), dict(costs), str(text), *flags,
                bool() | None as interleaves, bool(metered), str(complaint),
            ]:  # fmt: skip
                names = tuple(dict.fromkeys(map(str, games)))
                costs = dict.fromkeys(names) | costs
                are_sound = all(type(x) is float and isfinite(x) and x >= 0 for x in costs.values())
                if are_sound and list(map(type, flags)) == [bool] * 5:
                    adapts, publishes, waits, many, freely = flags
                    abilities = (adapts, publishes, waits, many, freely, interleaves, metered)
                    return Profile(names, costs, text, *abilities, complaint)
        raise FaultError("illegal", "declares `games` or `cost` wrongly", fatal=True)

    def start(self, match: MatchInfo) -> None:
        self._bank = self.limits.bank_for(match.hands)
        listening = self.load("start", match, self._missing_kernels(match.rules))
        self.listens, self._only_counts = bool(listening), listening == ONLY_COUNTS
        self._hands_ended = 0
        self.metered = listening == METERED and self._may_be_metered
        if self.metered:
            self._time_limit, self._bank = OFF_THE_CLOCK, inf

    def act(self, view: AnyView) -> Action:
        request, self._hands_ended = packed_view(view, not self.game, self._hands_ended), 0
        return self._on_the_clock(request, _known_actions, _action_in)

    def act_many(self, views: Sequence[AnyView], may_draw: bool) -> list[Answer] | None:
        match self._ask("act_many", views, may_draw):
            case None if not may_draw:
                return None
            case list(answers) if len(answers) == len(views):
                return [each if type(each) is str else _action_from(each) for each in answers]
        raise _garbled()

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        reply = self._ask("strategy", view, holes)
        try:
            return checked(((_action_from(key), row) for key, row in reply), view, len(holes))
        except (IllegalActionError, TypeError, ValueError):  # the child has checked it already
            raise _garbled() from None

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        if (reply := self._ask("values", view, holes)) is None:
            return None
        try:
            return checked_values(((_action_from(key), row) for key, row in reply), len(holes))
        except (IllegalActionError, TypeError, ValueError):
            raise _garbled() from None

    def judge(self, view: View, action: Action, holes: Sequence[Cards]) -> Opinion:
        if isinstance(reply := self._ask("judge", view, action, holes), str):
            return reply
        try:
            *by_action, ranges = reply
            worth, mix = ([(_action_from(key), each) for key, each in rows] for rows in by_action)
            return checked_opinion(worth, mix, ranges, view, action, len(holes))
        except (IllegalActionError, TypeError, ValueError):
            raise _garbled() from None

    def reseed(self, seed: int) -> None:
        self._ask("reseed", seed)

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        self._ask("turn_to", deal, seed, ended)

    def end_hand(self, outcome: Outcome) -> None:
        if self._only_counts:
            self._hands_ended += 1
        else:
            self._on_the_clock(packed_outcome(outcome), _DONE, _value_in)

    def take_output(self) -> str:
        output, self._last_words = self._last_words, b""
        if self.channel and self.channel.output:
            output += self.channel.output
            self.channel.output = b""
        return output.decode(errors="replace")

    def take_note(self) -> Note:
        with suppress(FaultError):  # a bot that has died is charged by its referee
            match self.channel and self._ask("take_note"):
                case [str(), int(), int()] as note:
                    return joined([note])
        return Note()

    def load(self, *request: object, seconds: float | None = None) -> Any:
        """Make a request that comes before play. It has the time to load, or else `seconds`."""
        if not self._is_ready:
            self._await_ready()
        assert self.channel, "the seat is not open"
        self.channel.send(packed(*request))
        try:
            reply = self._receive(self.channel, seconds or self.limits.load_time)
        except TimeoutError:
            detail = f"took over {self.limits.load_time:g} s to load"
            raise FaultError("timeout", detail, fatal=True) from None
        try:
            return _value_in(reply, may_refuse=request[0] == "profile")
        except StoppedError as stop:
            raise stop if self._may_be_metered else _garbled() from None

    def close(self) -> None:
        if channel := self.channel:
            self.channel = None
            channel.close()
            self._last_words += channel.output

    @property
    def _may_be_metered(self) -> bool:
        """Decided here, since a child can say anything."""
        return self.isolation == "process" and not self.spec.is_entered_by_others

    def _connect(self, launch: Launch, spec: BotSpec, seed: int, files: int | None = None) -> None:
        kernels = rehearse(self.spec, None)
        family, self._its_kernels = start_family(launch, preloads_for(self.spec), kernels)
        self.channel, self._is_ready = Channel(family, self._memory_bytes), False
        self.channel.send(packed(self.game, files, spec, seed, self._resource_limits()))

    def _missing_kernels(self, rules: Rules | None) -> dict[str, bytes]:
        needed = rehearse(self.spec, rules)
        return {name: needed[name] for name in needed.keys() - self._its_kernels}

    def _resource_limits(self) -> dict[int, int]:
        # DATA, not AS: numerical libraries reserve far more addresses than they ever use.
        return {resource.RLIMIT_DATA: self._memory_bytes, resource.RLIMIT_CORE: 0}

    def _await_ready(self) -> None:
        """Wait for the child's greeting.

        It has run none of the bot's code, so no bot fails here.
        """
        assert self.channel, "the seat is not open"
        try:
            self._receive(self.channel, START_SECONDS)
        except TimeoutError:
            raise self._cannot_start(f"it took over {START_SECONDS} s") from None
        except FaultError as fault:
            if fault.kind == "memory":  # the limit is too low for any bot
                raise
            self.close()
            raise self._cannot_start(last_line(self.take_output()) or fault.detail) from None
        self._is_ready = True

    def _cannot_start(self, cause: str) -> HostError:
        return HostError(f"The arena cannot start Python for a bot: {cause}.")

    def _ask(self, *request: object) -> Any:
        return self._on_the_clock(packed(*request), {}, _value_in)

    def _on_the_clock(
        self, request: bytes, known: Mapping[bytes, T], read: Callable[[bytes], T]
    ) -> T:
        """Ask the bot. A reply that is not `known` is given to `read`."""
        channel, limit = self.channel, self._time_limit
        assert channel, "the seat is not open"
        began, left = monotonic(), self._bank - self._seconds_used
        try:
            if left < PAUSE_OTHERS_AFTER or limit < PAUSE_OTHERS_AFTER:
                channel.send(request)
            elif (answer := channel.ask(request, known, began)) is not None:
                return answer
            return read(self._receive(channel, min(limit, left), monotonic() - began))
        except TimeoutError:
            if left <= limit:
                detail = f"spent its time bank of {self._bank:g} s"
                raise BankSpentError("timeout", detail, fatal=True) from None
            raise FaultError("timeout", f"took over {limit:g} s to answer", fatal=True) from None
        except StoppedError as stop:
            raise stop if self.metered else _garbled() from None
        except FaultError as fault:
            fault.seconds = monotonic() - began
            raise
        finally:
            self._seconds_used += monotonic() - began

    def _receive(self, channel: Channel, seconds: float, waited: float = 0) -> bytes:
        """Wait for a reply. A slow bot gets the core to itself, whatever others left running."""
        try:
            return channel.receive(min(seconds, PAUSE_OTHERS_AFTER) - waited)
        except TimeoutError:
            seconds -= PAUSE_OTHERS_AFTER
        others = [seat.channel for seat in self.neighbours if seat.channel]
        with ExitStack() as pauses:
            for other in others:
                pauses.enter_context(other.family.paused(thoroughly=False))
            with suppress(TimeoutError):
                return channel.receive(min(seconds, PAUSE_THEIR_STRAYS_AFTER))
            for other in others:
                pauses.enter_context(other.family.paused(thoroughly=True))
            return channel.receive(seconds - PAUSE_THEIR_STRAYS_AFTER)


def _value_in(line: bytes, may_refuse: bool = False) -> Any:
    """Parse a reply, and raise the fault if it reports one."""
    try:
        reply = json.loads(line.decode())
    except (ValueError, RecursionError):
        raise _garbled() from None
    match reply:
        case ["ok", value]:
            return value
        case ["fault", ["crash" | "memory" | "illegal" as kind, str(detail), bool(fatal)]]:
            raise FaultError(kind, detail, fatal)
        case ["stopped", str(message)]:
            raise StoppedError(message)
        case ["refused", str(message)] if may_refuse:
            raise ArenaError(message)
    raise _garbled()


def _action_in(line: bytes) -> Action:
    action = _action_from(_value_in(line))
    if len(line) <= _LONGEST_KNOWN_REPLY and len(_known_actions) < _MAX_KNOWN_REPLIES:
        _known_actions[line] = action
    return action


def _action_from(reply: object) -> Action:
    match reply:
        case ["call", _]:
            return CALL
        case ["fold", _]:
            return FOLD
        case [str(kind), int(amount)]:
            return Action(kind, int(amount))
    raise _garbled()


def _garbled() -> FaultError:
    return FaultError("illegal", "sent something that is not a reply", fatal=True)
