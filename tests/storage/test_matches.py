from pathlib import Path

import pytest

from arena import run_tournament
from arena.engine.matches.play import play_match
from arena.tournaments.starting import prepared
from storage.database import Database
from storage.matches import save_matches
from storage.records import HandRecord, MatchKey, MatchRecord, NoteRecord, SeatTotals, unpack_totals
from tests.support.bots import native
from tests.support.commands import sql
from tests.support.databases import database_in
from tests.support.hands import described


def test_plain_sql_reaches_every_action():
    run_tournament(["bluffer", "caller"], game="limit", hands=2, seed=1, workers=1)
    (hand,) = sql("SELECT hand_id FROM results WHERE bot = 'bluffer' AND position = 1")[0]
    query = "SELECT number, street, position, kind, amount FROM actions WHERE hand_id = ?"
    assert sql(query, hand)[:5] == [
        (1, "preflop", 1, "raise", 20),
        (2, "preflop", 0, "call", 20),
        (3, "flop", 0, "check", 0),
        (4, "flop", 1, "bet", 10),
        (5, "flop", 0, "call", 10),
    ]
    assert sql("SELECT pot, street, showdown FROM hands WHERE id = ?", hand) == [(140, "river", 1)]
    assert sql("SELECT id, game FROM tournaments") == [(1, "limit")]


def test_the_totals_can_be_rebuilt_from_the_hands():
    run_tournament(["random", "bluffer"], seats=3, hands=300, seed=1, workers=1)
    totals = sql("SELECT match_id, seat, deal_totals FROM match_seats")
    assert len(totals) == 2 * 2 * 3 * 3
    for match, seat, packed in totals:
        query = "SELECT won FROM seats JOIN hands ON id = hand_id WHERE match_id = ? AND seat = ?"
        from_hands = [won for (won,) in sql(f"{query} ORDER BY deal", match, seat)]
        assert from_hands == list(unpack_totals(packed))


def test_a_match_is_stored_once_and_whole_or_not_at_all():
    run_tournament(["random", "caller"], hands=10, workers=1)
    database = Database(database_in())
    save_matches(database, 1, MatchRecord(MatchKey(1, 0, 0), described("holdem"), [], [], [], []))
    with pytest.raises(AttributeError):
        save_matches(
            database, 1, MatchRecord(MatchKey(1, 5, 0), described("holdem"), [None], [], [], [])
        )
    assert sql("SELECT count(*) FROM matches") == [(2,)]


def test_matches_that_are_stored_together_get_the_rows_that_they_would_alone():
    bots = [native("noisy.py", "print(view.street); raise ValueError"), "random"]
    options = {"seats": 3, "hands": 12, "seed": 1, "workers": 1, "isolation": "none"}
    with prepared(bots, None, False, options | {"db": "alone.db"}) as (alone, _):
        first, *rest = map(play_match, alone.missing_jobs())
        for match in (first, *rest):
            alone.store(match)
    with prepared(bots, None, False, options) as (together, _):
        together.store(first)
        together.store(*rest[:2], first, *rest[2:])
    assert len(rest) > 2
    for table in ("matches", "match_seats", "hands", "seats", "faults", "outputs"):
        query = f"SELECT * FROM {table} ORDER BY 1, 2"
        assert sql(query) == sql(query, db="alone.db") != []


def test_every_hand_and_seat_refers_to_what_its_match_stored():
    run_tournament(["random", "bluffer"], seats=3, hands=300, seed=1, workers=1)
    run_tournament(["random", "bluffer"], seats=3, format="freezeout", games=3, seed=1, workers=1)
    joined = """
        SELECT count(*), count(DISTINCT hands.id) FROM seats
        JOIN hands ON hands.id = seats.hand_id
        JOIN match_seats USING (match_id, seat, entry_id)
    """
    assert sql(joined) == sql("SELECT (SELECT count(*) FROM seats), sum(hand_count) FROM matches")
    assert sql("SELECT count(*) FROM hands") == sql("SELECT sum(hand_count) FROM matches")


def test_a_bots_text_is_stored_as_it_is():
    run_tournament(["random", "caller"], hands=2, workers=1)
    hand = HandRecord(None, 10, "", "preflop", 10, False, False, "[]", *[(0,)] * 4, ["AsKs"], [0.5])
    texts = ["a\tb", "a\nb", "a\rb", "\\", "\\N", "\\.", "%s 100%", "", "Zoë"]
    database, totals = Database(database_in()), [SeatTotals(1, [0.5], {})]
    for deal, text in enumerate(texts, 5):
        said = [NoteRecord(0, 0, "crash", text)]
        match = MatchRecord(MatchKey(1, deal, 0), described("holdem"), totals, [hand], said, said)
        save_matches(database, 1, match)
    stored = """
        SELECT deal, won, detail, text FROM hands JOIN seats ON id = hand_id
        JOIN faults USING (hand_id) JOIN outputs USING (hand_id) ORDER BY id
    """
    assert sql(stored) == [(None, 0.5, text, text) for text in texts]


@pytest.mark.slow
@pytest.mark.sqlite
def test_a_heads_up_hand_takes_at_most_250_bytes():
    board = run_tournament(["random", "bluffer", "caller", "equity"], hands=1500, seed=1, workers=1)
    assert Path("arena.db").stat().st_size / board.hands <= 250
