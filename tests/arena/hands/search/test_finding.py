"""Searches agree with a plain reading of every hand, whatever shortcuts they take."""

import json
import subprocess
import sys
from random import Random

import pandas
import pytest
from pokerkit import parse_range

from arena import ArenaError, run_tournament
from arena._support.database import open_database
from arena.hands.formats.importing import import_hands
from arena.hands.search.filters import hand_filter
from arena.hands.search.finding import HandRow, find_hands
from storage import stretches
from storage.filters import HandFilter
from storage.hands import read_hands
from tests.support.bots import native
from tests.support.commands import sql
from tests.support.databases import database_in
from tests.support.histories import SPLIT_POT, edited, write_hands

STREETS = ("preflop", "flop", "turn", "river")
TABLES = {
    2: ["BB", "BTN SB"],
    3: ["SB", "BB", "BTN"],
    6: ["SB", "BB", "UTG LJ", "HJ", "CO", "BTN"],
    5: ["SB", "BB", "HJ UTG", "CO", "BTN"],
    4: ["SB", "BB", "CO UTG", "BTN"],
}
RANGES = ["TT+, AKs", "22+, A2s+, A2o+, K2s+, K2o+", "AsKd"]
COMBOS = {text: {frozenset(map(repr, combo)) for combo in parse_range(text)} for text in RANGES}
OF_A_SEAT = {
    "bot": ["random", "bluffer", "shaky", "Zoë"],
    "opponent": ["random", "caller", "José"],
    "position": ["BTN", "SB", "BB", "UTG", "CO"],
    "cards": RANGES,
    "min_result": [-1, 0, 0.25, 20, 100],
    "max_result": [100, 150],
    "fault": ["any", "crash", "resized"],
}
OF_A_HAND = {
    "tournament": [1, 2, 3, 4, 5],
    "game": ["holdem", "limit"],
    "street": STREETS,
    "showdown": [True, False],
    "all_in": [True, False],
    "min_pot": [2, 4.5, 40],
    "max_pot": [40, 200],
}
LOSSES = {"max_result": [-20, -0.5, 0]}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hands")
    act = "return [raise_to(1), CALL, FOLD, CALL][len(view.history) % 5]"
    field = ["random", "bluffer", "caller", f"shaky={native(folder / 'shaky.py', act)}"]
    common = {"db": database_in(folder), "seed": 1, "workers": 1, "isolation": "none"}
    run_tournament(field, hands=40, **common)
    run_tournament([*field, "a=random", "b=random"], seats=6, hands=72, stack=200, ante=1, **common)
    run_tournament(field[:3], game="limit", seats=3, hands=36, **common)
    run_tournament(field[:3], format="freezeout", seats=3, games=6, stack=300, **common)
    halves = edited(("103, 102", "102.5, 102.5"), ("p1 7c2d", "p1 ????"))
    import_hands(write_hands(str(folder / "few.phhs"), SPLIT_POT, halves), common["db"])
    return common["db"]


@pytest.fixture(scope="module")
def seats(db):
    """The facts about each seat, in a list for each hand."""
    faults = set(sql("SELECT hand_id, position, kind FROM faults", db=db))
    assert {kind for *_, kind in faults} == {"crash", "resized"}
    with open_database(db) as database:
        hands = sorted(read_hands(database, HandFilter()))
    return [[facts(hand, at, faults) for at in range(len(hand.labels))] for hand in hands]


def facts(stored, at, faults):
    hand, labels = stored.hand, list(stored.labels)
    folds = [move[0] for move in stored.moves if move[1:3] == (at, "fold")]
    kinds = {kind for kind in ("crash", "resized") if (stored.id, at, kind) in faults}
    return {
        "id": stored.id,
        "tournament": stored.event,
        "game": stored.game,
        "all_in": hand.all_in,
        "bot": labels.pop(at),
        "opponent": labels,
        "position": TABLES[len(hand.cards)][at].split(),
        "cards": {hand.cards[at][:2], hand.cards[at][2:]},
        "fault": kinds and {"any", *kinds},
        "pot": hand.pot / hand.big_blind,
        "result": hand.won[at] / hand.big_blind,
        "street": (hand.street, folds[0] if folds else hand.street),
        "showdown": (hand.showdown, hand.showdown and not folds),
    }


def passes(seat, name, value, of_a_seat):
    match name.split("_"):
        case ["min", what]:
            return seat[what] >= value
        case ["max", what]:
            return seat[what] <= value
        case ["opponent" | "position" | "fault"]:
            return value in seat[name]
        case ["cards"]:
            return seat[name] in COMBOS[value]
        case ["street"]:
            return STREETS.index(seat[name][of_a_seat]) >= STREETS.index(value)
        case ["showdown"]:
            return seat[name][of_a_seat] == value
    return seat[name] == value


def expected(seats, filters, sort, reverse):
    of_a_seat = any(name in OF_A_SEAT for name in filters)
    pick = min if (sort, reverse) == ("result", True) else max
    rows = [
        seat
        for hand in seats
        for seat in (hand if of_a_seat else [pick(hand, key=lambda seat: seat["result"])])
        if all(passes(seat, *each, of_a_seat) for each in filters.items())
    ]
    rows.sort(key=lambda seat: seat["id"] if sort == "id" else -seat[sort])
    return [(seat["id"], seat["bot"], seat["result"]) for seat in rows[:: -1 if reverse else 1]]


