"""The index of hands finds just what a search of the database does."""

from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from arena import import_hands, run_sql, run_tournament
from arena._support.database import open_database
from arena.games.spot_words import FACINGS, HOLDINGS
from arena.hands.search.filters import hand_filter
from arena.server.season import hand_index
from arena.server.season.hand_index import HandIndex
from arena.server.season.overview import overview_of
from storage import spans
from storage.schema import entries
from storage.search import Order, search
from tests.support.databases import database_in
from tests.support.histories import SPLIT_POT, edited, write_hands

pytestmark = pytest.mark.slow

FIELD = ["random", "bluffer", "caller"]
HEADS_UP, FOUR_SEATS, FREEZEOUT, OMAHA, IMPORT, LEDUC = range(1, 7)
FILTERS = {
    "position": ["BTN", "SB", "BB", "CO"],
    "cards": ["TT+, AKs", "22+, A2+, K2+", "AsKd"],
    "street": ["preflop", "flop", "turn", "river"],
    "showdown": [True, False],
    "all_in": [True, False],
    "min_pot": [2, 4.5, 40],
    "max_pot": [40, 200],
    "min_result": [-20, -1, 0],
    "max_result": [0, 0.25, 20],
    "action": ["fold", "check", "call", "bet", "raise"],
    "facing": FACINGS,
    "holding": HOLDINGS[1:],
    "in_position": [True, False],
    "still_counting": [True],
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    common = {"db": (db := database_in(folder)), "seed": 1, "workers": 1, "isolation": "none"}
    run_tournament([*FIELD, "old=random"], hands=100, **common)
    run_tournament([*FIELD, "a=random"], seats=4, hands=240, stack=200, ante=1, **common)
    run_tournament(FIELD, format="freezeout", seats=3, games=6, stack=300, **common)
    run_tournament(FIELD, game="omaha", hands=40, **common)
    halves = edited(("103, 102", "102.5, 102.5"), ("p1 7c2d", "p1 ????"))
    import_hands(write_hands(str(folder / "few.phhs"), SPLIT_POT, halves), db=db)
    run_tournament(FIELD[:2], game="leduc", hands=200, **common)
    with open_database(db) as database, database.writing() as connection:
        connection.execute(entries.update().filter_by(label="old").values(superseded=True))
    return db


@pytest.fixture
def database(db, monkeypatch):
    monkeypatch.setattr(spans, "BATCH_HANDS", 70)
    with open_database(db) as database:
        yield database


def indexed(database, overview):
    """Make an index, and let it read all that it will of an event."""
    index = HandIndex(database)
    index.search(overview, hand_filter(database, {"tournament": overview.id}), Order(), 1)
    if index.building:
        index.building.result()
    return closing(index)


def random_search(rng, database, overview):
    labels = sorted(overview.entries.values())
    choices = FILTERS | {"bot": labels, "opponent": labels}
    if overview.id == OMAHA:
        del choices["holding"]
    names = rng.sample(sorted(choices), rng.choice([0, 1, 1, 2, 2, 3]))
    filters = {name: rng.choice(choices[name]) for name in names}
    where = hand_filter(database, filters | {"tournament": overview.id})
    if rng.random() < 0.2:  # as for a team
        where = where._replace(matches=frozenset(rng.sample(range(1, 40), 20)))
    order = Order(rng.choice(["id", "pot", "result"]), rng.random() < 0.5)
    return where, order, rng.choice([1, 3, 40, 1000])


@pytest.mark.parametrize(
    ("event", "block", "state"),
    [
        (HEADS_UP, 150, "finished"),
        (HEADS_UP, 250, "running"),  # whose last matches are left to the database
        (FOUR_SEATS, 100, "finished"),
        (FREEZEOUT, 5, "finished"),
        (OMAHA, 50, "finished"),
        (IMPORT, 1, "finished"),
    ],
)
def test_every_search_finds_what_the_database_does(database, monkeypatch, event, block, state):
    monkeypatch.setattr(hand_index, "BLOCK_HANDS", block)
    overview = replace(overview_of(database, event, None), state=state)
    rng, with_finds, from_blocks = Random(event), 0, 0

    def noted(database, where, order, count):
        nonlocal from_blocks
        from_blocks -= where.after_match is None
        return search(database, where, order, count)

    with indexed(database, overview) as index:
        monkeypatch.setattr(hand_index, "search", noted)
        for _ in range(80):
            asked, from_blocks = random_search(rng, database, overview), from_blocks + 1
            found = index.search(overview, *asked)
            assert found == search(database, *asked), asked
            with_finds += bool(found)
    assert with_finds > 20
    assert from_blocks > 60


def test_versions_and_faults_are_not_overlooked(db, database, monkeypatch):
    monkeypatch.setattr(hand_index, "BLOCK_HANDS", 100)
    overview = overview_of(database, HEADS_UP, None)
    query = "SELECT version FROM bots JOIN entries ON bot_id = bots.id WHERE label = 'caller'"
    version = run_sql(query, db=db)[0]["version"]
    with indexed(database, overview) as index:
        for filters, seats in (({"version": version[:6]}, 300), ({"fault": "crash"}, 0)):
            where = hand_filter(database, filters | {"tournament": HEADS_UP})
            assert len(index.search(overview, where, Order(), 1000)) == seats


def test_hands_that_do_not_fit_are_left_to_the_database(database, monkeypatch):
    monkeypatch.setattr(hand_index, "BLOCK_HANDS", 100)
    monkeypatch.setattr(hand_index, "MOST_BYTES", 60_000)
    overview = overview_of(database, HEADS_UP, None)
    where = hand_filter(database, {"tournament": HEADS_UP})
    with indexed(database, overview) as index:
        assert 0 < len(index._blocks[HEADS_UP]) < 6
        assert [x.hand_id for x in index.search(overview, where, Order(), 999)] == [*range(1, 601)]


@pytest.mark.parametrize(("event", "block"), [(HEADS_UP, 601), (LEDUC, 100)])
def test_a_small_event_or_another_game_has_no_index(database, monkeypatch, event, block):
    monkeypatch.setattr(hand_index, "BLOCK_HANDS", block)
    with indexed(database, overview_of(database, event, None)) as index:
        assert index.building is None
