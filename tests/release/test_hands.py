"""A seed gives the hands that it gave in the first release, in every kind of event."""

import pytest

import arena
from tests.release.golden import IN_PROCESS, check, copy_users_files, hands_of


def field(size):
    """Users' bots alone, so that a new revision of a bundled bot leaves these records standing."""
    return [f"bot{number}=sparring.py,boldness={number / 40}" for number in range(size)]


TOURNAMENTS = {
    "heads-up": (field(3), {"hands": 2100}),
    "odd-stakes": (field(2), {"hands": 40, "blinds": "2/7", "ante": 3, "stack": 55}),
    "six-seats": (field(6), {"seats": 6, "hands": 1200}),
    "nine-seats": (field(2), {"seats": 9, "hands": 18, "game": "limit"}),
    "balanced-selection": (field(12), {"seats": 4, "hands": 8}),
    "gauntlet": (field(3), {"format": "gauntlet", "seats": 3, "hands": 30}),
    "freezeout": (field(4), {"format": "freezeout", "seats": 4, "games": 8, "level_hands": 3}),
    "leduc": (field(2), {"game": "leduc", "hands": 100}),
    "blackjack": (field(3), {"game": "blackjack", "hands": 100}),
    "pypokerengine": (["stock.py", "sparring.py"], {"hands": 40}),
    "faults": (["clumsy.py", "sparring.py"], {"hands": 200}),
    "aivat": (["random", "sparring.py"], {"hands": 40, "aivat": True}),
    "toml": ([], {"config": "event.toml"}),
    "yaml": ([], {"config": "gui.yaml"}),
}


@pytest.fixture(autouse=True)
def _users_files(_in_an_empty_folder):
    copy_users_files()


@pytest.mark.slow
@pytest.mark.parametrize("name", TOURNAMENTS)
def test_a_tournament(name):
    bots, options = TOURNAMENTS[name]
    arena.run_tournament(bots, seed="golden", **options, **IN_PROCESS)
    check(f"hands/{name}", hands_of(1))


@pytest.mark.slow
def test_a_tournament_of_isolated_bots():
    bots = ["stock.py", "sparring.py"]
    arena.run_tournament(bots, seed="golden", hands=40, workers=2, time_limit=60)
    check("hands/isolated", hands_of(1))


@pytest.mark.slow
@pytest.mark.parametrize(("size", "seats"), [(3, 2), (11, 4)])
def test_a_late_entry(size, seats):
    *bots, late = field(size + 1)
    arena.run_tournament(bots, seed="golden", seats=seats, hands=2 * seats, **IN_PROCESS)
    arena.run_tournament([late], resume=True, workers=1)
    check(f"hands/late-entry-at-{seats}-seats", hands_of(1))


@pytest.mark.parametrize("options", [{}, {"against": "sparring.py"}, {"match_deals": 10}], ids=str)
def test_a_comparison(options):
    arena.compare(*field(2), seed="golden", hands=80, **options, **IN_PROCESS)
    check("-".join(["hands/comparison", *options]), hands_of(1))


def test_a_training_run():
    options = {"game": "limit", "hands": 60, "every": 30, "test_hands": 10}
    arena.train("qlambda", against="sparring.py", seed="golden", **options, **IN_PROCESS)
    check("hands/training", hands_of(1))
