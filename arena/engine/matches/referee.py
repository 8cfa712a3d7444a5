"""Whatever a bot does, the hand goes on: faults are charged here, and a fallback is played."""

from collections import Counter
from collections.abc import Callable, Sequence

from arena.bot import MatchInfo
from arena.engine.matches.paying import Account
from arena.engine.seats.blame import check_crash, check_failure_to_load
from arena.engine.seats.seat import Answer, BankSpentError, FaultError, Seat
from arena.games.actions import BETS, CALL, Action
from arena.games.game import AnyView
from arena.games.views import Outcome, View, describe_choices, fallback

# A bot forfeits the rest of the match when it reaches any of these.
FAILURES_IN_A_ROW = 25
DEATHS_IN_A_ROW = 3
DEATHS_IN_A_MATCH = 10

SECONDS_LIKE_A_HANG = 10  # failures that took this long cost a tournament as timeouts do
FULL_TRACEBACKS = 20  # in one match; later faults keep only their last line
FORFEITS = "\n(forfeits the rest of the match)"  # ends the detail of such a fault


class Referee:
    """The go-between of the dealer and one seat, for one match."""

    def __init__(
        self,
        seat: Seat,
        match: MatchInfo,
        seed: int,
        ask: Callable[[AnyView], Action] | None = None,
    ) -> None:
        self.seat = seat
        self.ask = ask or seat.act  # another way to ask is through a published strategy
        self.account: Account | None = None  # of a metered bot
        self.listens = False
        self.forfeit: str | None = None
        self.fault_counts: Counter[str] = Counter()
        self.unrecorded: list[tuple[str, str]] = []  # each new fault's kind and detail
        self._match = match
        self._seed = seed
        self._running = self.has_failed_a_batch = False
        self._seconds_wasted = 0.0
        self._failures_in_deal_order = 0
        self._failures_in_a_row = self._deaths_in_a_row = self._deaths = 0

    def open(self) -> None:
        self.seat.open(self._seed + self._deaths)  # a new stream, or it could die the same way

    def start(self) -> None:
        try:
            self.seat.start(self._match)
        except FaultError as fault:
            check_failure_to_load(self.seat, fault)
            self.give_up(fault.kind, fault.detail)
        else:
            self._running, self.listens = True, self.seat.listens

    def ask_through(self, account: Account) -> None:
        self.account, self.ask = account, account.act

    def decide(self, view: AnyView, answer: Answer | None = None) -> Action:
        """Ask the seat to act, unless a batch has its `answer`. The result is always legal."""
        if not self._running and not self._restart():
            return fallback(view)
        try:
            action = self.ask(view) if answer is None else answer
            if isinstance(action, str):
                raise FaultError("illegal", action)
            kind, choices = action.kind, view.choices
            if action not in dict(choices) if choices else kind not in BETS:
                raise FaultError("illegal", f"returned {action}")
        except FaultError as fault:
            legal = f"; legal: {describe_choices(view)}" if fault.kind == "illegal" else ""
            self._fail(fault, fault.detail + legal)
            return fallback(view)
        self._failures_in_a_row = self._deaths_in_a_row = 0
        if kind == "raise" and not 0 < view.min_raise_to <= action.amount <= view.max_raise_to:
            return self._resize(action, view)
        return action

    def ask_many(self, views: Sequence[AnyView], may_draw: bool) -> Sequence[Answer | None]:
        """Get answers for `decide`, which asks again about any view whose answer is None.

        A batch that fails is one fault. The bot is asked singly from then on, so it loses only the
        hands that it cannot play, and one that is too slow for batches does not forfeit.
        """
        answers = None
        if not self.has_failed_a_batch and (self._running or self._restart()):
            try:
                answers = self.seat.act_many(views, may_draw)
            except FaultError as fault:
                self.has_failed_a_batch = True
                self._fail(fault, f"In a batch of {len(views)}:\n{fault.detail}")
        return answers or [None] * len(views)

    def take_failure(self) -> bool:
        """Say whether the last decision failed, and leave the counting to `count_failures`."""
        failed, self._failures_in_a_row = self._failures_in_a_row > 0, 0
        return failed

    def count_failures(self, failed: Sequence[bool]) -> None:
        """Count the decisions of one hand of many in play, in the order of the deals.

        Batches bring like spots together, where a rare failure would look like a streak.
        """
        self._failures_in_a_row = 0
        for each in failed:
            self._failures_in_deal_order = self._failures_in_deal_order + 1 if each else 0
            if self._failures_in_deal_order >= FAILURES_IN_A_ROW and not self.forfeit:
                ((kind, _),) = self.fault_counts.most_common(1)
                self._forfeit_by_failures(kind, f"failed {FAILURES_IN_A_ROW} decisions in a row")

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        try:
            if self._running or self._restart():
                self.seat.turn_to(deal, seed, ended)
        except FaultError as fault:
            self._fail(fault, fault.detail)

    def reseed(self, seed: int) -> None:
        try:
            if self._running:
                self.seat.reseed(seed)
        except FaultError as fault:
            self._fail(fault, fault.detail)

    def end_hand(self, outcome: Outcome) -> None:
        try:
            self.seat.end_hand(outcome)
        except FaultError as fault:
            self._fail(fault, fault.detail)

    def give_up(self, kind: str, detail: str, reason: str = "") -> None:
        self._charge(kind, detail + FORFEITS)
        self.forfeit = reason or kind
        self._stop()

    def _resize(self, action: Action, view: View) -> Action:
        nearest = min(max(action.amount, view.min_raise_to), view.max_raise_to)
        played = Action("raise", nearest) if view.can_raise else CALL
        detail = f"returned {action}; legal: {describe_choices(view)}; played as {played}"
        self._charge("resized", detail)
        return played

    def _fail(self, fault: FaultError, detail: str) -> None:
        if fault.kind == "crash":
            check_crash(self.seat, fault, is_first=not self.fault_counts["crash"])
        self._failures_in_a_row += 1
        self._deaths_in_a_row += fault.fatal
        self._deaths += fault.fatal
        self._seconds_wasted += fault.seconds
        if isinstance(fault, BankSpentError):
            self.give_up(fault.kind, detail, reason="time bank")
        elif (
            self._failures_in_a_row >= FAILURES_IN_A_ROW
            or self._deaths_in_a_row >= DEATHS_IN_A_ROW
            or self._deaths >= DEATHS_IN_A_MATCH
        ):
            self._forfeit_by_failures(fault.kind, detail)
        else:
            if self.fault_counts[fault.kind] >= FULL_TRACEBACKS:
                detail = detail.rpartition("\n")[2][:200]
            self._charge(fault.kind, detail)
            if fault.fatal:
                self._stop()

    def _forfeit_by_failures(self, kind: str, detail: str) -> None:
        slow = self._seconds_wasted > SECONDS_LIKE_A_HANG
        self.give_up(kind, detail, reason="timeout" if slow else "")

    def _charge(self, kind: str, detail: str) -> None:
        self.fault_counts[kind] += 1
        self.unrecorded.append((kind, detail))

    def _stop(self) -> None:
        self._running = self.listens = False
        self.seat.close()

    def _restart(self) -> bool:
        if not self.forfeit:
            self.open()
            self.start()
        return self._running
