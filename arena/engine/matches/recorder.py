"""Turning played hands into records."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from arena.engine.matches.job import Job
from arena.engine.matches.referee import Referee
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.seat import MAX_OUTPUT
from arena.games.game import Hand, Result
from storage.records import HandRecord, MatchRecord, NoteRecord, SeatTotals, pack_moves

MAX_MATCH_OUTPUT = 200_000  # characters from one seat

_amount = attrgetter("amount")


class Recorder:
    """The record of one match so far. Its referees may have served earlier ones in a session."""

    def __init__(self, job: Job, referees: Sequence[Referee]) -> None:
        self._job = job
        self._referees = referees
        self._hands: list[HandRecord] = []
        self._faults: list[NoteRecord] = []
        self._outputs: list[NoteRecord] = []
        self._won: list[list[int]] = [[] for _ in referees]
        self._output_room = [MAX_MATCH_OUTPUT] * len(referees)
        self._unrecorded = [referee.unrecorded for referee in referees]
        self._earlier_faults = [
            referee.fault_counts - Counter(kind for kind, _ in referee.unrecorded)
            for referee in referees
        ]
        self._may_print = any(type(referee.seat) is not DirectSeat for referee in referees)

    def add(self, deal: int, hand: Hand, result: Result) -> None:
        _, big_blind, seats, stacks, blinds, antes, _ = hand.setup
        for position, seat in enumerate(seats):
            self._won[seat].append(result.won[position])
        if self._may_print or any(self._unrecorded):
            self._add_notes(seats)
        pot = sum(map(_amount, result.pots))
        course = "".join(hand.board), hand.street, pot, result.showdown, hand.has_all_in
        by_position = seats, stacks, blinds, antes, [*map("".join, hand.holes)], result.won
        record = deal, big_blind, *course, pack_moves(hand.history), *by_position
        self._hands.append(HandRecord._make(record))

    def finish(self, places: Sequence[float] = (), luck: Sequence[bytes] = ()) -> MatchRecord:
        """Build the match's record. `places` and `luck` are indexed by seat."""
        job = self._job
        seats = [
            SeatTotals(
                job.players[seat].entry,
                self._won[seat],
                dict(referee.fault_counts - self._earlier_faults[seat]),
                referee.forfeit,
                places[seat] if places else None,
                luck[seat] if luck else None,
            )
            for seat, referee in enumerate(self._referees)
        ]
        return MatchRecord(job.key, job.rules.game, seats, self._hands, self._faults, self._outputs)

    def _add_notes(self, seats: Sequence[int]) -> None:
        for position, seat in enumerate(seats):
            while faults := self._unrecorded[seat]:
                self._faults.append(NoteRecord(len(self._hands), position, *faults.pop(0)))
            if output := self._referees[seat].seat.take_output():
                self._keep_output(position, seat, output)

    def _keep_output(self, position: int, seat: int, output: str) -> None:
        if room := min(self._output_room[seat], MAX_OUTPUT):
            kept = output[:room].replace("\0", "\N{REPLACEMENT CHARACTER}")
            self._output_room[seat] -= len(kept)
            text = kept if len(output) <= room else f"{kept}\n(output cut)"
            self._outputs.append(NoteRecord(len(self._hands), position, "output", text))
