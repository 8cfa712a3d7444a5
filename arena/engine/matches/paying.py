"""Asking metered bots: counting their tokens, and never paying for the same answer twice.

A match that is stopped is not stored, but its answers are. When it is played again it has the same
cards and random numbers, so the same views come up, and the kept answers are played unasked.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from math import inf
from threading import Condition, Lock

from arena.engine.matches.job import Job
from arena.engine.seats.seat import FaultError, Seat, StoppedError
from arena.games.actions import Action
from arena.games.game import AnyView
from storage.records import AnswerRecord, MatchKey, Note

CAP_REACHED = "The cap on tokens is reached."


class Purse:
    """The tokens that the matches of one flight may spend. Each holds `core` while it runs."""

    def __init__(self, tokens: float = inf, core: "Lock | None" = None) -> None:
        self.answers: dict[MatchKey, list[AnswerRecord]] = defaultdict(list)  # the new ones
        self.stop = ""  # why no more may be asked
        self._left = tokens
        self._turns = core and Condition(core)
        self._under_way = 0
        self._dearest: int | None = None

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Make one decision. Near the cap they go one at a time, so only the last passes it."""
        if self._turns:
            self._turns.wait_for(self._has_room)
        if self.stop or self._left <= 0:
            raise StoppedError(self.stop or CAP_REACHED)
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1
            if self._turns:
                self._turns.notify_all()

    def pay(self, match: MatchKey, answer: AnswerRecord) -> None:
        tokens = answer.note.input_tokens + answer.note.output_tokens
        self.answers[match].append(answer)
        self._left -= tokens
        self._dearest = max(self._dearest or 0, tokens)

    def _has_room(self) -> bool:
        dearest = inf if self._dearest is None else self._dearest
        return not self._under_way or self._left > self._under_way * dearest


class Account:
    """The way to one metered seat in one match."""

    def __init__(self, seat: Seat, job: Job, number: int, purse: Purse) -> None:
        self._seat, self._match, self._purse = seat, job.key, purse
        self._entry = job.players[number].entry
        self._kept = _by_view(job.kept_answers)
        self._notes: list[Note] = []

    def act(self, view: AnyView) -> Action:
        digest = blake2b(repr(view).encode(), digest_size=12).hexdigest()
        if not self._kept[digest]:
            return self._ask(view, digest)
        *_, action, note = self._kept[digest].popleft()
        self._notes.append(note)
        if isinstance(action, str):
            raise FaultError("illegal", action)
        assert action
        return Action(*action)

    def take_notes(self) -> Sequence[Note]:
        """Hand over a note for each decision since the last call."""
        notes, self._notes = self._notes, []
        return notes

    def _ask(self, view: AnyView, digest: str) -> Action:
        answer: Action | str | None = None
        with self._purse.turn():
            try:
                return (answer := self._seat.act(view))
            except FaultError as fault:
                answer = fault.detail if fault.kind == "illegal" and not fault.fatal else None
                raise
            finally:
                self._notes.append(note := self._seat.take_note())
                self._purse.pay(self._match, AnswerRecord(self._entry, digest, answer, note))


def _by_view(answers: Iterable[AnswerRecord]) -> dict[str, deque[AnswerRecord]]:
    by_view = defaultdict[str, deque[AnswerRecord]](deque)
    for answer in answers:
        by_view[answer.view].append(answer)
    return by_view
