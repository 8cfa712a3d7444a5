"""Which kind of seat a bot gets."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from arena.engine.seats.blame import check_failure_to_load
from arena.engine.seats.builds import Build, build
from arena.engine.seats.cores import one_core
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.guest import GuestSeat
from arena.engine.seats.house_rules import AcpcRulesSeat
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.programs import ProgramSeat
from arena.engine.seats.sandbox import SandboxSeat, check_sandbox, shown_to
from arena.engine.seats.seat import FaultError, HostError, Limits, Seat
from arena.errors import ArenaError
from arena.games.registry import Plugin
from arena.plugins.spec import BotSpec, Profile

LOADED_AT_ONCE = 2  # more would slow each other's loading, which is on a clock

Loaded = Profile | FaultError | ArenaError  # what a bot declares, or why it cannot play


class Isolation(NamedTuple):
    level: str = "auto"
    limits: Limits = Limits()
    hidden: tuple[str, ...] = ()  # the database and every bot's home: no sandbox may show them
    game: Plugin | None = None  # unless it is bundled. It goes to every process that this goes to

    def confines(self, spec: BotSpec) -> bool:
        return self.level == "sandbox" or bool(spec.upload)

    def seat_for(self, spec: BotSpec, is_admitted: bool = True) -> Seat:
        if spec.is_program:
            process = self._process_for(spec, self.limits)
            return ProgramSeat(process, lambda: self.build(spec, is_admitted))
        if not self.confines(spec):
            if spec.kind == "bundled" and self.level != "process":
                return DirectSeat(spec)
            if self.level == "none" and spec.kind != "command":
                return GuestSeat(spec)
        return self._process_for(spec, self.limits)

    def build(self, spec: BotSpec, is_admitted: bool = False) -> Build:
        """Build a program as confined as it will play, and from the files that it may have."""
        if not self.confines(spec):
            return build(spec, ProcessSeat.isolation, self._process_for, is_admitted)
        shown = spec._replace(files=tuple(shown_to(spec, self.hidden)))
        return build(shown, SandboxSeat.isolation, self._process_for, is_admitted)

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
            inner = (seat.process if isinstance(seat, ProgramSeat) else seat for seat in seats)
            isolated = [seat for seat in inner if isinstance(seat, ProcessSeat)]
            for seat in isolated:
                seat.neighbours = [other for other in isolated if other is not seat]
            if isolated:
                cleanup.enter_context(one_core())
            if any(spec.kind == "command" for spec in specs):
                seats = [AcpcRulesSeat(seat) for seat in seats]
            yield seats

    def profiles(self, specs: Sequence[BotSpec], listing: bool = False) -> list[Loaded]:
        """Load each bot in a seat of its own, to learn what it declares or why it cannot play.

        Raises `HostError` if the reason is the arena's. In a `listing`, no bot is about to play.
        """
        if self.level == "sandbox":
            check_sandbox()
        if self.level == "none":
            found = [self._profile(spec) for spec in specs]
        else:
            with ThreadPoolExecutor(LOADED_AT_ONCE) as threads:
                found = list(threads.map(self._profile, specs))
        return found if listing else list(map(self._unless_barred, specs, found))

    def _process_for(self, spec: BotSpec, limits: Limits) -> ProcessSeat:
        if self.confines(spec):
            return SandboxSeat(spec, limits, self.hidden, self.game)
        return ProcessSeat(spec, limits, self.game)

    def _unless_barred(self, spec: BotSpec, found: Loaded) -> Loaded:
        """Refuse a metered bot that cannot play here, before anything of it is stored."""
        if not (isinstance(found, Profile) and found.metered):
            return found
        name = spec.label.partition(",")[0]  # without options, which may be a misplaced key
        if self.confines(spec):
            return ArenaError(f"{name} calls a service, and the sandbox has no network.")
        if spec.is_submission:
            return ArenaError(f"{name} is metered, so it plays only when it is named by itself.")
        return ArenaError(f"{name} cannot play. {found.complaint}") if found.complaint else found

    def _profile(self, spec: BotSpec) -> Loaded:
        if spec.defect:
            return ArenaError(spec.defect)
        with closing(self.seat_for(spec, is_admitted=False)) as seat:
            try:
                seat.open(seed=0)
                return seat.profile()
            except HostError:
                raise
            except (FaultError, ArenaError) as failure:
                check_failure_to_load(seat, failure)
                return failure
