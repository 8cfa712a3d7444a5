from pathlib import Path
from random import Random

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from arena import CALL, FOLD, ArenaError, load_weights, raise_to, run_tournament, train
from arena.engine.luck.aivat import HOLES
from arena.games.cards import split_cards
from arena.games.game import Deal
from arena.games.holdem import HoldemHand
from arena.games.rules import Rules
from arena.weights import pack_weights
from bots.deepstack import player
from bots.deepstack.holdem.examples import is_held_out
from bots.deepstack.holdem.fitting import NetFitter
from bots.deepstack.holdem.settings import TEACHING
from bots.deepstack.holdem.table import tables_of
from bots.deepstack.holdem.trainer import HoldemTrainer
from bots.deepstack.holdem.value_nets import ValueNets
from bots.deepstack.player import DeepStack
from bots.nets import listed
from solvers.holdem import continual
from solvers.holdem.buckets import bucketed
from solvers.holdem.features import FEATURES
from solvers.holdem.hands import CLASS_SIZES
from solvers.holdem.nets import gains_of
from solvers.holdem.situations import examples_of, random_situations, solved_gains
from tests.support.hands import awkward_hand, play_out
from tests.support.programs import needs_bubblewrap

pytestmark = pytest.mark.slow

SHIPPED = load_weights(Path(player.__file__).with_name("default-holdem.npz"), DeepStack)
CHECKED_TO_THE_RIVER = (CALL,) * 6


def view_after(*actions, stacks=(1000, 1000), ante=0, board="Kh8d3c2s7h"):
    setup = Rules("holdem", len(stacks), 1000, 5, 10, ante).setup(tuple(range(len(stacks))), stacks)
    hand = HoldemHand(setup, Deal(((),) * len(stacks), split_cards(board)))
    for action in actions:
        hand.apply(action)
    return hand.view()


def chance_of_folding(view, hole):
    return DeepStack().strategy(view, [split_cards(hole)])[FOLD][0]


def test_it_knows_the_table_as_the_dealer_had_it_at_every_move():
    for seed in range(300):
        rng = Random(seed)
        views = [view for view, _ in play_out(rng, awkward_hand(rng, "holdem"))]
        for view, table in zip(views, tables_of(views[-1]) if views else (), strict=True):
            assert (table.pot, table.stacks, table.bets) == (view.pot, view.stacks, view.bets)
            assert table.owed(table.position) == view.to_call
            assert (len(table.live), len(table.cards)) == (view.opponents + 1, len(view.board))


def test_its_equities_before_the_flop_are_the_known_ones():
    aces, kings, seven_deuce = 0, 14, 13 * 12 + 7
    edges = SHIPPED.arrays["edges"]
    against_any = (1 + edges @ CLASS_SIZES / 1225) / 2
    assert against_any[[aces, seven_deuce]] == pytest.approx([0.8520, 0.3458], abs=0.003)
    assert (1 + edges[aces, kings]) / 2 == pytest.approx(0.8195, abs=0.004)


def test_the_turn_net_predicts_the_solver_on_a_board_that_it_never_saw():
    cards = (0, 21, 26, 39)
    assert is_held_out(cards)
    board, buckets = bucketed(cards)
    situations = random_situations(board, buckets, 6, np.random.default_rng(1))
    ranges, truth = situations.on(board), solved_gains(board, situations, TEACHING[4])
    predicted = ValueNets(SHIPPED.arrays).net("turn")(buckets, ranges, situations.depths)
    error = np.average(abs(predicted - truth), weights=ranges)
    assert error <= min(0.06, np.average(abs(truth), weights=ranges) / 2)

    met = np.array([board.met(each)[::-1] for each in ranges])
    assert (ranges * met * predicted).sum(axis=(1, 2)) == pytest.approx(0, abs=0.005)

    features = examples_of(board, buckets, situations, truth)[..., :FEATURES].astype(np.float32)
    weights = listed("turn", SHIPPED.arrays)
    in_keras = NetFitter("turn", weights).model(features)
    assert np.asarray(in_keras) == pytest.approx(gains_of(weights, features), abs=1e-3)


@pytest.mark.parametrize(
    ("actions", "table"),
    [
        ((raise_to(1000),), {}),
        ((raise_to(1000),), {"stacks": (400, 1000), "ante": 0}),
        ((FOLD, FOLD, raise_to(997), FOLD), {"stacks": (1000,) * 5, "ante": 3}),
        ((raise_to(1000), CALL), {"stacks": (1000,) * 4}),
    ],
)
def test_it_calls_a_deep_all_in_with_aces_and_not_with_rags(actions, table):
    view = view_after(*actions, **table)
    assert (chance_of_folding(view, "AsAd"), chance_of_folding(view, "7s2d")) == (0, 1)


def test_a_short_stack_does_not_count_a_side_pot_in_its_odds():
    view = view_after(raise_to(1000), CALL, stacks=(1000, 200, 1000))
    assert (chance_of_folding(view, "AsAd"), chance_of_folding(view, "7s2d")) == (0, 1)


