"""A test that names no seed still plays the same hands in every run."""

import json
import sys
from random import Random
from subprocess import check_output

import pytest
from gymnasium.spaces import Discrete

import arena
from tests.support.commands import sql
from tests.support.server import serving

DRAW = "import arena; print(arena.compare('caller', 'bluffer', hands=2, workers=1).seed)"


@pytest.mark.slow
def test_the_first_seed_drawn_is_always_the_same_here_and_in_a_command():
    first, second = (arena.compare("caller", "bluffer", hands=2, workers=1) for _ in range(2))
    assert first.seed == check_output([sys.executable, "-c", DRAW], text=True).strip()
    assert second.seed != first.seed


@pytest.mark.slow
def test_outside_the_tests_each_seed_is_new(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    assert len({check_output([sys.executable, "-c", DRAW]) for _ in range(2)}) == 2


def test_a_hand_and_a_gymnasium_space_with_no_seed_are_always_the_same():
    assert arena.new_hand().holes == arena.new_hand().holes
    assert Discrete(10).seed() == Random(0).getrandbits(128)


@pytest.mark.slow
def test_a_servers_seeds_do_not_depend_on_how_often_it_was_polled():
    def seeds(polls):
        with serving(f"--db={polls}.db") as server:
            for _ in range(2):
                for _ in range(polls):
                    server.page("/play")
                server.organise("POST", "/api/tournaments", kind="ladder", bots=[])
        stored = sql("SELECT settings FROM events ORDER BY id", db=f"{polls}.db")
        return [json.loads(each)["seed"] for (each,) in stored]

    first, second = seeds(polls=0)
    assert first != second
    assert seeds(polls=2) == [first, second]
