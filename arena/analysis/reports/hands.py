"""Choosing the biggest hands."""

from collections import Counter
from typing import NamedTuple

from arena.analysis.reports.privacy import read_public_notes
from arena.hands.narration.telling import tell
from storage.database import Database
from storage.filters import HandFilter
from storage.hands import hands_by_id
from storage.records import StoredHand
from storage.search import Order, search

SHOWN = 10
CANDIDATES = 5000
MAX_LINES = 300  # two bots that always raise can make thousands of moves in one hand


class BigHand(NamedTuple):
    stored: StoredHand
    winner: int  # the position that won the most
    loser: int
    story: str


def biggest_hands(database: Database, event: int) -> list[BigHand]:
    """Choose the biggest hands, one for each deal. Among equally big ones, winners take turns."""
    found = search(database, HandFilter(event=event, still_counting=True), Order("pot"), CANDIDATES)
    candidates = sorted(hands_by_id(database, (find.hand_id for find in found)), key=_smallness)
    turns: Counter[tuple[object, str]] = Counter()
    by_deal: dict[int, tuple[tuple[float, float], int, StoredHand]] = {}
    for stored in candidates:
        hand, size = stored.hand, _smallness(stored)
        deal = stored.id if hand.deal is None else hand.deal
        if deal not in by_deal:
            winner = stored.labels[hand.won.index(max(hand.won))]
            turns[size, winner] += 1
            by_deal[deal] = (size, turns[size, winner], stored)
    return [_told(database, stored) for *_, stored in sorted(by_deal.values())[:SHOWN]]


def _smallness(stored: StoredHand) -> tuple[float, float]:
    """Return a key that sorts big pots first, and a split pot after an equal one that was won."""
    hand = stored.hand
    return -hand.pot / hand.big_blind, -max(hand.won) / hand.big_blind


def _told(database: Database, stored: StoredHand) -> BigHand:
    loser, *_, winner = sorted(range(len(stored.labels)), key=stored.hand.won.__getitem__)
    lines = tell(stored, read_public_notes(database, stored.id)).splitlines()
    if len(lines) > MAX_LINES:
        lines[MAX_LINES // 2 : -MAX_LINES // 2] = [f"  … `arena show {stored.id}` has the rest"]
    return BigHand(stored, winner, loser, "\n".join(lines))
