from pathlib import Path
from random import Random

import numpy as np
import pytest

from arena import CALL, FOLD, ArenaError, load_weights, new_hand, raise_to, run_tournament, train
from arena.engine.luck.aivat import HOLES
from arena.games.cards import split_cards
from arena.weights import pack_weights
from bots.deepstack import player
from bots.deepstack.instant import lessons, pupil
from bots.deepstack.instant.lines import BOARD_SIZES, line_of, pot_after
from bots.deepstack.instant.nets import nets_in, outputs_of
from bots.deepstack.instant.trainer import InstantTrainer
from bots.deepstack.player import DeepStack
from tests.support.hands import awkward_hand, play_out
from tests.support.programs import needs_bubblewrap

pytestmark = pytest.mark.slow

FILE = Path(player.__file__).with_name("instant-holdem.npz")
BOARD = "Kh8d3c2s7h"
CHECKED_TO_THE_RIVER = (CALL,) * 6


def instant():
    return DeepStack(strength="instant")


def view_after(*actions, stacks=(1000, 1000)):
    hand = new_hand(stacks=stacks, board=BOARD, seed=1)
    for action in actions:
        hand.apply(action)
    return hand.view()


def awkward_views(hands):
    for seed in range(hands):
        rng = Random(seed)
        yield from (view for view, _ in play_out(rng, awkward_hand(rng, "holdem")))


def test_its_weights_are_at_most_two_megabytes_and_name_their_command():
    assert FILE.stat().st_size <= 2_000_000
    assert load_weights(FILE, DeepStack).command.startswith(
        "arena train deepstack,strength=instant"
    )


def test_it_follows_the_betting_as_the_dealer_had_it():
    followed = [(view, line) for view in awkward_views(3000) if (line := line_of(view))]
    assert {len(view.stacks) for view, _ in followed} > {2, 3, 4}
    for view, line in followed:
        *_, (street, spot) = line.turns()
        live = [position for position, out in enumerate(view.folded) if not out]
        assert (BOARD_SIZES[street], live[spot.actor]) == (len(view.board), view.position)
        if min(view.stacks[each] for each in live) > view.to_call:
            assert max(spot.bets) - spot.bets[spot.actor] == view.to_call
            assert pot_after(spot, 0) >= view.pot + view.to_call
            assert pot_after(spot, 0) <= view.pot + view.to_call + 2 * view.setup.big_blind


def test_it_has_a_legal_strategy_with_any_stacks_and_antes():
    bot = instant()
    for view in awkward_views(400):
        strategy = bot.strategy(view, [view.hole])
        assert sum(chance for (chance,) in strategy.values()) == pytest.approx(1, abs=1e-5)
        for action in strategy.keys() - {FOLD, CALL}:
            assert view.min_raise_to <= action.amount <= view.max_raise_to


@pytest.mark.parametrize("moves", range(8))
def test_a_hand_is_played_alone_as_it_is_in_the_published_range(moves):
    bot, view = instant(), view_after(*(CALL, CALL, raise_to(13), CALL, *[CALL] * 3)[:moves])
    holes = HOLES.those(HOLES.beside(view.board))
    published = bot.strategy(view._replace(hole=()), holes)
    for number in range(0, len(holes), 97):
        alone = bot.strategy(view, [holes[number]])
        assert alone == {x: pytest.approx([published[x][number]], abs=1e-4) for x in published}


@pytest.mark.parametrize("stack", [100, 200, 1000, 2500])
def test_it_calls_an_all_in_with_the_best_hand_and_not_with_rags(stack):
    for moves, best in ((0, "AsAd"), (2, "KsKd"), (4, "KsKd"), (6, "KsKd")):
        all_in = raise_to(stack - 10 * bool(moves))
        view = view_after(*CHECKED_TO_THE_RIVER[:moves], all_in, stacks=(stack, stack))
        rags = "9s4d" if moves else "7s2d"
        assert instant().strategy(view, [split_cards(best), split_cards(rags)])[FOLD] == [0, 1]


