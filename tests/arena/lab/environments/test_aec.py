import pickle
from itertools import permutations
from pathlib import Path
from random import Random

import cloudpickle
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import arena.env
from arena import ArenaError, Hand, IllegalActionError
from arena.games import GAMES
from arena.games.actions import action_of
from arena.games.game import Deal
from tests.support.bots import write
from tests.support.environments import EVERY_GAME, any_legal

games = pytest.mark.parametrize("game", EVERY_GAME, ids=lambda game: Path(game).stem)

BIDDING = """
from arena import Action, Choice, FlopHand, flop_game

class Bidding(FlopHand):
    def choices(self, position):
        return [Choice(Action("bid", x), f"Bid {x}") for x in (0, 70) if self.street == "flop"]

GAME = flop_game("bidding", "bidding", hand=Bidding, moves=["bid"])
"""


def sizes_of(game):
    name = arena.env.aec(game=game).encoding.options["game"]
    return {GAMES[name].table_sizes[0], GAMES[name].table_sizes[-1]}


def dealing(monkeypatch, deal):
    monkeypatch.setattr("arena.lab.environments.dealing.shuffled", lambda *_: deal)


@games
@pytest.mark.filterwarnings("ignore:Observation space for each|Observation numpy array is all")
def test_pettingzoos_own_checks_pass(game):
    for seats in sizes_of(game):
        api_test(arena.env.aec(game=game, seats=seats, render_mode="ansi"))
        seed_test(lambda seats=seats: arena.env.aec(game=game, seats=seats))


@games
def test_a_pickled_environment_plays_on_as_the_first_does(game):
    def rest_of(env, rng):
        for _ in env.agent_iter():
            observation, reward, ended, _, info = env.last()
            yield observation["observation"].tolist(), reward, info
            env.step(None if ended else any_legal(observation, rng))

    env = arena.env.aec(game=game)
    env.reset(seed=1)
    copy = pickle.loads(pickle.dumps(env))
    assert list(rest_of(copy, Random(1))) == list(rest_of(env, Random(1)))


@games
def test_the_mask_is_exactly_what_is_accepted_and_observations_stay_in_their_space(game):
    env, rng = arena.env.aec(game=game, seats=max(sizes_of(game)), seed=1), Random(1)
    for _ in range(8):
        env.reset()
        for agent in env.agent_iter():
            observation, reward, ended, _, info = env.last()
            assert observation in env.observation_space(agent)
            if ended:
                assert not observation["action_mask"].any()
                won = info["outcome"].won[info["outcome"].position]
                assert info["hands"] > 1 or reward == won / info["outcome"].setup.big_blind
                env.step(None)
                continue
            hand, offered = Hand.from_view(info["view"], rng), set()
            for number, is_legal in enumerate(observation["action_mask"]):
                if is_legal:
                    offered.add(env.encoding.action(number, info["view"]))
                else:
                    with pytest.raises(IllegalActionError, match="The action_mask allows"):
                        env.step(number)
            assert offered == set(hand.actions([0.5, 1]))
            env.step(any_legal(observation, rng))


@games
def test_nothing_that_an_agent_gets_depends_on_a_card_that_it_has_not_seen(game, monkeypatch):
    env, rng = (
        arena.env.aec(game=game, seats=min(3, max(sizes_of(game))), render_mode="ansi"),
        Random(2),
    )
    rules = GAMES[env.encoding.options["game"]]

    def seen(deal, numbers):
        dealing(monkeypatch, deal)
        env.reset(seed=1)
        for number in numbers:
            env.last()
            env.step(number)
        return {
            agent: repr([x.tolist() for x in env.observe(agent).values()])
            + repr(env.infos[agent])
            + (env.render() if agent == env.agent_selection else "")
            for agent in env.agents
        }

    env.reset(seed=1)
    setup, compared, others_differed = env.last()[4]["view"].setup, 0, 0
    while compared < 30:
        deal, numbers = rules.shuffle(rng.getrandbits(512), len(setup.seats)), []
        hand = Hand(setup, deal)
        while hand.actor is not None:
            for position, seat in enumerate(setup.seats):
                other = seen(hand.redealt(position, rng)._deal, numbers)
                real = seen(deal, numbers)
                assert other[f"player_{seat}"] == real[f"player_{seat}"]
                compared, others_differed = compared + 1, others_differed + (other != real)
            observation, *_, info = env.last()
            numbers.append(any_legal(observation, rng))
            hand.apply(env.encoding.action(numbers[-1], info["view"]))
    assert others_differed


