"""Turning played hands into records."""

from collections import Counter
from collections.abc import Sequence

from arena.engine.matches.description import description_of
from arena.engine.matches.job import Job
from arena.engine.matches.referee import Referee
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.seat import MAX_OUTPUT
from arena.games import GAMES
from arena.games.game import Hand, Result
from storage.records import (
    HandRecord,
    MatchRecord,
    MoveNote,
    Note,
    NoteRecord,
    SeatTotals,
    concatenated,
)

MAX_MATCH_OUTPUT = 200_000  # characters from one seat
HANDS_AT_ONCE = 32  # are dealt or recorded, since a processor is quicker at one job many times over

_Notes = tuple[list[tuple[str, str]], str]  # one seat's faults and output in one hand

_record = tuple.__new__  # builds a NamedTuple in half the time of its constructor


class Recorder:
    """The record of one match so far. Its referees may have served earlier ones in a session."""

    def __init__(self, job: Job, referees: Sequence[Referee]) -> None:
        self._job = job
        self._game = description_of(GAMES[job.rules.game])
        self._referees = referees
        self._count = 0  # of hands
        self._hands: list[HandRecord] = []
        self._ended: list[tuple[int, Hand, Result]] = []  # the latest, which have no record yet
        self._faults: list[NoteRecord] = []
        self._outputs: list[NoteRecord] = []
        self._move_notes: list[tuple[int, MoveNote]] = []
        self._accounts = {seat: x.account for seat, x in enumerate(referees) if x.account}
        self._output_room = [MAX_MATCH_OUTPUT] * len(referees)
        self._unrecorded = [referee.unrecorded for referee in referees]
        self._earlier_faults = [
            referee.fault_counts - Counter(kind for kind, _ in referee.unrecorded)
            for referee in referees
        ]
        self._held: dict[tuple[int, int], _Notes] = {}  # by deal and seat
        self._may_print = any(type(referee.seat) is not DirectSeat for referee in referees)

    def add(self, deal: int, hand: Hand, result: Result) -> None:
        """Take a hand that has ended, with whatever its bots have printed or done wrong."""
        if self._may_print or self._held or any(self._unrecorded):
            self._add_notes(deal, hand.setup.seats)
        if self._accounts:
            self._add_move_notes(hand)
        self._count += 1
        self._ended.append((deal, hand, result))
        if len(self._ended) == HANDS_AT_ONCE:
            self.records()

    def records(self) -> list[HandRecord]:
        """Return the record of every hand so far."""
        pack = self._game.packer()
        for deal, hand, result in self._ended:
            setup, pot = hand.setup, 0
            for each in result.pots:
                pot += each.amount
            fields = (
                deal,
                setup.big_blind,
                "".join(hand.board),
                hand.street,
                pot,
                result.showdown,
                hand.has_all_in,
                pack(hand.history),
                setup.seats,
                setup.stacks,
                setup.blinds,
                setup.antes,
                [*map("".join, hand.holes)],
                result.won,
            )
            self._hands.append(_record(HandRecord, fields))
        self._ended.clear()
        return self._hands

    def hold_notes(self, deal: int) -> None:
        """Set aside the newest faults and output for this deal, since others are in play too."""
        for seat, referee in enumerate(self._referees):
            if (output := referee.seat.take_output()) or referee.unrecorded:
                faults, earlier = self._held.get((deal, seat), ([], ""))
                output = (earlier + output)[: MAX_OUTPUT + 1]
                self._held[deal, seat] = faults + referee.unrecorded, output
                referee.unrecorded.clear()

    def finish(self, places: Sequence[float] = (), luck: Sequence[bytes] = ()) -> MatchRecord:
        """Build the match's record. `places` and `luck` are indexed by seat."""
        job, hands = self._job, self.records()
        won = self._won_by_seat(hands)
        seats = [
            SeatTotals(
                entry=job.players[seat].entry,
                won=won[seat],
                faults=dict(referee.fault_counts - self._earlier_faults[seat]),
                forfeit=referee.forfeit,
                place=places[seat] if places else None,
                luck_terms=luck[seat] if luck else None,
            )
            for seat, referee in enumerate(self._referees)
        ]
        played = (hands, self._faults, self._outputs)
        return MatchRecord(job.key, self._game, seats, *played, notes=self._move_notes)

    def _won_by_seat(self, hands: Sequence[HandRecord]) -> list[list[float]]:
        won: list[list[float]] = [[] for _ in self._referees]
        seats = concatenated(hand.seats for hand in hands)
        for seat, chips in zip(seats, concatenated(hand.won for hand in hands), strict=True):
            won[seat].append(chips)
        return won

    def _add_move_notes(self, hand: Hand) -> None:
        notes = {seat: iter(account.take_notes()) for seat, account in self._accounts.items()}
        for number, move in enumerate(hand.history):
            unplaced = notes.get(hand.setup.seats[move.position])
            if unplaced and any(note := next(unplaced, Note())):
                self._move_notes.append((self._count, MoveNote(move.position, number, note)))

    def _add_notes(self, deal: int, seats: Sequence[int]) -> None:
        self.hold_notes(deal)
        for position, seat in enumerate(seats if self._held else ()):
            faults, output = self._held.pop((deal, seat), ([], ""))
            self._faults += [NoteRecord(self._count, position, *fault) for fault in faults]
            if output:
                self._keep_output(position, seat, output)

    def _keep_output(self, position: int, seat: int, output: str) -> None:
        if room := min(self._output_room[seat], MAX_OUTPUT):
            kept = output[:room].replace("\0", "\N{REPLACEMENT CHARACTER}")
            self._output_room[seat] -= len(kept)
            text = kept if len(output) <= room else f"{kept}\n(output cut)"
            self._outputs.append(NoteRecord(self._count, position, "output", text))
