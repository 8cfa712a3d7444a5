import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import arena
from arena import ArenaError, load_weights
from bots.nets import forward, keras_model, listed
from bots.sarsa.encoding import ENCODINGS, HITTING, STANDING
from bots.sarsa.learner import Learner
from bots.sarsa.player import DEALERS, Sarsa
from bots.sarsa.settings import PRESETS
from bots.sarsa.trainer import SarsaTrainer
from solvers.blackjack import State, exact_return
from tests.arena.games.test_blackjack import EXACT, played, start
from tests.support.commands import sql

TINY = {"hands": 2000, "every": 1000, "test_hands": 20, "seed": 1, "workers": 1}


def after_one_hand(preset, hand, given):
    """`given` maps hard totals against a ten to Q of standing and of hitting."""
    encoding = ENCODINGS[preset]
    rows = {total: encoding.row_of[State(total, False, 10)] for total in given}
    values = np.zeros((len(encoding.inputs), 2))
    values[list(rows.values())] = list(given.values())
    learner = Learner(values.tolist(), encoding, replace(PRESETS[preset], epsilon=0))
    learner.rng = Random(0)
    learner.end_hand(played(hand, learner.act).outcome(0, hand.result()))
    return {total: learner.table[row] for total, row in rows.items()}


def test_the_two_worked_steps():
    values = after_one_hand("classic", start("TT", "T23"), {12: (-1, -0.3), 15: (-1, -0.4)})
    assert values[12][HITTING] == pytest.approx(-0.306)
    values = after_one_hand("classic", start("TT", "T6"), {16: (-1, -0.45)})
    assert values[16] == pytest.approx([-1, -0.595])


@pytest.mark.parametrize(
    ("preset", "dealers", "player", "action", "target"),
    [
        ("classic", "TT", "T6", STANDING, 0),
        ("default", "TT", "T6", STANDING, -1),
        ("classic", "T6", "T6", STANDING, 1),
        ("classic", "TT", "T65", HITTING, 1 + 0.9),
        ("classic", "TA", "T65", HITTING, 0.9),
        ("default", "TT", "T65", HITTING, 1),
        ("default", "TT", "T6", HITTING, -1),
    ],
)
def test_what_the_end_of_a_hand_is_worth(preset, dealers, player, action, target):
    given = (-1, 0) if action == HITTING else (0, -1)
    values = after_one_hand(preset, start(dealers, player), {16: given})
    assert values[16][action] == pytest.approx(0.1 * target)


@pytest.mark.parametrize("dealer", DEALERS)
def test_the_shipped_weights_are_nearly_optimal_and_classic_is_not(dealer):
    default, classic = (
        exact_return(Sarsa(preset=preset).hits[dealer].__contains__, dealer == "chasing")
        for preset in ("default", "classic")
    )
    assert default > EXACT[dealer]["optimal"] - 0.005
    assert classic < EXACT[dealer]["best threshold"] + 1e-5


@pytest.mark.slow
def test_a_resumed_run_ends_as_an_unbroken_one_and_logs_its_learning(monkeypatch, cli):
    arena.train("sarsa", out="whole.npz", **TINY)
    train = SarsaTrainer.train

    def one_stage(trainer, gym, hands):
        assert not gym.played
        train(trainer, gym, hands)

    with monkeypatch.context() as patched:
        patched.setattr(SarsaTrainer, "train", one_stage)
        with pytest.raises(ArenaError):
            arena.train("sarsa", out="broken.npz", **TINY)
    arena.train(resume=True, workers=1)
    whole, broken = (
        listed("net", load_weights(name, Sarsa()).arrays) for name in ("whole.npz", "broken.npz")
    )
    assert all(map(np.array_equal, whole, broken))

    inputs = ENCODINGS["default"].inputs
    np.testing.assert_allclose(forward(whole, inputs), keras_model(whole)(inputs), atol=1e-6)
    logged = sql("SELECT DISTINCT chart FROM curve_points UNION SELECT title FROM figures")
    assert {"Loss", "Q-values", "Q(hit) - Q(stand)"} <= {title for (title,) in logged}
    assert "arena report --tournament 2" in cli("leaderboard", status=2).stderr
    with pytest.raises(ArenaError, match="preset default, not classic"):
        Sarsa(weights="whole.npz", preset="classic")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train sarsa,preset=old", "no preset 'old'"),
        ("train sarsa,alpha=2", "from 0 to 1"),
        ("train sarsa,beta=1", "no training option 'beta'"),
        ("train sarsa --game limit", "does not play limit"),
        ("tournament sarsa,weights=none.npz --game blackjack", "none.npz"),
    ],
)
def test_bad_options(cli, command, message):
    assert message in cli(*command.split(), status=2).stderr


def test_playing_imports_no_keras():
    code = "from bots.sarsa.player import Sarsa; import sys; Sarsa(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"keras", "jax", "numpy"} & {*modules} == {"numpy"}
