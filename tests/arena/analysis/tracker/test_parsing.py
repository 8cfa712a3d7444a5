"""A batch's arrays hold what the hands do when they are read one by one."""

import json

import pytest

from arena import import_hands, run_tournament
from arena._support.database import open_database
from arena.analysis.tracker.parsing import NO_CARD, UNKNOWN_CARD, parsed
from arena.games.cards import CARD_NUMBERS, split_cards
from storage import spans
from storage.batches import snapshot_of
from storage.filters import HandFilter
from storage.hands import read_hands
from tests.support.commands import sql
from tests.support.histories import SPLIT_POT, edited, write_hands


def numbers_of(cards, width):
    numbers = [CARD_NUMBERS.get(card, UNKNOWN_CARD) for card in split_cards(cards)]
    return numbers + [NO_CARD] * (width - len(numbers))


@pytest.mark.slow
def test_batches_have_each_hands_own_stakes_cards_and_moves(monkeypatch):
    field, here = ["random", "bluffer", "caller"], {"seed": 1, "workers": 1, "isolation": "none"}
    run_tournament(field, hands=20, **here)
    run_tournament(field, hands=20, ante=1, **here)
    run_tournament(field, seats=3, hands=30, stack=300, **here)
    run_tournament(field, format="freezeout", seats=3, games=3, stack=300, **here)
    halves = edited(("103, 102", "102.5, 102.5"), ("p1 7c2d", "p1 ????"))
    import_hands(write_hands("few.phhs", SPLIT_POT, halves))
    # A person's session has a match for each hand, and stacks that may carry over.
    run_tournament(field[:2], hands=2, **here)
    sql("UPDATE seats SET stack = 1234 WHERE hand_id = (SELECT max(id) FROM hands)")
    monkeypatch.setattr(spans, "BATCH_HANDS", 25)

    for where in (HandFilter(game="holdem"), HandFilter(game="holdem", min_pot=3, bot="random")):
        with open_database(None) as database, snapshot_of(database) as snapshot:
            batches = list(snapshot.batches(where, parsed))
            stored = sorted(read_hands(database, where))
        hands = [each.hand for each in stored]
        of_hands = {
            "id": [each.id for each in stored],
            "big_blind": [hand.big_blind for hand in hands],
            "pot": [hand.pot for hand in hands],
            "board": [numbers_of(hand.board, 5) for hand in hands],
            "moves": [code for hand in hands for code in json.loads(hand.moves)],
        }
        of_seats = {
            "stack": [chips for hand in hands for chips in hand.stacks],
            "blind": [chips for hand in hands for chips in hand.blinds],
            "ante": [chips for hand in hands for chips in hand.antes],
            "won": [chips for hand in hands for chips in hand.won],
            "hole": [numbers_of(cards, 2) for hand in hands for cards in hand.cards],
            "chosen": [where.bot in (None, label) for each in stored for label in each.labels],
        }
        assert len(batches) > 5
        for part, columns in enumerate([of_hands, of_seats]):
            for name, expected in columns.items():
                found = [x for batch in batches for x in getattr(batch[part], name).tolist()]
                assert found == expected, name