@pytest.mark.parametrize("folds", [0, 1])
def test_the_values_that_it_lends_are_near_its_winnings(folds):
    moves = *[FOLD] * folds, *CHECKED_TO_THE_RIVER, raise_to(30)
    view = view_after(*moves, stacks=(1000,) * (2 + folds))
    values = instant().values(view, [("Ks", "Kd"), ("5s", "4d")])
    assert values[FOLD] == pytest.approx([-10, -10])
    assert values[CALL] == pytest.approx([-40, 40], abs=10)  # an eighth of the pot


@needs_bubblewrap
@pytest.mark.parametrize(("seats", "aivat"), [(2, True), (3, False)])
def test_it_plays_in_the_sandbox_with_no_fault(seats, aivat):
    bots = ["deepstack,strength=instant", "random", "caller"][:seats]
    options = {"hands": 30, "seats": seats, "aivat": aivat, "seed": 1, "workers": 1}
    board = run_tournament(bots, isolation="sandbox", time_limit=20, **options)
    assert {(row.hands, row.faults) for row in board.standings} == {(30, 0)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "cut.npz"}, "does not hold the nets of deepstack,strength=instant"),
        ({"weights": FILE, "strength": "fast"}, "for strength=instant, not for strength=fast"),
        (
            {"weights": FILE.with_name("default-holdem.npz"), "strength": "instant"},
            "for the re-solver, not for strength=instant",
        ),
    ],
)
def test_the_wrong_weights_are_refused(options, message):
    shipped = load_weights(FILE, DeepStack)
    cut = {name: array for name, array in shipped.arrays.items() if name != "flop.3"}
    Path("cut.npz").write_bytes(pack_weights(shipped._replace(arrays=cut)))
    with pytest.raises(ArenaError, match=message):
        DeepStack(**options)


def test_it_chooses_much_as_the_solver_does_in_lessons_that_it_never_saw(monkeypatch):
    monkeypatch.setattr(lessons, "FLOPS", 1)
    teacher = load_weights(FILE.with_name("default-holdem.npz"), DeepStack).arrays
    nets = nets_in(load_weights(FILE, DeepStack).arrays, FILE)
    for street, each in enumerate(lessons.LessonJob(teacher, np.random.default_rng(7)).run()):
        taught, exercises = pupil.Pupil(street, nets[street]), pupil.exercises_of(street, each)
        assert taught.difference(exercises) < 0.22
        assert pupil.Pupil.new(street, np.random.default_rng(1)).difference(exercises) > 0.35
    inputs = [each[:2].astype(np.float32) for each in exercises[:2]]
    in_keras = np.asarray(taught._model(inputs))
    assert in_keras == pytest.approx(outputs_of(nets[street], *inputs), abs=1e-3)


def test_training_resumes_to_the_same_weights_which_play(monkeypatch):
    bot = "deepstack,strength=instant,epochs=1"
    small = {"hands": 2, "every": 1, "seed": 1, "workers": 1, "test_hands": 10}
    monkeypatch.setattr(lessons, "ITERATIONS", (3,) * 4)
    monkeypatch.setattr(lessons, "FLOPS", 1)
    monkeypatch.setattr(pupil, "STEPS_AT_ONE_RATE", pupil.STEPS_AT_ONCE)
    stage = InstantTrainer.train
    with monkeypatch.context() as patch:
        patch.setattr(InstantTrainer, "train", lambda *x: 1 / 0 if x[1].played else stage(*x))
        with pytest.raises(ArenaError, match="ZeroDivisionError"):
            train(bot, out="broken.npz", **small)
    train(resume=True, workers=1)
    train(bot, out="whole.npz", **small)
    assert Path("broken.npz").read_bytes() == Path("whole.npz").read_bytes()
    assert DeepStack(weights="whole.npz").cost == instant().cost


def test_it_is_not_trained_for_another_game():
    with pytest.raises(ArenaError, match="is for holdem, not leduc"):
        train("deepstack,strength=instant", game="leduc", against=["random"])