@pytest.mark.parametrize("strength", ["instant", "fast"])
def test_it_answers_the_bet_that_was_made_and_not_a_size_near_it(strength):
    """It must defend about pot / (pot + bet) of its range, or any two cards could bluff."""
    bot, holes = DeepStack(strength=strength), HOLES.those(HOLES.beside(split_cards("Kh8d3c2s7h")))
    held = np.ones(len(holes))
    for moves in (0, 3, 5):
        held *= bot.strategy(view_after(*CHECKED_TO_THE_RIVER[:moves]), holes)[CALL]
    defended = []
    for bet in (11, 17, 29, 53):
        folds = bot.strategy(view_after(*CHECKED_TO_THE_RIVER, raise_to(bet)), holes)[FOLD]
        defended.append(1 - np.average(folds, weights=held))
        assert defended[-1] == pytest.approx(20 / (20 + bet), abs=0.15)
    assert defended == sorted(set(defended), reverse=True)


def test_its_strategy_does_not_depend_on_what_it_remembers(monkeypatch):
    view, holes = view_after(CALL, CALL, raise_to(13), CALL, CALL), [("As", "Qs"), ("8s", "8h")]
    first = DeepStack().strategy(view, holes)
    monkeypatch.setattr(player, "_strategies", {})
    DeepStack().strategy(view_after(CALL, CALL, raise_to(20)), holes)
    assert DeepStack().strategy(view, holes) == first


def test_its_strategy_does_not_depend_on_the_number_of_threads(monkeypatch):
    def played_with(threads):
        monkeypatch.setattr(player, "_strategies", {})
        with threadpool_limits(threads):
            return DeepStack().strategy(view_after(stacks=(100, 100)), HOLES.cards)

    assert played_with(4) == played_with(1)


def test_it_remembers_its_strategy_before_the_flop_for_longer_than_its_plans(monkeypatch):
    monkeypatch.setattr(player, "_strategies", {})
    monkeypatch.setattr(continual, "KEPT_BEFORE_THE_FLOP", 1)
    bot, views = DeepStack(), [view_after(raise_to(x), stacks=(60, 60)) for x in (20, 60)]
    first = [bot.strategy(view, HOLES.cards) for view in views]
    monkeypatch.delattr(continual, "look_ahead")
    assert [bot.strategy(x._replace(hole=("As", "Ad")), HOLES.cards) for x in views] == first
    assert first[0] != first[1]


def test_the_values_that_it_lends_are_its_winnings():
    view = view_after(FOLD, CALL, CALL, CALL, CALL, CALL, CALL, raise_to(30), stacks=(1000,) * 3)
    values = DeepStack().values(view, [("Ks", "Kd"), ("5s", "4d")])
    assert values[FOLD] == pytest.approx([-10, -10], abs=0.05)
    assert values[CALL] == pytest.approx([-40, 40], abs=1)


@needs_bubblewrap
def test_it_plays_in_the_sandbox_with_no_fault_and_lends_to_aivat():
    options = {"hands": 6, "aivat": True, "seed": 1, "workers": 1, "time_limit": 20}
    board = run_tournament(["deepstack", "random"], isolation="sandbox", **options)
    assert [(row.hands, row.faults) for row in board.standings] == [(6, 0), (6, 0)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strength": "huge"}, "no strength 'huge'"),
        ({"strength": "strong", "gadget": False}, "strength is for hold'em"),
        ({"weights": "cut.npz"}, "does not hold deepstack's nets"),
        ({"weights": "cut.npz", "iterations": 5}, "is for holdem"),
    ],
)
def test_bad_options_are_refused(options, message):
    cut = {name: array for name, array in SHIPPED.arrays.items() if name != "flop.3"}
    Path("cut.npz").write_bytes(pack_weights(SHIPPED._replace(arrays=cut)))
    with pytest.raises(ArenaError, match=message):
        DeepStack(**options)


def test_training_resumes_to_the_same_weights_which_play(monkeypatch):
    bot = "deepstack,boards=1,batch=2,epochs=1"
    small = {"game": "holdem", "hands": 2, "every": 1, "seed": 1, "workers": 1}
    for cards, effort in TEACHING.items():
        monkeypatch.setitem(TEACHING, cards, effort._replace(iterations=3))
    train(bot, out="whole.npz", **small)
    stage = HoldemTrainer.train
    with monkeypatch.context() as patch:
        patch.setattr(HoldemTrainer, "train", lambda *x: 1 / 0 if x[1].played else stage(*x))
        with pytest.raises(ArenaError, match="ZeroDivisionError"):
            train(bot, out="broken.npz", **small)
    train(resume=True, workers=1)
    assert Path("broken.npz").read_bytes() == Path("whole.npz").read_bytes()

    trained = DeepStack(weights="whole.npz")
    assert trained.games == ("holdem",)
    assert trained.strategy(view_after(raise_to(1000)), [("As", "Ad")])[CALL] == [1]
