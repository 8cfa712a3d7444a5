import random

import pytest
from pypokerengine.api.game import setup_config, start_poker

from arena import CALL, Bot, as_player, raise_to
from arena.games.actions import action_of
from arena.games.game import Deal
from arena.games.holdem import HoldemHand
from bots.bluffer import Bluffer
from bots.caller import Caller
from bots.equity import Equity
from bots.random import Random


class Diarist(Bot):
    def __init__(self, bot):
        self.bot, self.views, self.won = bot, [], 0
        bot.rng = random.Random(0)

    def act(self, view):
        self.views.append(view)
        return self.bot.act(view)

    def end_hand(self, outcome):
        self.won += outcome.won[outcome.position]


def play(bots, rounds, stack, ante=0):
    random.seed(1)
    config = setup_config(rounds, stack, 5, ante)
    for number, bot in enumerate(bots):
        config.register_player(str(number), as_player(bot))
    return [player["stack"] for player in start_poker(config, verbose=0)["players"]]


@pytest.mark.parametrize("kinds", [(Equity, Caller), (Random, Bluffer, Caller, Equity)])
def test_bundled_bots_play_under_the_stock_engine(kinds):
    bots = [Diarist(kind()) for kind in kinds]
    stacks = play(bots, rounds=30, stack=1000, ante=1)
    assert all(bot.views for bot in bots)
    richest = stacks.index(max(stacks))
    assert stacks[richest] == 1000 + bots[richest].won > 1000


def test_its_views_are_those_that_our_dealer_gives():
    class Raiser(Bot):
        def act(self, view):
            return raise_to(40) if max(view.bets) < 40 else CALL

    bots = [Diarist(Raiser()) for _ in range(3)]
    play(bots, rounds=4, stack=10_000, ante=1)
    for view in bots[1].views:
        twin = HoldemHand(view.setup, Deal((view.hole,) * 3, view.board))
        for move in view.history:
            twin.apply(action_of(move.kind, move.amount))
        assert twin.view()._replace(min_raise_to=0) == view._replace(min_raise_to=0)
    assert len(bots[1].views) >= 16
