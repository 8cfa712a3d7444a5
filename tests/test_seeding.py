"""A test that names no seed still plays the same hands in every run."""

import sys
from subprocess import check_output

import pytest

import arena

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
