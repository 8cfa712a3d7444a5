import json
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

from arena import ArenaError, exploit, run_tournament, train
from bots.deepstack.leduc.trainer import LeducTrainer
from bots.deepstack.leduc.value_net import resolver_with
from bots.deepstack.player import DeepStack
from solvers.leduc import RANKS, spot_after
from solvers.leduc_situations import exact_values, random_situations
from tests.support.commands import sql
from tests.support.hands import described
from tests.support.leduc import exploitability_of_file

pytestmark = pytest.mark.slow

FRESH = random_situations(1000, np.random.default_rng(1))


@pytest.mark.parametrize(("preset", "most"), [("classic", 0.3), ("default", 0.05)])
def test_the_shipped_nets_predict_the_solver_and_play_as_in_keras(preset, most):
    net = DeepStack(preset=preset).strategy_for("leduc").net
    assert np.mean((net(FRESH) - exact_values(FRESH)) ** 2) <= most
    inputs, outputs = np.hsplit(net.examples(FRESH, net(FRESH)), [10])
    assert np.asarray(net.in_keras()(inputs)) == pytest.approx(outputs, abs=1e-3)


def test_the_classic_net_has_its_published_shape():
    layers = DeepStack(preset="classic").strategy_for("leduc").net.layers
    shapes = [kernel.shape for kernel in layers[::2]]
    assert shapes == [(10, 64), (64, 32), (32, 6)]


def test_it_plays_what_it_publishes_which_is_barely_exploitable():
    result = exploit("deepstack", game="leduc", policy_out="policy.json")
    policy = json.loads(Path("policy.json").read_text())
    assert result.exploitability == pytest.approx(exploitability_of_file(policy), abs=1e-9)
    assert result.exploitability <= 0.01
    assert (
        exploit("deepstack,gadget=false", game="leduc").exploitability > 2 * result.exploitability
    )

    run_tournament(["deepstack", "random"], game="leduc", hands=20_000, seed=1, workers=1)
    made = Counter()
    query = "SELECT position, cards, hands.board, moves FROM results JOIN hands ON id = hand_id"
    for position, card, board, packed in sql(f"{query} WHERE bot = 'deepstack'"):
        for turn, move in enumerate(moves := described("leduc").unpack(packed)):
            seen = [board] * (move[0] == "flop")
            if move[1] == position:
                key = (
                    f"{card[0]}{board[: len(seen)]}:{spot_after(moves[:turn], seen, RANKS).betting}"
                )
                made[key, spot_after(moves[: turn + 1], seen, RANKS).betting[-1]] += 1
    mixed = 0
    for key in {key for key, _ in made}:
        counts = [made[key, move] for move in "fcr"]
        mixed += sum(counts) > 100 and max(policy[key]) < 0.9
        for count, chance in zip(counts, policy[key], strict=True):
            assert binomtest(count, sum(counts), chance).pvalue > 1e-5, key
    assert mixed > 10


def test_training_improves_the_net_draws_it_and_resumes(cli, monkeypatch):
    bot, small = "deepstack,epochs=30,batch=50", {"hands": 600, "every": 300, "test_hands": 0}
    monkeypatch.setattr("bots.deepstack.leduc.trainer.LOSS_POINTS", 4)
    monkeypatch.setattr(
        "bots.deepstack.leduc.trainer.resolver_with", partial(resolver_with, iterations=50)
    )
    train(bot, out="whole.npz", seed=1, workers=1, **small)
    query = "SELECT value FROM curve_points WHERE chart LIKE ? ORDER BY id"
    first, *_, last = sql(query, "Test MSE%")
    assert last < first
    judged = exploit("deepstack,weights=whole.npz,iterations=50", game="leduc").exploitability
    assert sql(query, "Exploitability%")[-1][0] == pytest.approx(judged)
    cli("report")
    page = Path("report.html").read_text()
    assert all(text in page for text in ("Situations of training", "Values of fresh situations"))

    stage = LeducTrainer.train
    with monkeypatch.context() as patch:
        patch.setattr(LeducTrainer, "train", lambda *x: 1 / 0 if x[1].played else stage(*x))
        with pytest.raises(ArenaError, match="ZeroDivisionError"):
            train(bot, out="broken.npz", seed=1, workers=1, **small)
    train(resume=True, workers=1)
    assert Path("broken.npz").read_bytes() == Path("whole.npz").read_bytes()