@pytest.mark.parametrize(("game", "information_sets"), [("kuhn", 12), ("leduc", 936)])
def test_the_small_games_have_an_observation_for_each_of_openspiels_information_sets(
    game, information_sets
):
    encoding, observations = arena.env.aec(game=game).encoding, set()
    setup, deck = arena.new_hand(game=game).view().setup, GAMES[game].deck

    def walk(hand):
        if hand.actor is not None:
            observations.add(encoding.encode(hand.view()).tobytes())
            for action in hand.actions():
                walk(hand.after(action))

    for first, second, board in permutations(deck, 3):
        walk(Hand(setup, Deal(((first,), (second,)), (board,) * (game == "leduc"))))
    assert len(observations) == information_sets


def test_an_observation_is_as_documented():
    hand = arena.new_hand(holes=["AsKd", "2c2d"], board="7h8h9hTh3c")
    for kind, amount in [("raise", 30), ("call", 0), ("check", 0), ("bet", 40)]:
        hand.apply(action_of(kind, amount))
    encoding, deck = arena.env.aec().encoding, GAMES["holdem"].deck
    parts = encoding.parts(encoding.encode(hand.view()))
    assert {deck[x] for x in np.flatnonzero(parts["hole"])} == {"As", "Kd"}
    assert [[deck[x] for x in np.flatnonzero(row)] for row in parts["board"]] == [
        ["7h", "8h", "9h"], [], []
    ]  # fmt: skip
    assert (parts["street"].tolist(), parts["position"].tolist()) == ([0, 1, 0, 0], [1, 0])
    np.testing.assert_allclose(parts["pot"], [100 / 2000, 0.04, 40 / 140, 0.08], 1e-6)
    np.testing.assert_allclose(parts["players"], [[1, 0.97, 0], [1, 0.93, 0.04]], 1e-6)
    np.testing.assert_allclose(parts["paid"], [[0.03, 0.03], [0, 0.04], [0, 0], [0, 0]], 1e-6)
    # By street, player and kind: my call, their raise, my check and their bet.
    assert np.argwhere(parts["moves"] == 0.25).tolist() == [
        [0, 0, 2],
        [0, 1, 4],
        [1, 0, 1],
        [1, 1, 3],
    ]
    assert parts["moves"].sum() == 1


def test_the_menu_has_the_chosen_sizes_kept_within_the_rules():
    env = arena.env.aec(bets=["min", 0.1, 1, 500, "all-in"], seed=1)
    env.reset()
    amounts = [env.encoding.action(number, env.last()[4]["view"]).amount for number in range(2, 7)]
    assert amounts == [20, 20, 30, 1000, 1000]
    assert env.encoding.actions[:5] == (
        "fold",
        "check or call",
        "raise min",
        "raise 0.1 pot",
        "raise 1 pot",
    )
    assert arena.env.aec(bets=[]).encoding.actions == ("fold", "check or call")
    assert arena.env.aec(game="limit").encoding.actions == ("fold", "check or call", "raise")
    assert arena.env.aec(game="blackjack").encoding.actions == ("hit", "stand")


def test_a_plugins_own_moves_are_on_the_menu():
    def to_the_flop(env):
        env.reset(seed=1)
        env.step(1)
        env.step(1)
        return [env.encoding.actions[x] for x in np.flatnonzero(env.last()[0]["action_mask"])]

    game = write("bidding.py", BIDDING)
    with pytest.raises(ArenaError, match="Give amounts=71 or more"):
        to_the_flop(arena.env.aec(game=game))
    assert to_the_flop(arena.env.aec(game=game, amounts=71)) == ["bid 0", "bid 70"]


