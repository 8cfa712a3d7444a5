import subprocess
import sys
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from phevaluator import evaluate_cards

from arena import CALL, FOLD, ArenaError, load_weights, raise_to, train
from arena.games.cards import split_cards
from arena.games.game import Deal
from arena.games.holdem import HoldemHand
from arena.games.rules import Rules
from arena.weights import pack_weights
from bots import sixnet
from bots.cards import numbers, standing
from bots.nets import forward, keras_model
from bots.sixnet.classic import ClassicExplorer, action_for, classic_loss, classic_model, stages_of
from bots.sixnet.explorer import Decisions, Explorer, expected_winnings
from bots.sixnet.gradient import advantages, policy_loss
from bots.sixnet.inputs import INPUTS, inputs_of
from bots.sixnet.player import SixNet
from bots.sixnet.policy import RULED_OUT
from bots.sixnet.reads import Read, Reads
from bots.sixnet.trainer import SixNetTrainer
from solvers.holdings import strength_and_nuts
from tests.support.commands import sql
from tests.support.hands import awkward_hand, play_out

pytestmark = pytest.mark.slow

SHIPPED = Path(sixnet.__file__).with_name("default.npz")
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
BOARD = "Kd9h4h2c7s"


def hand_of(holes, *actions):
    """With 100 big blinds of 10 chips each."""
    deal = Deal(tuple(map(split_cards, holes.split())), split_cards(BOARD))
    seats = len(deal.holes)
    hand = HoldemHand(Rules("holdem", seats, 1000, 5, 10, 0).setup(tuple(range(seats))), deal)
    for action in actions:
        hand.apply(action)
    return hand


def outcome_of(hand, position):
    return hand.outcome(position, hand.result())


def views(count):
    for seed in range(count):
        rng = Random(seed)
        yield from (view for view, _ in play_out(rng, awkward_hand(rng, "holdem")))


def constant_net(inputs, *outputs):
    return [np.zeros((inputs, len(outputs)), np.float32), np.array(outputs, np.float32)]


def test_the_numpy_forward_pass_equals_keras():
    player, seen = SixNet()._player, list(views(20))
    inputs = np.array([inputs_of(view, player.reads) for view in seen])
    expected = np.asarray(keras_model(player.net)(inputs))
    assert forward(player.net, inputs) == pytest.approx(expected, abs=1e-4)
    assert forward(player.net, inputs[0]) == pytest.approx(expected[0], abs=1e-4)

    player, stages = SixNet(preset="classic")._player, np.array(list(map(stages_of, seen)))
    expected = np.asarray(classic_model(player.net)([stages, np.zeros((len(seen), 1))]))[:, 0]
    assert list(map(player.predict, stages)) == pytest.approx(expected, abs=1e-6)


def test_a_tournament_imports_neither_keras_nor_jax():
    program = (
        "import sys, arena\n"
        "bots = ['sixnet', 'classic=sixnet,preset=classic']\n"
        "board = arena.run_tournament(bots, hands=20, workers=1, isolation='none')\n"
        "assert not any(row.faults for row in board.standings)\n"
        "print(*sys.modules)"
    )
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "bots.sixnet.player" in modules
    assert not {"keras", "jax"} & modules


def test_classic_sees_six_stacks_and_two_strengths_at_five_stages():
    preflop = (raise_to(30), FOLD, FOLD, FOLD, FOLD, CALL)
    view = hand_of("2d3d 5c6c KsKh 8c8d TcJc QsQd", *preflop, raise_to(50)).view()
    stages = stages_of(view)
    assert stages[:, :6] * 1000 == pytest.approx(
        np.array(
            [[1000] * 6, [970, 1000, 1000, 1000, 995, 970], [970, 1000, 1000, 1000, 995, 920]]
            + [[0] * 6] * 2
        )
    )
    (kings, aces), (top_set, nuts) = stages[1:3, 6:]
    assert 0 < kings < aces < top_set == nuts < 1
    assert not stages[[0, 3, 4], 6:].any()