def random_filters(rng):
    choices = OF_A_SEAT | OF_A_HAND | rng.choice([{}, LOSSES])
    names = rng.sample(sorted(choices), rng.choice([0, 1, 1, 2, 2, 3]))
    filters = {name: rng.choice(choices[name]) for name in names}
    if "tournament" in filters:  # which a bot may not have entered
        filters.pop("bot", None), filters.pop("opponent", None)
    if filters.get("max_result", 100) < 100:
        filters.pop("min_result", None)
    return filters


@pytest.mark.slow
def test_every_page_is_that_of_a_plain_reading(db, seats, monkeypatch):
    monkeypatch.setattr(stretches, "SHORTEST", 60)
    rng, full_pages = Random(1), 0
    for _ in range(300):
        filters = random_filters(rng)
        order = {"sort": rng.choice(["id", "pot", "result"]), "reverse": rng.random() < 0.5}
        limit, page = rng.choice([(1, 1), (3, 1), (5, 2), (40, 1), (1000, 1)])
        wanted = expected(seats, filters, **order)[limit * (page - 1) : limit * page]
        rows = find_hands(db=db, limit=limit, page=page, **order, **filters)
        assert [(row.id, row.bot, row.won_bb) for row in rows] == wanted, (filters, order)
        full_pages += len(rows) == limit
    assert full_pages > 100


@pytest.mark.slow
def test_streamed_hands_pass_the_same_filters(db, seats):
    rng = Random(2)
    with open_database(db) as database:
        for filters in (random_filters(rng) for _ in range(60)):
            ids = sorted(hand.id for hand in read_hands(database, hand_filter(database, filters)))
            assert ids == sorted({row[0] for row in expected(seats, filters, "id", False)})


@pytest.mark.slow
def test_the_view_of_results_agrees_with_the_rows(db):
    query = (
        "SELECT hand_id, position_name, last_street, saw_showdown, pot_bb, won_bb FROM results"
        " ORDER BY hand_id, position"
    )
    assert sql(query, db=db) == [
        (row.id, row.position, row.street, row.showdown, row.pot_bb, row.won_bb)
        for row in find_hands(db=db, min_result=-1000)
    ]
    for name, cards in sql("SELECT starting_hand, cards FROM results", db=db):
        if "?" in cards:
            assert name is None
        else:
            combos = [set(map(repr, combo)) for combo in parse_range(name)]
            assert {cards[:2], cards[2:]} in combos
            assert "23456789TJQKA".index(name[0]) >= "23456789TJQKA".index(name[1])


def test_pandas_takes_the_rows(db):
    frame = pandas.DataFrame(find_hands(db=db, bot="bluffer", tournament=1))
    assert list(frame) == list(HandRow._fields)
    query = "SELECT sum(won_bb) FROM results WHERE bot = 'bluffer' AND event_id = 1"
    assert (len(frame), frame.won_bb.sum()) == (120, pytest.approx(sql(query, db=db)[0][0]))


def test_the_command_prints_a_table_or_json(db, cli):
    command = ("hands", "--db", db, "--bot", "José", "--position", "bb", "--sort", "result")
    row = " ".join(cli(*command).stdout.splitlines()[2].split()[1:])
    assert row == "José BB AsKd Ad9h8s4c3d showdown 4.5 0.3 Zoë, Łukasz"
    first, second = json.loads(cli(*command, "--json").stdout)
    assert (first["won_bb"], second["won_bb"], first["opponents"]) == (0.3, 0.25, ["Zoë", "Łukasz"])
    assert cli(*command, "--page", 10**30).stderr == "No more hands match.\n"
    assert json.loads(cli(*command, "--all-in", "--json").stdout) == []


def test_a_search_loads_nothing_slow():
    code = (
        "import sys, arena.cli, arena.hands.narration.telling, arena.hands.search.finding\n"
        "import storage.catalog, storage.search, storage.sqlite\n"
        "print(*{'sqlalchemy', 'alembic', 'numpy', 'numba', 'rich'} & sys.modules.keys(), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bot": "blufer"}, "no bot 'blufer' in .*Did you mean 'bluffer'"),
        ({"opponent": "zoe"}, "Did you mean 'Zoë'"),
        ({"bot": "x' OR 1 --", "tournament": 3}, "tournament 3. Choose from: bluffer, caller, ra"),
        ({"tournament": 9}, "no tournament 9"),
        ({"tournament": "last"}, "by its number"),
        ({"position": "dealer"}, "no position 'dealer'. Choose from: UTG"),
        ({"cards": "AKx"}, "not a part of a range"),
        ({"street": "fifth"}, "no street"),
        ({"fault": "slow"}, "Choose from: any, crash"),
        ({"showdown": "no"}, "True or False"),
        ({"min_pot": 10, "max_pot": 5}, "No pot is at least 10 and at most 5"),
        ({"min_result": float("nan")}, "number of big blinds"),
        ({"minpot": 1}, "Did you mean 'min_pot'"),
        ({"sort": "luck"}, "Choose from: id, pot, result"),
        ({"limit": 0}, "whole number from 1"),
        ({"page": 1.5}, "whole number from 1"),
    ],
)
def test_bad_options_are_named(db, options, message):
    with pytest.raises(ArenaError, match=message):
        find_hands(db=db, **options)