def test_an_all_in_pays_its_equity_on_request(monkeypatch):
    holes, rng = (("As", "Ah"), ("Kd", "Kc")), Random(1)
    rest = [card for card in GAMES["holdem"].deck if card not in holes[0] + holes[1]]
    rewards = {False: [], True: []}
    envs = {all_in_ev: arena.env.aec(all_in_ev=all_in_ev, seed=1) for all_in_ev in rewards}
    for _ in range(200):
        dealing(monkeypatch, Deal(holes, tuple(rng.sample(rest, 5))))
        for all_in_ev, env in envs.items():
            env.reset()
            env.step(5)
            aces = env.agent_selection
            env.step(1)
            assert sum(env.rewards.values()) == pytest.approx(0)
            rewards[all_in_ev].append(env.rewards[aces])
    assert {-100, 100} <= set(rewards[False]) <= {-100, 0, 100}
    assert np.mean(rewards[True]) == pytest.approx(200 * 0.8126 - 100, abs=2.5)
    assert np.std(rewards[True]) < np.std(rewards[False]) / 5


def test_a_hand_without_a_decision_is_paid_with_the_next(monkeypatch):
    natural = Deal((("As", "Kd"),), ("9c", "9d", "Kc"))
    deals = iter([natural, Deal((("Ts", "Kd"),), ("9c", "9d", "Kc"))])
    env = arena.env.aec(game="blackjack", seats=1)
    monkeypatch.setattr("arena.lab.environments.dealing.shuffled", lambda *_: next(deals))
    env.reset()
    env.step(1)
    _, reward, ended, _, info = env.last()
    assert (reward, ended, info["hands"]) == (2, True, 2)


def test_an_encoder_of_ones_own_sets_the_space():
    env = arena.env.aec(encoder=lambda view: [[view.pot], [-view.to_call]], seed=1)
    env.reset()
    observation = pickle.loads(cloudpickle.dumps(env)).last()[0]
    assert observation["observation"].tolist() == [[15], [-5]]
    assert observation in env.observation_space("player_0")
    env = arena.env.aec(encoder=lambda view: [0] * (1 + len(view.history)))
    env.reset()
    env.step(1)
    with pytest.raises(ArenaError, match="always return one shape"):
        env.last()


@pytest.mark.parametrize("action", [-1, 6, 1.0, "call", None, arena.CALL, np.array([1, 1])])
def test_what_is_no_actions_number_is_refused_and_changes_nothing(action):
    env = arena.env.aec(illegal="replace")
    with pytest.raises(ArenaError, match="Call reset"):
        env.step(1)
    env.reset(seed=1)
    before = env.last()[4]
    with pytest.raises(IllegalActionError, match="a whole number from 0 to 5"):
        env.step(action)
    assert env.last()[4] == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "holdme"}, "holdem"),
        ({"seats": 10}, "2 to 9 seats"),
        ({"bet": [1]}, "Did you mean 'bets'"),
        ({"bets": [0]}, "cannot hold 0"),
        ({"bets": "0.5,1"}, "is a list of parts of the pot"),
        ({"game": "limit", "bets": [1]}, "limit takes no bets"),
        ({"game": "kuhn", "stack": 50}, "stakes are fixed"),
        ({"encoder": 3}, "must be a function"),
        ({"encoder": lambda view: view.hole}, "array of finite numbers"),
        ({"encoder": lambda view: [np.nan]}, "array of finite numbers"),
        ({"against": ["random"]}, "use single"),
        ({"illegal": "fold"}, "There is no illegal 'fold'"),
        ({"stack": 10, "blinds": "10/10"}, "No agent had a decision"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ArenaError, match=message):
        arena.env.aec(**options)
