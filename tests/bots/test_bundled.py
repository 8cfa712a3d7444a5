from collections import Counter
from hashlib import sha256
from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from arena import CALL, FOLD, Action, Choice, raise_to, run_tournament
from arena.engine.seats.strategies import checked
from arena.games.cards import DECK, split_cards
from arena.games.game import Deal
from arena.games.holdem import HoldemHand
from arena.games.rules import Rules
from arena.plugins.finding import installed_bots
from arena.plugins.loading import instantiate, load
from tests.support.hands import awkward_hand, play_out

BUNDLED = {name: spec for name, spec in installed_bots().items() if spec.kind == "bundled"}


def bot(name):
    return instantiate(load(BUNDLED[name]), BUNDLED[name], Random(0))


def awkward_views(count):
    for seed in range(count):
        rng = Random(seed)
        yield from (view for view, _ in play_out(rng, awkward_hand(rng)))


def heads_up(hole, *actions):
    deal = Deal((split_cards(hole),) * 2, ())
    hand = HoldemHand(Rules("holdem", 2, 1000, 5, 10, 0).setup((0, 1)), deal)
    for action in actions:
        hand.apply(action)
    return hand.view()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name in BUNDLED if "holdem" in load(BUNDLED[name]).games]
)
def test_every_bot_acts_legally_and_never_folds_for_free(name):
    player = bot(name)
    for view in awkward_views(40 if name == "deepstack" else 300):
        if view.setup.game not in player.games:
            continue
        kind, amount = player.act(view)
        assert kind != "fold" or view.to_call
        assert kind != "raise" or 0 < view.min_raise_to <= amount <= view.max_raise_to


def test_caller_and_bluffer():
    for view in awkward_views(50):
        assert bot("caller").act(view) == CALL
        assert bot("bluffer").act(view) == (raise_to(view.min_raise_to) if view.can_raise else CALL)


@pytest.mark.parametrize(("before", "kinds"), [((), 3), ((CALL,), 2), ((raise_to(1000),), 2)])
def test_random_is_uniform_over_its_choices(before, kinds):
    player, view = bot("random"), heads_up("AsKd", *before)
    counts = Counter(player.act(view).kind for _ in range(3000))
    assert len(counts) == kinds
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_equity_raises_for_value_and_weighs_the_pot_odds():
    player = bot("equity")
    assert player.act(heads_up("AsAd")).kind == "raise"
    assert player.act(heads_up("9s7d", raise_to(20))) == CALL
    assert player.act(heads_up("9s7d", raise_to(1000))) == FOLD


@pytest.mark.slow
@pytest.mark.parametrize("game", ["omaha", "short-deck"])
@pytest.mark.parametrize("opponent", ["random", "caller"])
def test_equity_wins_at_the_variants(game, opponent):
    options = {"game": game, "hands": 600, "seed": 1, "isolation": "none", "workers": 1}
    first, _ = run_tournament(["equity", opponent], **options).standings
    assert (first.bot, first.faults) == ("equity", 0)
    assert first.adjusted_ci95[0] > 0


@pytest.mark.parametrize(("name", "made"), [("random", 3), ("bluffer", 1), ("caller", 1)])
def test_the_simple_bots_make_and_publish_moves_that_are_no_bets(name, made):
    choices = tuple(Choice(Action("discard", card), "Discard") for card in (4, 9, 30))
    view = heads_up("AsKd")._replace(choices=choices, to_call=0, min_raise_to=0, max_raise_to=0)
    player = bot(name)
    played = {player.act(view) for _ in range(50)}
    assert played == {action for action, _ in choices[:made]}
    published = checked(player.strategy(view, [view.hole]).items(), view, 1)
    assert dict(published) == dict.fromkeys(played, 1 / made)


def test_the_yardstick_plays_as_it_always_has():
    """Every published strength is measured against it. Add a new bot; do not update this."""
    player = bot("equity")
    decisions = repr([tuple(player.act(view)) for view in awkward_views(400)])
    assert sha256(decisions.encode()).hexdigest()[:16] == "8fc01c244cc035c6"


@pytest.mark.parametrize("name", ["bluffer", "caller", "equity", "qlambda"])
def test_a_bot_without_dice_publishes_what_it_does(name):
    player = bot(name)
    for view in awkward_views(100):
        holes = [view.hole[::-1], view.hole]
        strategy = player.strategy(view._replace(hole=()), holes)
        assert np.all(strategy[player.act(view)])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["equity", "qlambda"])
def test_a_strategy_for_every_hole_at_once_is_how_each_is_played(name):
    player, views = bot(name), list(awkward_views(40))
    streets = ("preflop", "flop", "turn", "river")
    for view in [*views[::48], *(next(x for x in views if x.street == y) for y in streets)]:
        holes = list(combinations([card for card in DECK if card not in view.board], 2))
        played = [player.act(view._replace(hole=hole)) for hole in holes]
        expected = {action: [each == action for each in played] for action in dict.fromkeys(played)}
        assert [*player.strategy(view._replace(hole=()), holes).items()] == [*expected.items()]


def test_random_publishes_every_size_equally_on_average():
    player, view = bot("random"), heads_up("AsKd", raise_to(440))
    chances = Counter()
    for _ in range(3000):
        chances.update(player.strategy(view, []))
    assert (chances.pop(FOLD), chances.pop(CALL)) == pytest.approx((1000, 1000))
    assert chances == pytest.approx({raise_to(x): 1000 / 131 for x in range(870, 1001)}, rel=0.1)
