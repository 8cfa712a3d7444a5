"""Stored hands for data tools: CSV with a row a player, and JSON Lines with an object a hand."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from arena._support.spreadsheet import write_csv
from arena.games.actions import BETTING_MOVES
from arena.hands.formats.amounts import in_units
from storage.hands import UNKNOWN_STACK
from storage.records import StoredHand

HAND_FIELDS = (
    "hand_id", "tournament", "game", "deal", "rotation",
    "big_blind", "board", "street", "pot", "showdown", "all_in",
)  # fmt: skip
SEAT_FIELDS = ("position", "bot", "cards", "stack", "blind", "ante", "won", "won_bb")

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=float).encode


def write_seats(file: IO[str], hands: Iterable[StoredHand]) -> None:
    """Write a row for each player, with its own actions and a slash between streets."""

    def rows() -> Iterator[tuple[Any, ...]]:
        for stored in hands:
            of_hand = _of_hand(stored)
            for of_seat, actions in zip(_of_seats(stored), _actions(stored), strict=True):
                yield *of_hand, *of_seat, actions

    write_csv(file, (*HAND_FIELDS, *SEAT_FIELDS, "actions"), rows())


def write_json_lines(file: IO[str], hands: Iterable[StoredHand]) -> None:
    for stored in hands:
        fields = dict(zip(HAND_FIELDS, _of_hand(stored), strict=True))
        fields["seats"] = [dict(zip(SEAT_FIELDS, seat, strict=True)) for seat in _of_seats(stored)]
        fields["actions"] = [
            {"street": street, "position": actor, "kind": kind, "amount": in_units(chips, stored)}
            for street, actor, kind, chips in stored.moves
        ]
        file.write(f"{_encode(fields)}\n")


def _of_hand(stored: StoredHand) -> tuple[Any, ...]:
    hand = stored.hand
    big_blind, pot = in_units(hand.big_blind, stored), in_units(hand.pot, stored)
    origin = (stored.id, stored.event, stored.game, hand.deal, stored.rotation)
    return *origin, big_blind, hand.board, hand.street, pot, hand.showdown, hand.all_in


def _of_seats(stored: StoredHand) -> Iterator[tuple[Any, ...]]:
    hand = stored.hand
    seats = zip(
        stored.labels, hand.cards, hand.stacks, hand.blinds, hand.antes, hand.won, strict=True
    )
    for position, (label, cards, stack, blind, ante, won) in enumerate(seats):
        known_stack = None if stack == UNKNOWN_STACK else in_units(stack, stored)
        amounts = (in_units(chips, stored) for chips in (blind, ante, won))
        yield position, label, cards, known_stack, *amounts, won / hand.big_blind


def _actions(stored: StoredHand) -> list[str]:
    """Spell out each position's actions, as in `call 10, call 30 / check, fold`."""
    streets: list[dict[str, list[str]]] = [{} for _ in stored.labels]
    # The amount of a move that is no bet may stand for a choice, of which 0 is one.
    with_amounts = (
        () if stored.description.is_banked else stored.description.kinds[len(BETTING_MOVES) :]
    )
    for street, position, kind, chips in stored.moves:
        action = f"{kind} {in_units(chips, stored)}" if chips or kind in with_amounts else kind
        streets[position].setdefault(street, []).append(action)
    return [" / ".join(map(", ".join, each.values())) for each in streets]
