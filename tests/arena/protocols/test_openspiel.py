"""An OpenSpiel policy is a bot, with the exploitability that OpenSpiel gives it."""

import pickle
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python.policy import (
    TabularPolicy,
    UniformRandomPolicy,
    python_policy_to_pyspiel_policy,
)

import arena
from arena import ArenaError, from_openspiel
from tests.support.commands import sql

NO_SUITS = "leduc_poker(suit_isomorphism=True)"


def uniform(game):
    return UniformRandomPolicy(game), pyspiel.UniformRandomPolicy(game)


def random(game):
    """Every information state has its own chances, so it looks at suits if there are any."""
    policy = TabularPolicy(game)
    weights = policy.legal_actions_mask * np.random.default_rng(1).random(
        policy.legal_actions_mask.shape
    )
    policy.action_probability_array = weights / weights.sum(axis=1, keepdims=True)
    return policy, python_policy_to_pyspiel_policy(policy)


def cfr(game):
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(5):
        solver.evaluate_and_update_policy()
    return (solver.tabular_average_policy(),) * 2


@pytest.mark.parametrize("make", [uniform, random, cfr])
@pytest.mark.parametrize(
    "name",
    ["kuhn_poker", *(pytest.param(x, marks=pytest.mark.slow) for x in ("leduc_poker", NO_SUITS))],
)
def test_the_exploitability_is_the_same_here_as_there(name, make):
    game = pyspiel.load_game(name)
    policy, in_cpp = make(game)
    bot = from_openspiel(policy, None if hasattr(policy, "game") else game)
    bot.save("saved.json")
    for each in (bot, "saved.json"):
        result = arena.exploit(each, game=name.partition("_")[0], isolation="none")
        assert result.exact
        assert result.exploitability == pytest.approx(
            pyspiel.exploitability(game, in_cpp), abs=1e-9
        )


@pytest.mark.slow
def test_it_plays_in_isolation_and_neither_it_nor_the_arena_imports_openspiel():
    bot = from_openspiel(UniformRandomPolicy(pyspiel.load_game(NO_SUITS)))
    board = arena.run_tournament([{"theirs": bot}, "caller"], game="leduc", hands=40, workers=1)
    assert {standing.bot for standing in board.standings} == {"theirs", "caller"}
    assert sql("SELECT count(*) FROM faults") == [(0,)]
    code = (
        "import pickle, sys, arena.protocols.openspiel; pickle.load(sys.stdin.buffer);"
        "print([name for name in sys.modules if name.startswith(('pyspiel', 'open_spiel'))])"
    )
    found = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(bot))
    assert found.strip() == b"[]"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kuhn_poker(players=3)", "with players=3, and the arena plays it only with players=2"),
        ("leduc_poker(players=3)", "with players=3"),
        ("leduc_poker(starting_player=1)", "with starting_player=1"),
        ("leduc_poker(action_mapping=True)", "with action_mapping=True"),
        ("tic_tac_toe", "must be for kuhn_poker or leduc_poker, not tic_tac_toe"),
    ],
)
def test_a_policy_for_other_rules_is_refused(name, message):
    with pytest.raises(ArenaError, match=message):
        from_openspiel(UniformRandomPolicy(pyspiel.load_game(name)))


def test_a_policy_that_does_not_fit_its_game_is_refused():
    kuhn, leduc, no_suits = map(pyspiel.load_game, ("kuhn_poker", "leduc_poker", NO_SUITS))
    solver, lopsided = pyspiel.CFRSolver(kuhn), TabularPolicy(kuhn)
    lopsided.action_probability_array[:] = 0.7
    for arguments, message in [
        ((solver, kuhn), "give its average_policy"),
        ((solver.average_policy(),), "Give the policy's game too"),
        ((solver.average_policy(), "kuhn_poker"), "Give the policy's game too"),
        ((solver.average_policy(), leduc), "no answer at .*Was it made for leduc_poker"),
        ((TabularPolicy(kuhn, players=[0]),), "no answer at .*for both players"),
        ((UniformRandomPolicy(leduc), no_suits), r"was made for leduc_poker\(\), not for"),
        ((pyspiel.UniformRandomPolicy(leduc), no_suits), "no answer at"),
        ((lopsided,), "add up to 1.4"),
    ]:
        with pytest.raises(ArenaError, match=message):
            from_openspiel(*arguments)
    with pytest.raises(ArenaError, match=r"must end in \.json"):
        from_openspiel(TabularPolicy(kuhn)).save("policy.py")