@pytest.mark.parametrize(
    ("output", "action"),
    [(-0.01, FOLD), (0, CALL), (1, CALL), (2.5, raise_to(35)), (500, raise_to(1000))],
)
def test_the_classic_output_is_the_move(output, action):
    assert action_for(output, hand_of("AsAd 7c2d").view()) == action


def test_the_classic_loss_on_a_worked_example():
    """Outputs of 3 and 3 in a hand that wins 4 big blinds cost 3 − 4, and then 3 + 3 − 4."""
    bot, hand = ClassicExplorer(constant_net(40, 3)), hand_of("7c2d AsAd")
    for reply in ([CALL, CALL], [FOLD]):
        for action in (bot.act(hand.view()), *reply):
            hand.apply(action)
    bot.end_hand(outcome_of(hand, 1))
    stages, earlier, won = map(np.array, zip(*bot.rows, strict=True))
    outputs = classic_model(bot.net)([stages, earlier[:, None]])
    assert classic_loss(won[:, None], outputs).tolist() == [-1, 2]

    leaked = classic_model(constant_net(40, -5))([stages[:1], np.array([[2.0]])])
    assert classic_loss(np.array([[-1]]), leaked).tolist() == [0.5 + 2 + 1]


def test_strengths_agree_with_phevaluator():
    hole, board = split_cards("9s8s"), split_cards("Kd9h4h2h")
    others = combinations([card for card in DECK if card not in hole + board], 2)
    leads = [evaluate_cards(*other, *board) - evaluate_cards(*hole, *board) for other in others]
    assert standing(hole, board).percentile == pytest.approx((1 + np.sign(leads).mean()) / 2)
    best = min(
        combinations(sorted({*DECK} - {*board}), 2), key=lambda x: evaluate_cards(*x, *board)
    )
    nuts, _ = strength_and_nuts(numbers(best), numbers(board))
    assert strength_and_nuts(numbers(hole), numbers(board))[1] == nuts


def test_an_all_in_is_paid_its_equity(monkeypatch):
    """On the turn the draw has 7 hearts that leave the board unpaired, and 3 other tens, in 44."""
    monkeypatch.setattr("bots.sixnet.explorer.RUNOUTS", 200_000)
    hand = hand_of("KsKc QhJh 3c3d", CALL, *[CALL] * 5, raise_to(990), CALL, FOLD)
    winnings = [expected_winnings(outcome_of(hand, position)) for position in range(3)]
    assert winnings == pytest.approx([2010 * 34 / 44 - 1000, 2010 * 10 / 44 - 1000, -10], abs=6)


def test_a_decision_is_rewarded_only_with_what_follows_it():
    """The button calls 5, calls 20 and folds. Its small blind was spent before it could choose."""
    bot, hand = Explorer(constant_net(INPUTS, 0, 50, 0, 0, 0, 0)), hand_of("AsAd 7c2d")
    for reply in ([CALL, raise_to(20)], [raise_to(100)]):
        for action in (bot.act(hand.view()), *reply):
            hand.apply(action)
    bot.net = constant_net(INPUTS, 50, 0, 0, 0, 0, 0)
    hand.apply(bot.act(hand.view()))
    bot.end_hand(outcome_of(hand, 1))
    decisions = Decisions(*map(np.array, zip(*bot.rows * 2, strict=True)))
    assert decisions.reward.tolist() == [-0.5, -2, 0] * 2
    values = np.array([4, 2, 1] * 2)
    assert advantages(decisions, values, trace=1).tolist() == [-2.5 - 4, -2 - 2, -1] * 2
    assert advantages(decisions, values, trace=0).tolist() == [-0.5 + 2 - 4, -2 + 1 - 2, -1] * 2


@pytest.mark.parametrize(("advantage", "loss"), [(1, -1.2), (-1, 2)])
def test_the_policy_loss_clips_gains_and_not_losses(advantage, loss):
    """The move's chance was a quarter, and is now a half."""
    barred, chosen = [0, 0] + [RULED_OUT] * 4, np.eye(6)[1]
    targets = np.array([[*barred, *chosen, np.log(0.25), advantage, 0.1]], np.float32)
    expected = loss - 0.1 * np.log(2)
    assert policy_loss(targets, np.zeros((1, 6), np.float32)).tolist() == pytest.approx([expected])


