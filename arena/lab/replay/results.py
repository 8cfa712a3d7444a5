"""What a replay found, as data and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from textwrap import indent
from typing import Any

from arena._support.printing import plain
from arena._support.results import Tabular
from arena._support.tables import Table
from arena._support.words import counted
from arena.games.actions import Move, action_of
from arena.games.game import AnyView
from arena.lab.authoring.spots import view_in_words

Fault = tuple[str, str]  # kind and detail


@dataclass(frozen=True)
class ReplayedDecision:
    """One decision, with the moves in words, such as `check` or `raise 30`."""

    bot: str  # who had the seat
    position: str
    street: str
    stored: str
    now: str  # as it would be played, so after a fault the fallback
    same: bool
    fault: str | None  # its kind, if there is one now
    output: str
    view: AnyView = field(repr=False)


@dataclass(frozen=True)
class ReplayedSeat:
    """What one seat printed and was charged in the whole hand, then and now."""

    bot: str
    position: str
    source: str  # of the bot that ran now
    is_same_version: bool
    stored_output: str
    output: str
    stored_faults: list[dict[str, str]]  # each has a kind and a detail
    faults: list[dict[str, str]]


@dataclass(frozen=True)
class Replay(Tabular):
    """The result of a replay. `--json` prints these fields, without the views."""

    hand: int
    same: bool  # whether every decision is
    decisions: list[ReplayedDecision]
    seats: list[ReplayedSeat]
    earlier_hands: int
    earlier_decisions: int  # since any restart, in the hands that had no fault
    earlier_differences: int
    notes: list[str]  # sentences on why the answers may differ

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"decisions": self._data().rows}

    def __str__(self) -> str:
        details = (part for seat in self.seats for part in _details(seat))
        return plain("\n\n".join([self._table().as_text(), *details]))

    def _data(self) -> Table:
        rows = (vars(decision).items() for decision in self.decisions)
        return Table([{name: value for name, value in row if name != "view"} for row in rows])

    def _table(self) -> Table:
        rows = [
            {
                "Seat": f"{each.bot} ({each.position})",
                "Spot": view_in_words(each.view),
                "Stored": each.stored,
                "Now": each.now + f" ({each.fault})" * bool(each.fault),
                "": "same" if each.same else "DIFFERS",
            }
            for each in self.decisions
        ]
        after = f", after {counted(self.earlier_hands, 'earlier hand')}" * bool(self.earlier_hands)
        return Table(rows, f"Hand {self.hand}{after}", [*self._verdicts(), *self.notes])

    def _verdicts(self) -> Iterator[str]:
        for seat in self.seats:
            version = "the version" if seat.is_same_version else "not the version"
            yield f"{seat.bot} is replayed by {seat.source}, {version} that played."
        if not self.decisions:
            yield "There was no decision to make."
        if self.earlier_decisions:
            made = counted(self.earlier_decisions, "earlier decision")
            yield f"Of {made}, {self.earlier_differences or 'none'} came out differently."


def move_in_words(move: Move, view: AnyView) -> str:
    """Name a move as `spot` reads it."""
    if label := dict(view.choices).get(action_of(move.kind, move.amount)):
        return str(label[:1].lower() + label[1:])
    return f"{move.kind} {move.amount}" if move.kind in ("bet", "raise") else move.kind


def listed(faults: Sequence[Fault]) -> list[dict[str, str]]:
    return [{"kind": kind, "detail": detail} for kind, detail in faults]


def _details(seat: ReplayedSeat) -> Iterator[str]:
    who = f"{seat.bot} ({seat.position})"
    if seat.stored_output or seat.output:
        lines = zip_longest(seat.stored_output.splitlines(), seat.output.splitlines())
        yield Table(
            [{f"Stored output of {who}": then, "Now": now} for then, now in lines]
        ).as_text()
    for when, faults in (("Stored fault", seat.stored_faults), ("Fault now", seat.faults)):
        for fault in faults:
            yield f"{when} by {who}: {fault['kind']}\n{indent(fault['detail'], '  ')}"
