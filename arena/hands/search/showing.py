"""One stored hand, in words or as data."""

from numbers import Integral
from typing import Any

from arena._support.database import Location, open_database
from arena.errors import ArenaError
from arena.hands.narration.decisions import Decision, decisions_of
from arena.hands.narration.telling import tell
from storage.database import Database
from storage.hands import UNKNOWN_STACK, HandNotes, hands_by_id, read_notes
from storage.records import StoredHand


def show_hand(hand_id: int, *, db: Location = None) -> str:
    """The text that `arena show` prints."""
    with open_database(db) as database:
        return hand_text(database, hand_id)


def read_decisions(hand_id: int, *, db: Location = None) -> list[Decision]:
    with open_database(db) as database:
        stored = stored_hand(database, hand_id)
        return decisions_of(stored, read_notes(database, stored.id).dealer)


def hand_text(database: Database, hand_id: int) -> str:
    """Tell a hand. Names and output are as their owners wrote them, so escape the text."""
    stored = stored_hand(database, hand_id)
    return tell(stored, read_notes(database, stored.id))


def hand_data(database: Database, hand_id: int) -> dict[str, Any]:
    stored = stored_hand(database, hand_id)
    return as_data(stored, read_notes(database, stored.id))


def as_data(stored: StoredHand, notes: HandNotes) -> dict[str, Any]:
    """Turn a hand into data for JSON. Amounts are chips, each worth `chip` in its file."""
    hand = stored.hand
    names = stored.positions
    seats = [
        {
            "bot": stored.labels[position],
            "position": name,
            "stack": None if hand.stacks[position] == UNKNOWN_STACK else hand.stacks[position],
            "blind": hand.blinds[position],
            "ante": hand.antes[position],
            "cards": hand.cards[position],
            "won": hand.won[position],
            "faults": [
                {"kind": kind, "detail": detail}
                for at, kind, detail in notes.faults
                if at == position
            ],
            "output": dict(notes.outputs).get(position, ""),
            "notes": [
                {"move": move, **note._asdict()}
                for at, move, note in notes.on_moves
                if at == position
            ],
        }
        for position, name in enumerate(names)
    ]
    return {
        "id": stored.id,
        "tournament": stored.event,
        "game": stored.game,
        "chip": float((stored.details or {}).get("chip", 1)),
        "big_blind": hand.big_blind,
        "board": hand.board,
        "pot": hand.pot,
        "showdown": hand.showdown,
        "seats": seats,
        "actions": [
            {"street": street, "position": names[position], "kind": kind, "amount": amount}
            for street, position, kind, amount in stored.moves
        ],
    }


def stored_hand(database: Database, hand_id: object) -> StoredHand:
    """Read the hand that a user named, or say that there is none."""
    found = list(hands_by_id(database, [int(hand_id)])) if isinstance(hand_id, Integral) else []
    if not found:
        raise ArenaError(f"There is no hand {hand_id!r} in {database.name}. See `arena hands`.")
    return found[0]
