"""One person's table: a thread that plays the session, and the requests that answer it."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from arena.engine.seats.seat import HostError
from arena.errors import ArenaError
from arena.games.actions import CALL, Action
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup
from arena.hands.narration.frames import Frame, live_frames
from arena.human.person import PersonLeftError
from arena.human.session import Session
from arena.server.season.refusals import NotNowError
from arena.server.web.live_links import hands_url, new_key
from arena.server.web.live_state import Forfeit, Score, TableFault, TableState, Turn
from storage import StorageError

IDLE_SECONDS = 600
MAX_TABLE_HANDS = 1000

SeatBots = Callable[[str], Session]  # from the key to the session's hands

_log = logging.getLogger("arena")


class LiveTable:
    """A person's table. Its state changes only on the event loop, so a request needs no lock."""

    def __init__(self, seat_bots: SeatBots) -> None:
        self.state = TableState(
            step=0,
            status="waiting",
            tournament=0,
            hands_url="",
            game="",
            hand=0,
            hand_id=None,
            frames=[],
            turn=None,
            scores=[],
            faults=[],
            forfeits=[],
            reason="",
        )
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._person = _Visitor(self._report)
        Thread(target=self._person.sit, args=[seat_bots], name="table", daemon=True).start()

    @property
    def is_closed(self) -> bool:
        return self.state.status == "closed"

    async def after(self, step: int, seconds: float | None) -> TableState:
        """Wait for the state to pass this step, and return it then or when the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.state.step <= step and not self.is_closed:
                    await self._changed.wait()
        return self.state

    def act(self, step: int, kind: str, amount: int | None) -> None:
        self._check_step(step)
        if not self.state.turn:
            raise NotNowError("It is not your turn.")
        self._answer(self.state.turn.action(kind, amount))

    def deal(self, step: int) -> None:
        self._check_step(step)
        if self.state.status != "hand_over":
            raise NotNowError("This hand is not over.")
        self._answer(CALL)  # between hands, any answer means "go on"

    async def close(self, reason: str, seconds: float) -> None:
        """Close the table. Bots that are thinking finish first, maybe after this stops waiting."""
        self._person.leave(reason)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.is_closed:
                    await self._changed.wait()

    def _check_step(self, step: int) -> None:
        if self.is_closed:
            raise NotNowError(f"This table is closed. {self.state.reason}")
        if step != self.state.step:
            raise NotNowError(f"That answers step {step}, but the table is at {self.state.step}.")

    def _answer(self, action: Action) -> None:
        self._change({"status": "waiting", "turn": None})
        self._person.answers.put(action)

    def _report(self, **changes: Any) -> None:
        with suppress(RuntimeError):  # the server has stopped, and its loop with it
            self._loop.call_soon_threadsafe(self._change, changes)

    def _change(self, changes: dict[str, Any]) -> None:
        self.state = self.state.model_copy(update=changes | {"step": self.state.step + 1})
        self._changed.set()
        self._changed = asyncio.Event()


class _Visitor:
    """The `Person` in the table's own thread."""

    def __init__(self, report: Callable[..., None]) -> None:
        self.answers: SimpleQueue[Action | None] = SimpleQueue()
        self._report = report
        self._reason = ""  # for leaving
        self._key = new_key()

    def sit(self, seat_bots: SeatBots) -> None:
        try:
            self._session = seat_bots(self._key)
            self._session.play(self)
        except HostError as error:
            _log.warning("%s", error)  # it may name the server's files
            self._reason = "The server cannot seat bots just now. Its log says why."
        except ArenaError as error:
            self._reason = str(error)
        except StorageError as error:
            _log.warning("%s", error)  # it names the server's files
            self._reason = "The database cannot be used just now."
        except Exception:
            _log.exception("A table failed.")
            self._reason = "The table failed. The server's log says why."
        reason = self._reason or f"A table lasts at most {MAX_TABLE_HANDS:,} hands."
        self._report(status="closed", turn=None, reason=reason)

    def leave(self, reason: str) -> None:
        self._reason = self._reason or reason
        self.answers.put(None)

    def begin_hand(self, deal: int, setup: Setup) -> None:
        self._hand = deal + 1
        self._frames: list[Frame] = []

    def act(self, view: AnyView) -> Action:
        return self._ask(view, status="your_turn", turn=Turn.of(view), faults=[], hand_id=None)

    def end_hand(self, outcome: Outcome, faults: Sequence[tuple[str, str]]) -> None:
        told = [TableFault(name=name, kind=kind) for name, kind in faults]
        self._ask(outcome, status="hand_over", faults=told, hand_id=self._session.last_hand)

    def _ask(self, seen: AnyView | Outcome, **question: Any) -> Action:
        session = self._session
        scores = zip(session.labels, session.score, strict=True)
        # Those that were sent stand: a view does not say where in the hand a discard lay.
        self._frames = self._frames + live_frames(seen, session.labels)[len(self._frames) :]
        self._report(
            tournament=session.id,
            hands_url=hands_url(session.id, self._key),
            game=session.rules.game,
            hand=self._hand,
            frames=self._frames,
            scores=[Score(name=name, won=won) for name, won in scores],
            forfeits=[Forfeit(name=name, note=note) for name, note in session.forfeits().items()],
            **question,
        )
        try:
            answer = self.answers.get(timeout=IDLE_SECONDS)
        except Empty:
            answer, self._reason = None, f"It stood idle for {IDLE_SECONDS / 60:.0f} minutes."
        if answer is None:
            raise PersonLeftError
        return answer
