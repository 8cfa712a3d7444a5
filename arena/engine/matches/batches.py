"""Keeping many hands of a match in play, so that a bot with `act_many` is asked in batches."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from arena.engine.matches.job import Job
from arena.engine.matches.recorder import Recorder
from arena.engine.matches.referee import Referee
from arena.engine.seats.seat import Answer
from arena.games.game import AnyView, Hand

# Few sizes, since a library such as JAX compiles a net afresh for each.
BATCH_SIZES = (256, 32, 4, 1)

Dealt = tuple[int, Hand]  # with the deal's number


class Batches:
    """The hands in play. Each waits in a seat's queue, or has ended and waits to be recorded.

    The order of all questions follows from the answers alone, so a seed repeats the match.
    """

    def __init__(self, job: Job, referees: Sequence[Referee], recorder: Recorder) -> None:
        self._job, self._referees, self._recorder = job, referees, recorder
        self._queues = {seat: deque[Dealt]() for seat in job.batched_seats}
        self._unrecorded = deque[Dealt]()
        self._failed = defaultdict[tuple[int, int], list[bool]](list)  # by deal and seat
        self._ended: list[list[int]] = [[] for _ in referees]  # deals that a seat has not heard of

    def played(self, hands: Iterable[Dealt]) -> Iterator[Dealt]:
        """Get every decision of these hands made, and yield them in the order of their deals."""
        for deal, hand in hands:
            self._unrecorded.append((deal, hand))
            self._play_on(deal, hand)
            yield from self._ended_hands()
            yield from self._ask_queues(at_least=BATCH_SIZES[0])
        yield from self._ask_queues(at_least=1)

    def _ask_queues(self, at_least: int) -> Iterator[Dealt]:
        while True:
            seat = max(self._queues, key=lambda each: len(self._queues[each]))
            if len(queue := self._queues[seat]) < at_least:
                return
            size = next(size for size in BATCH_SIZES if size <= len(queue))
            yield from self._ask(seat, [queue.popleft() for _ in range(size)])

    def _ask(self, seat: int, batch: Sequence[Dealt]) -> Iterator[Dealt]:
        views = [hand.view() for _, hand in batch]
        # In a comparison each hand has its own random numbers, which a whole batch cannot use.
        answers = self._referees[seat].ask_many(views, may_draw=not self._job.common_numbers)
        for (deal, hand), view, answer in zip(batch, views, answers, strict=True):
            self._decide(deal, hand, seat, view, answer)
            self._play_on(deal, hand)
            yield from self._ended_hands()

    def _play_on(self, deal: int, hand: Hand) -> None:
        """Play until the hand ends, or must wait in a queue."""
        while hand.actor is not None:
            seat = hand.setup.seats[hand.actor]
            if seat in self._queues and not self._referees[seat].has_failed_a_batch:
                self._queues[seat].append((deal, hand))
                break
            self._decide(deal, hand, seat, hand.view())
        self._recorder.hold_notes(deal)

    def _decide(
        self, deal: int, hand: Hand, seat: int, view: AnyView, answer: Answer | None = None
    ) -> None:
        if answer is None:
            self._turn_to(deal, seat)
        hand.apply(self._referees[seat].decide(view, answer))
        self._failed[deal, seat].append(self._referees[seat].take_failure())

    def _ended_hands(self) -> Iterator[Dealt]:
        while self._unrecorded and self._unrecorded[0][1].actor is None:
            deal, hand = self._unrecorded.popleft()
            for seat, referee in enumerate(self._referees):
                referee.count_failures(self._failed.pop((deal, seat), ()))
                if referee.listens:
                    self._turn_to(deal, seat)
                self._ended[seat].append(deal)
            yield deal, hand

    def _turn_to(self, deal: int, seat: int) -> None:
        """In a comparison, give a seat the random numbers that it would have in this hand alone."""
        if self._job.common_numbers:
            ended, self._ended[seat] = self._ended[seat], []
            self._referees[seat].turn_to(deal, self._job.seed_of_hand(seat, deal), ended)
