from collections import Counter

import pytest

from arena import check_bot
from arena.engine.matches.job import Job, Player
from arena.engine.matches.play import play_match
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.seat import Limits
from arena.games import GAMES
from arena.plugins.finding import find_bot
from arena.tournaments.settings import Settings
from storage.records import MatchKey
from tests.support.bots import write

NET = """
import os, random, time
import numpy as np
from arena import *

def choose(view, number=0):
    number += sum(map(ord, repr(view)))
    if view.choices:
        return view.choices[number % len(view.choices)].action
    return [CALL, CALL, FOLD, raise_to(view.min_raise_to) if view.can_raise else CALL][number % 4]

class Net(Bot):
    def act_many(self, views):
        {first}
        return [{each} for view in views]
"""
DRAWS = "choose(view, self.rng.randrange(4) + random.randrange(4) + np.random.randint(4))"


def net(name="net.py", first="pass", each="choose(view)"):
    return write(name, NET.format(first=first, each=each))


def play(bots, batched, deals=300, game="holdem", isolation=None, **conditions):
    """Play one match. The seats that are `batched` are asked in batches."""
    players = [
        Player(seat, find_bot(bot), batches=seat in batched, interleaves=True)
        for seat, bot in enumerate(bots)
    ]
    rules = Settings.new({"game": game, "seats": len(bots)}).rules
    table = (rules, tuple(players), range(7, 7 + deals), "1", isolation or Isolation("none"))
    return play_match(Job(MatchKey(0, 7, 0), *table, **{"measures_luck": False} | conditions))


def batch_sizes(match):
    return Counter(int(size) for note in match.outputs for size in note.text.split())


@pytest.mark.parametrize("game", GAMES.playable(), ids=lambda game: game.name)
def test_batches_give_the_same_hands_in_the_same_order_in_every_game(game):
    bots = [net(first="print(len(views))")] * min(3, max(game.table_sizes))
    batched, single = (play(bots, seats, 70, game.name) for seats in ({0, 1}, ()))
    assert (batched.hands, batched.seats) == (single.hands, single.seats)
    assert not batched.faults
    assert (max(batch_sizes(batched)), max(batch_sizes(single))) == (32, 1)


def test_nearly_every_view_of_a_long_match_comes_in_a_full_batch():
    sizes = batch_sizes(play([net(first="print(len(views))"), "caller"], {0}, 2000))
    assert sizes.keys() <= {256, 32, 4, 1}
    assert 256 * sizes[256] > 0.85 * sum(size * count for size, count in sizes.items())


@pytest.mark.slow
def test_luck_terms_are_those_of_single_hands():
    batched, single = (play([net(), "caller"], x, 60, measures_luck=True) for x in ({0}, ()))
    assert batched.seats[0].luck_terms
    assert batched.seats == single.seats


@pytest.mark.slow
@pytest.mark.parametrize("level", ["process", "sandbox"])
def test_a_seed_repeats_a_match_whatever_the_isolation(level):
    bots = [net(each=DRAWS), "random"]
    assert play(bots, {0}, isolation=Isolation(level)).hands == play(bots, {0}).hands


@pytest.mark.slow
@pytest.mark.parametrize("each", ["choose(view)", DRAWS])
def test_in_a_comparison_everyone_keeps_the_random_numbers_of_its_cards(each):
    bots = [net(first="print(len(views))", each=each), "random", net("other.py", each=DRAWS)]
    options = {"deals": 40, "common_numbers": True, "isolation": Isolation()}
    batched, single = play(bots, {0}, **options), play(bots, (), **options)
    assert batched.hands == single.hands
    assert max(batch_sizes(batched)) == 32


def test_a_neighbours_faults_and_output_stay_with_their_hands():
    talker = net("talker.py", "print(*views[0].hole)", "CALL if view.pot % 3 else 'nonsense'")
    batched, single = (play([net(), talker], seats) for seats in ({0}, ()))
    assert len(batched.faults) > 100  # in a row at first, but not in the order of the deals
    assert (batched.faults, batched.outputs) == (single.faults, single.outputs)


def test_a_wrong_action_in_a_batch_costs_only_its_own_hand():
    each = "{'As': None, 'Ks': HIT, 'Qs': raise_to(10**6)}.get(view.hole[0], CALL)"
    batched, single = (play([net(each=each), "caller"], seats) for seats in ({0}, ()))
    assert {fault.kind for fault in batched.faults} == {"illegal", "resized"}
    assert (batched.hands, batched.faults) == (single.hands, single.faults)


@pytest.mark.parametrize(
    ("failure", "kind", "words", "level"),
    [
        ("1 / 0", "crash", "ZeroDivisionError", "none"),
        ("views.pop()", "illegal", "returned 255 actions for 256 views", "none"),
        ("return CALL", "illegal", "not a list", "none"),
        pytest.param("os._exit(3)", "crash", "status 3", "auto", marks=pytest.mark.slow),
        pytest.param("time.sleep(60)", "timeout", "over 1 s", "auto", marks=pytest.mark.slow),
    ],
)
def test_a_batch_that_fails_is_one_fault_and_costs_no_hand(failure, kind, words, level):
    bots = [net(first=f"if len(views) > 1: {failure}"), "caller"]
    match = play(bots, {0}, isolation=Isolation(level, Limits(time_limit=1)))
    (fault,) = match.faults
    assert fault.kind == kind
    assert words in fault.text
    assert match.hands == play(bots, ()).hands


def test_a_bot_that_always_fails_forfeits_and_the_match_goes_on():
    match = play([net(first="1 / 0"), "caller"], {0}, 1000)
    assert (match.seats[0].forfeit, len(match.hands)) == ("crash", 1000)
    assert 25 <= match.seats[0].faults["crash"] < 35


def test_a_freezeout_has_one_hand_in_play():
    match = play([net(first="print(len(views))"), "caller"], {0}, 20, levels=())
    assert batch_sizes(match).keys() == {1}


def test_a_subclass_plays_by_its_own_act_many_and_not_its_parents_act():
    source = """
        from arena import FOLD
        from bots.caller import Caller
        class Timid(Caller):
            def act_many(self, views):
                return [FOLD if view.to_call else self.act(view) for view in views]
        """
    assert play([write("timid.py", source), "bluffer"], (), 2).seats[0].won == [-5, -10]


def test_check_tries_batches():
    options = {"game": "holdem", "seats": 2, "isolation": "none"}
    assert not check_bot(net(), **options).problems
    (problem,) = check_bot(net("short.py", "views = views[:1]"), **options).problems
    assert "in act_many" in problem.spot
    assert "returned 1 action for" in problem.detail
