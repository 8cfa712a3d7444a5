"""Which kind of seat a bot gets."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from arena.engine.seats.blame import check_failure_to_load
from arena.engine.seats.cores import one_core
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.guest import GuestSeat
from arena.engine.seats.house_rules import AcpcRulesSeat
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.sandbox import SandboxSeat, check_sandbox
from arena.engine.seats.seat import FaultError, HostError, Limits, Seat
from arena.errors import ArenaError
from arena.games.registry import Plugin
from arena.plugins.spec import BotSpec, Profile

LOADED_AT_ONCE = 2  # more would slow each other's loading, which is on a clock


class Isolation(NamedTuple):
    level: str = "auto"
    limits: Limits = Limits()
    hidden: tuple[str, ...] = ()  # the database and every bot's home: no sandbox may show them
    game: Plugin | None = None  # unless it is bundled. It goes to every process that this goes to

    def confines(self, spec: BotSpec) -> bool:
        return self.level == "sandbox" or bool(spec.upload)

    def seat_for(self, spec: BotSpec) -> Seat:
        if self.confines(spec):
            return SandboxSeat(spec, self.limits, self.hidden, self.game)
        if spec.kind == "bundled" and self.level != "process":
            return DirectSeat(spec)
        if self.level == "none" and spec.kind != "command":
            return GuestSeat(spec)
        return ProcessSeat(spec, self.limits, self.game)

    @contextmanager
    def table_for(
        self, specs: Sequence[BotSpec], taken: Mapping[int, Seat] | None = None
    ) -> Iterator[list[Seat]]:
        """Make the seats for one match, and close them at its end. Some may be `taken` already."""
        with ExitStack() as cleanup:
            seats = [
                cleanup.enter_context(closing((taken or {}).get(number) or self.seat_for(spec)))
                for number, spec in enumerate(specs)
            ]
            isolated = [seat for seat in seats if isinstance(seat, ProcessSeat)]
            for seat in isolated:
                seat.neighbours = [other for other in isolated if other is not seat]
            if isolated:
                cleanup.enter_context(one_core())
            if any(spec.kind == "command" for spec in specs):
                seats = [AcpcRulesSeat(seat) for seat in seats]
            yield seats

    def profiles(self, specs: Sequence[BotSpec]) -> list[Profile | FaultError | ArenaError]:
        """Load each bot in a seat of its own, to learn what it declares or why it cannot play.

        Raises `HostError` if the reason is the arena's.
        """
        if self.level == "sandbox":
            check_sandbox()
        if self.level == "none":
            return [self._profile(spec) for spec in specs]
        with ThreadPoolExecutor(LOADED_AT_ONCE) as threads:
            return list(threads.map(self._profile, specs))

    def _profile(self, spec: BotSpec) -> Profile | FaultError | ArenaError:
        if spec.defect:
            return ArenaError(spec.defect)
        with closing(self.seat_for(spec)) as seat:
            try:
                seat.open(seed=0)
                return seat.profile()
            except HostError:
                raise
            except (FaultError, ArenaError) as failure:
                check_failure_to_load(seat, failure)
                return failure
