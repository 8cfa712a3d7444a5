"""A seat for a bot that mostly waits, which lends its match's core to others meanwhile."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from threading import Lock
from typing import Any, TypeVar

from arena.engine.seats.process import PAUSE_OTHERS_AFTER, ProcessSeat
from arena.engine.seats.seat import Answer, Seat
from arena.engine.seats.strategies import Strategy, Values
from arena.engine.seats.wrapped import WrappedSeat
from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.views import Outcome, View

Reply = TypeVar("Reply")


class WaitingSeat(WrappedSeat):
    """Wraps a seat at a `table` whose match holds the lock `core` whenever it runs."""

    def __init__(self, seat: Seat, table: Sequence[Seat], core: Lock) -> None:
        super().__init__(seat)
        self._core = core
        self._rivals = [x for x in table if x is not seat and isinstance(x, ProcessSeat)]
        self._asker = ThreadPoolExecutor(1)

    def act(self, view: AnyView) -> Action:
        return self._awaited(self._seat.act, view)

    def act_many(self, views: Sequence[AnyView], may_draw: bool) -> list[Answer] | None:
        return self._awaited(self._seat.act_many, views, may_draw)

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        return self._awaited(self._seat.strategy, view, holes)

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        return self._awaited(self._seat.values, view, holes)

    def end_hand(self, outcome: Outcome) -> None:
        self._awaited(self._seat.end_hand, outcome)

    def close(self) -> None:
        self._seat.close()
        self._asker.shutdown()
        self._asker = ThreadPoolExecutor(1)  # for a bot that is opened again after a fault

    def _awaited(self, ask: Callable[..., Reply], *arguments: Any) -> Reply:
        """Ask the bot, and lend the core once it is seen to sleep.

        Its clock runs in the asking thread, so the wait to have the core back is not charged.
        """
        answer = self._asker.submit(ask, *arguments)
        with ExitStack() as waiting:
            if not wait([answer], PAUSE_OTHERS_AFTER).done:
                for rival in self._rivals:
                    if rival.channel:
                        waiting.enter_context(rival.channel.family.paused(thoroughly=True))
                while self._is_computing() and not answer.done():
                    wait([answer], PAUSE_OTHERS_AFTER)
                self._core.release()
                waiting.callback(self._core.acquire)  # before the rivals go on
            return answer.result()

    def _is_computing(self) -> bool:
        channel = self._seat.channel if isinstance(self._seat, ProcessSeat) else None
        return bool(channel and channel.family.is_computing())
