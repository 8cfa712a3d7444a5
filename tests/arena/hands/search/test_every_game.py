"""Searches, views and exports speak each game's own streets, positions, moves and cards."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from arena import ArenaError, export_hands, find_hands, run_tournament
from arena._support.database import open_database
from storage.batches import snapshot_of
from storage.filters import HandFilter
from tests.support.databases import database_in, sql

pytestmark = pytest.mark.slow

PINEAPPLE = Path(__file__).parents[4] / "examples" / "pineapple" / "open_pineapple.py"
EAST_WEST = """
from arena.games.leduc import LEDUC

GAME = LEDUC._replace(name="east-west", positions=("West", "East's"), luck=None)
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    (folder / "east_west.py").write_text(EAST_WEST)
    files = [shutil.copy(PINEAPPLE, folder), str(folder / "east_west.py")]
    common = {"db": database_in(folder), "seed": 1, "workers": 1, "isolation": "none"}
    for game in ["holdem", "omaha", "short-deck", "kuhn", *files]:
        run_tournament(["random", "caller"], game=game, hands=200, **common)
    run_tournament(["flat17", "optimal"], game="blackjack", hands=10, **common)
    return common["db"]


@pytest.fixture(scope="module")
def seats(db):
    return find_hands(db=db, min_result=-1000)


def is_suited(cards, first, second):
    return any(first + suit in cards and second + suit in cards for suit in "cdhs")


@pytest.mark.parametrize(
    ("game", "typed", "passes"),
    [
        ("kuhn", "k", lambda cards: cards == "Ks"),
        ("kuhn", "J Q", lambda cards: cards != "Ks"),
        ("short-deck", "AK", lambda cards: {*cards[::2]} == {"A", "K"}),
        ("omaha", "AA", lambda cards: cards.count("A") >= 2),
        ("omaha", "AKs", lambda cards: is_suited(cards, "A", "K")),
        ("omaha", "A♠", lambda cards: "As" in cards),
        ("omaha", "As A", lambda cards: "As" in cards and cards.count("A") >= 2),
        ("omaha", "A K 10", lambda cards: {*"AKT"} <= {*cards}),
        ("omaha", "KK+, 2", lambda x: max(map(x.count, "AK")) >= 2 or "2" in x),
        ("open-pineapple", "QQ", lambda cards: cards.count("Q") >= 2),
        ("open-pineapple", "7", lambda cards: "7" in cards),
    ],
)
def test_cards_are_read_in_the_game(db, seats, game, typed, passes):
    wanted = [seat for seat in seats if seat.game == game and passes(seat.cards)]
    assert wanted
    assert find_hands(db=db, game=game, cards=typed) == wanted


@pytest.mark.parametrize("game", ["omaha", "open-pineapple"])
@pytest.mark.parametrize("between", ["", " ", ", "])
def test_a_whole_hand_is_found_in_any_order(db, seats, game, between):
    seat = next(seat for seat in seats if seat.game == game)
    cards = [seat.cards[at : at + 2] for at in range(0, len(seat.cards), 2)]
    found = find_hands(db=db, game=game, cards=between.join(reversed(cards)))
    assert seat in found
    assert all(card in each.cards for each in found for card in cards)


def test_a_filter_leaves_out_the_games_in_which_it_means_nothing(db, seats):
    def games(**filters):
        return {row.game for row in find_hands(db=db, **filters)}

    assert games(cards="K") == {"kuhn", "east-west", "omaha", "open-pineapple"}
    assert games(street="turn") == {"holdem", "omaha", "short-deck", "open-pineapple"}
    assert games(position="first") == {"kuhn", "blackjack"}
    east = [seat for seat in seats if seat.position == "East's"]
    assert len(east) == 200
    assert find_hands(db=db, position="east's") == east
    on_the_flop = [seat for seat in east if seat.street == "flop"]
    assert find_hands(db=db, position="east's", street="FLOP") == on_the_flop


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"game": "kuhn", "street": "flop"}, "street flop is not in kuhn. Choose from: preflop."),
        ({"game": "east-west", "position": "BTN"}, "Choose from: West, East's"),
        ({"game": "kuhn", "cards": "A"}, "one rank or card, as in 'K, Q'"),
        ({"game": "open-pineapple", "cards": "AKQJ"}, "up to 3 ranks or cards"),
        ({"game": "omaha", "cards": " "}, "up to 4 ranks or cards"),
        ({"game": "kuhn", "min_pot": 3, "max_pot": 2}, "at most 2 chips"),
        ({"cards": "AKx"}, "not a part of a range"),
    ],
)
def test_what_does_not_fit_the_game_is_refused(db, filters, message):
    with pytest.raises(ArenaError, match=message):
        find_hands(db=db, **filters)


def test_the_views_and_the_exports_name_everything_alike(db, seats):
    query = (
        "SELECT position_name, last_street, saw_showdown FROM results ORDER BY hand_id, position"
    )
    assert sql(query, db=db) == [(seat.position, seat.street, seat.showdown) for seat in seats]
    export_hands("hands.jsonl", db=db)
    hands = sorted(map(json.loads, Path("hands.jsonl").read_text().splitlines()), key=hand_id)
    moves = [(hand_id(hand), *move.values()) for hand in hands for move in hand["actions"]]
    query = "SELECT hand_id, street, position, kind, amount FROM actions ORDER BY hand_id, number"
    assert sql(query, db=db) == moves
    assert {"discard", "hit", "stand"} < {kind for *_, kind, _ in moves}
    assert sql("SELECT DISTINCT amount_bb FROM actions WHERE kind = 'discard'", db=db) == [(0,)]


def hand_id(hand):
    return hand["hand_id"]


def test_a_spreadsheet_has_each_discard_among_its_players_cards(db):
    export_hands("hands.csv", db=db, game="open-pineapple", street="flop", bot="caller")
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    with Path("hands.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        discard = row["actions"].split("discard ")[1].replace(",", " ").split()[0]
        assert len(row["cards"]) == 6
        assert deck[int(discard)] in row["cards"]


@pytest.mark.parametrize("game", ["kuhn", "holdem", "omaha", "blackjack"])
def test_a_batch_has_every_card_of_every_seat(db, seats, game):
    with open_database(db) as database, snapshot_of(database) as snapshot:
        columns = snapshot.batches(HandFilter(game=game), lambda batch: batch.cards)
        held = ",".join(columns).split(",")
    assert held == [seat.cards for seat in seats if seat.game == game]
