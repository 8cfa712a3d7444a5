from dataclasses import replace
from random import Random

import numpy as np
import pytest

import arena
from arena import CALL, FOLD, ArenaError, load_weights, raise_to
from arena.games import GAMES
from arena.games.cards import split_cards
from arena.games.game import Deal
from arena.games.rules import Rules
from arena.weights import pack_weights
from bots.qlambda.learner import Learner
from bots.qlambda.player import QLambda
from bots.qlambda.policy import CALLS, CHECKS, FOLDS, RAISES, Policy, blank_arrays
from bots.qlambda.settings import PRESETS
from bots.qlambda.states import STATES, state_of
from bots.qlambda.table import QTable
from bots.qlambda.trainer import QLambdaTrainer
from tests.support.commands import sql

TINY = {"game": "limit", "hands": 500, "every": 250, "test_hands": 20, "seed": 1, "workers": 1}
TO_THE_RIVER = [CALL] * 6


def dealt(button, *actions, big_blind="2c3d", board="KsQs7h4d9c", game="limit"):
    deal = Deal((split_cards(big_blind), split_cards(button)), split_cards(board))
    hand = GAMES[game].start(Rules(game, 2, 1000, 5, 10, 0).setup((0, 1)), deal)
    for action in actions:
        hand.apply(action)
    return hand


def test_an_error_is_shared_among_earlier_steps_by_lambda():
    table = QTable(np.zeros((3, 1)), np.zeros((3, 1), int))
    for state in range(3):
        table.update(0, decay=0.5)
        table.visit((state, 0), alpha=0.1)
    table.update(8, decay=0)
    assert table.values.ravel() == pytest.approx([0.2, 0.4, 0.8])
    table.update(100, decay=0)
    assert table.values.ravel() == pytest.approx([0.2, 0.4, 0.8])


def test_a_step_of_one_over_n_gives_the_mean():
    table = QTable(np.zeros((1, 1)), np.zeros((1, 1), int))
    for reward in (3, -12, 30):
        table.visit((0, 0), alpha=0)
        table.update(reward, decay=0)
    assert table.values.item() == pytest.approx(7)


@pytest.mark.parametrize(
    ("button", "actions", "state"),
    [
        ("AhAd", [], (0, 1, 0, 2)),
        ("AhAd", [CALL, raise_to(20)], (0, 2, 0, 2)),
        ("As2s", [CALL] * 3, (1, 0, 4, 2)),  # 528 of 1,081 beat it, but it may be a royal flush
        ("7d7c", [CALL] * 2 + [raise_to(10)], (1, 1, 0, 2)),
        ("JhTd", [*TO_THE_RIVER, CALL], (3, 0, 0, 1)),  # the nuts
        ("3h2d", [*TO_THE_RIVER, raise_to(20)], (3, 1, 9, 0)),  # the worst there is
    ],
)
def test_the_state_has_four_parts(button, actions, state):
    assert STATES == (4, 3, 10, 3)
    assert state_of(dealt(button, *actions).view()) == state


def learner(preset, **changes):
    settings = replace(PRESETS[preset], **{"epsilon": 0, "optimism": 0, "alpha": 1} | changes)
    bot = Learner(Policy(blank_arrays(preset)), settings)
    bot.rng = Random(0)
    return bot


def learn_from(bot, hand):
    """The button learns, and the big blind checks or calls."""
    while hand.actor is not None:
        hand.apply(bot.act(hand.view()) if hand.actor else CALL)
    bot.end_hand(hand.outcome(1, hand.result()))


@pytest.mark.parametrize(("preset", "call", "check"), [("classic", 1, 1), ("default", 1.5, 2)])
def test_the_default_leaves_chips_in_the_pot_out_of_its_values(preset, call, check):
    """Aces call half a big blind, check it down, and take a pot of two."""
    learn_from(bot := learner(preset, trace_decay=1), dealt("AhAd"))
    values = bot.policy.tables[0].values
    assert values[0, ..., CALLS].sum() == call
    assert values[1:, ..., CHECKS].sum(axis=(1, 2, 3)) == pytest.approx([check] * 3)


@pytest.mark.parametrize(("cut_traces", "learned"), [(True, 0), (False, 4)])
def test_an_experiment_cuts_the_traces_only_for_watkins(cut_traces, learned, monkeypatch):
    """On the river it tries a bet that it holds to be worth -1, and wins three big blinds."""
    bot = learner("classic", trace_decay=1, cut_traces=cut_traces)
    values = bot.policy.tables[0].values
    values[3, ..., RAISES] = -1
    monkeypatch.setattr(
        bot, "_explore", lambda view, spot: RAISES if view.street == "river" else spot.best
    )
    learn_from(bot, dealt("AhAd"))
    assert values[0, ..., CALLS].sum() == learned


def test_optimism_tries_what_looks_worse_until_it_has_been_tried_enough():
    bot, view = learner("default", optimism=4), dealt("AhAd").view()
    spot = bot.policy.spot(view)._replace(values={FOLDS: 0, CALLS: -1, RAISES: -2})
    assert bot._explore(view, spot._replace(visits=[0, 0, 10**6, 0])) == RAISES
    assert bot._explore(view, spot._replace(visits=[0, 0, 10**6, 10**6])) == FOLDS


@pytest.mark.parametrize("game", ["holdem", "limit"])
def test_the_shipped_tables_raise_the_nuts_and_fold_nothing_hands(game):
    bot, bet = QLambda(), (*TO_THE_RIVER, raise_to(20))
    assert bot.act(dealt("JhTd", *bet, game=game).view()).kind == "raise"
    assert bot.act(dealt("3h2d", *bet, game=game).view()) == FOLD


@pytest.mark.slow
def test_a_resumed_run_ends_as_an_unbroken_one_and_logs_its_tables(monkeypatch):
    arena.train("qlambda", out="whole.npz", **TINY)
    train = QLambdaTrainer.train

    def one_stage(trainer, gym, hands):
        assert not gym.played
        train(trainer, gym, hands)

    with monkeypatch.context() as patched:
        patched.setattr(QLambdaTrainer, "train", one_stage)
        with pytest.raises(ArenaError):
            arena.train("qlambda", out="broken.npz", **TINY)
    arena.train(resume=True, workers=1)
    whole, broken = (load_weights(name, QLambda()).arrays for name in ("whole.npz", "broken.npz"))
    assert whole["state_visits"].sum() > 500
    np.testing.assert_equal(whole, broken)
    assert sql("SELECT count(*) FROM figures WHERE title LIKE 'Q-table%'") == [(2,)]
    assert QLambda("whole.npz").games == ("limit",)


def test_tables_of_another_shape_are_refused(tmp_path):
    weights = arena.Weights(blank_arrays("classic"), "QLambda", "limit", {}, "")
    (tmp_path / "other.npz").write_bytes(pack_weights(weights))
    with pytest.raises(ArenaError, match="wrong shapes"):
        QLambda("other.npz")
