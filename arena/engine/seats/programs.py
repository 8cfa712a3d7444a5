"""The seat of a program, which is built before its process starts and on none of its clocks."""

from collections.abc import Callable, Sequence

from arena.bot import MatchInfo
from arena.engine.seats.builds import Build, MissingToolError, without_notices
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.seat import MAX_DETAIL, FaultError, HostError
from arena.engine.seats.strategies import Strategy, Values
from arena.engine.seats.wrapped import WrappedSeat
from arena.errors import ArenaError
from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.views import View
from arena.plugins.spec import Profile
from arena.protocols.acpc.games import check_playable

LOG_HEADING = "The build's log:"  # published text stops here, since a compiler quotes code


class ProgramSeat(WrappedSeat):
    def __init__(self, process: ProcessSeat, build: Callable[[], Build]) -> None:
        super().__init__(process)
        self.process, self._build = process, build
        self._trouble: ArenaError | FaultError | None = None

    def open(self, seed: int) -> None:
        """Build it. As with any bot, a failure to load is raised by `profile` or `start`."""
        try:
            built = self._build()
        except HostError:
            raise
        except ArenaError as error:
            self._trouble = error
            return
        self._trouble = built.failure and self._with_log(built.failure, built.log)
        if not self._trouble:
            self.process.spec = built.spec
            self.process.open(seed)

    def profile(self) -> Profile:
        if self._trouble:
            raise self._trouble
        return super().profile()

    def start(self, match: MatchInfo) -> None:
        try:  # the terms may have changed since an upload was checked
            check_playable(match.rules, self.spec.label)
        except ArenaError as error:
            raise FaultError("illegal", str(error), fatal=True) from None
        match self._trouble:
            case MissingToolError():  # it was there when the bot was admitted
                raise HostError(str(self._trouble))
            case ArenaError():
                raise FaultError("crash", str(self._trouble), fatal=True)
            case FaultError():
                raise self._trouble
        super().start(match)

    def act(self, view: AnyView) -> Action:
        return self.process.act(view)

    def act_many(self, views: Sequence[AnyView], may_draw: bool) -> None:
        return None  # ACPC has one hand in play at a time

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        return self.process.strategy(view, holes)

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        return self.process.values(view, holes)

    def take_output(self) -> str:
        return without_notices(super().take_output())

    def _with_log(self, failure: FaultError, log: str) -> FaultError:
        """Add the log's start to a failure. An upload's log is for its check's report alone."""
        if self.spec.upload or not log.strip():
            return failure
        detail = f"{failure.detail}\n{LOG_HEADING}\n{log.rstrip()}"
        return FaultError(failure.kind, detail[: MAX_DETAIL - 1], fatal=True)
