"""A hand as the frames of a drawn table, for a person who plays it or one who replays it.

As a hand goes on its frames are only added to, so a browser can play out those that are new.
"""

from collections.abc import Sequence
from decimal import Decimal

from arena.games import GAMES
from arena.games.blackjack import BlackjackView
from arena.games.cards import UNKNOWN, Cards, split_cards
from arena.games.views import Outcome, View
from arena.hands.narration.frame import Frame, HandSoFar
from arena.hands.narration.frames_blackjack import blackjack_frames
from arena.hands.narration.frames_poker import poker_frames
from arena.hands.narration.ledger import Ledger
from storage.records import HandRecord, StoredHand, pack_moves

Seen = View | BlackjackView | Outcome


def frames_of(hand: HandSoFar) -> list[Frame]:
    return list((blackjack_frames if GAMES[hand.game].is_banked else poker_frames)(hand))


def stored_frames(stored: StoredHand) -> list[Frame]:
    """Every card that `stored` holds is face up from the deal on."""
    details = stored.details or {}
    shown = list(map(split_cards, details.get("shown", stored.hand.cards)))
    mucked, chip = details.get("mucked", ()), Decimal(details.get("chip", 1))
    return frames_of(HandSoFar(stored.game, stored.labels, stored.hand, None, shown, mucked, chip))


def live_frames(seen: Seen, labels: Sequence[str]) -> list[Frame]:
    """From what a bot in one seat is told, so no hidden card can get in. Labels are by seat."""
    setup = seen.setup
    record = HandRecord(
        deal=None,
        big_blind=setup.big_blind,
        board=seen.dealer_card if isinstance(seen, BlackjackView) else "".join(seen.board),
        street="",
        pot=0,
        showdown=False,
        all_in=False,
        moves=pack_moves(seen.history),
        seats=setup.seats,
        stacks=setup.stacks,
        blinds=setup.blinds,
        antes=setup.antes,
        cards=list(map("".join, _face_up(seen))),
        won=(),
    )
    names = [labels[seat] for seat in setup.seats]
    if not isinstance(seen, Outcome):
        return frames_of(HandSoFar(setup.game, names, record, actor=seen.position))
    record = record._replace(showdown=any(seen.shown), won=seen.won)
    if not GAMES[setup.game].is_banked:
        record = record._replace(pot=_matched_chips(record))
    return frames_of(HandSoFar(setup.game, names, record, shown=seen.shown))


def _face_up(seen: Seen) -> list[Cards]:
    """By position, what this player could see before the end."""
    others: list[Cards]
    if isinstance(seen, BlackjackView):
        own, others = seen.cards, [(card,) for card in seen.upcards]
    elif isinstance(seen, Outcome) and GAMES[seen.setup.game].is_banked:
        own, others = seen.hole, [cards[:1] for cards in seen.shown]
    else:
        own, others = seen.hole, [(UNKNOWN,) * len(seen.hole)] * len(seen.setup.seats)
    return [own if position == seen.position else cards for position, cards in enumerate(others)]


def _matched_chips(record: HandRecord) -> int:
    """The pot without a bet that nobody called, which an `Outcome` does not give."""
    ledger = Ledger(record)
    ledger.play_through()
    paid = sorted(stack - ledger.behind(position) for position, stack in enumerate(record.stacks))
    return ledger.pot - (paid[-1] - paid[-2])