def test_reads_tell_a_bluffer_from_an_honest_player():
    reads = Reads(Read)
    hand = hand_of("5c3d KsKc QhJh 8c8d", CALL, FOLD, raise_to(20), raise_to(1000), CALL, CALL)
    for _ in range(200):
        reads.note(outcome_of(hand, 2))
    assert reads.keys() == {0, 1, 3}
    assert reads[0].honesty.mean < 0.1 < 0.98 < reads[1].honesty.mean
    assert [reads[seat].raises.mean for seat in range(2)] == pytest.approx([0.5, 1], abs=0.01)
    assert [reads[seat].folds.mean for seat in (0, 3)] == pytest.approx([0, 1], abs=0.01)


def test_inputs_stay_small_at_any_table():
    inputs = np.array([inputs_of(view, Reads(Read)) for view in views(100)])
    assert np.abs(inputs).max() <= 4


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_it_acts_legally_and_never_folds_for_free(preset):
    bot = SixNet(preset=preset)
    for view in views(100):
        kind, amount = bot.act(view)
        assert kind != "fold" or view.to_call
        assert kind != "raise" or 0 < view.min_raise_to <= amount <= view.max_raise_to


def test_the_shipped_net_knows_aces_from_rags():
    for seats in (2, 6, 9):
        for hole, answer in (("AsAd", CALL), ("7c2d", FOLD)):
            assert SixNet().act(hand_of(f"{hole} " * seats, raise_to(1000)).view()) == answer


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(preset, monkeypatch):
    bot = f"sixnet,preset={preset},width=4,epochs=1"
    options = {"hands": 24, "every": 12, "test_hands": 0, "seed": 1, "workers": 1}
    options["against"] = ["self", "random", "caller"]
    stages, train_a_stage = [], SixNetTrainer.train

    def break_in_the_second_run(trainer, gym, hands):
        if len(stages) == 3:
            stages.append(None)
            raise KeyboardInterrupt
        train_a_stage(trainer, gym, hands)
        stages.append(trainer.weights()["net.0"])

    monkeypatch.setattr(SixNetTrainer, "train", break_in_the_second_run)
    train(bot, out="whole.npz", **options)
    with pytest.raises(KeyboardInterrupt):
        train(bot, out="resumed.npz", **options)
    train(resume=True, workers=1)
    assert (stages[0] != stages[1]).any()
    assert Path("resumed.npz").read_bytes() == Path("whole.npz").read_bytes()
    assert sql("SELECT DISTINCT hands FROM curve_points WHERE chart = 'Loss'") == [(12,), (24,)]
    assert SixNet("whole.npz").act(hand_of("AsAd 7c2d").view())


def test_wrong_weights_and_options_are_refused():
    saved = load_weights(SHIPPED, SixNet())
    for name, bias in (("short", np.zeros(2)), ("broken", saved.arrays["net.5"] * np.nan)):
        changed = saved._replace(arrays=saved.arrays | {"net.5": bias})
        Path(f"{name}.npz").write_bytes(pack_weights(changed))
    for build, options, message in [
        (SixNet, {"weights": "gone.npz"}, "Cannot read the weights /.*/gone.npz"),
        (SixNet, {"weights": "short.npz"}, "does not hold a net of 37 inputs and 6 outputs"),
        (SixNet, {"weights": "broken.npz"}, "not finite"),
        (SixNet, {"weights": SHIPPED, "preset": "classic"}, "the preset default, not classic"),
        (SixNet, {"preset": "modern"}, "no preset 'modern'"),
        (SixNetTrainer, {"preset": "modern"}, "no preset 'modern'"),
        (SixNetTrainer, {"width": 2.5}, "width must be a whole number"),
        (SixNetTrainer, {"rate": float("nan")}, "rate must be from 0 to 1"),
    ]:
        with pytest.raises(ArenaError, match=message):
            build(**options)
