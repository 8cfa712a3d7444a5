import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

import arena.env
from arena import ArenaError, IllegalActionError, run_tournament
from arena.lab.environments.encoding import stacked
from tests.support.bots import native, stock, write
from tests.support.commands import sql
from tests.support.environments import EVERY_GAME, any_legal, by_hash, calling, episode

games = pytest.mark.parametrize("game", EVERY_GAME, ids=lambda game: Path(game).stem)

NOTING = """
import uuid
from arena import *

def note(*words):
    with open({file!r}, "a") as file:
        print(*words, file=file)

class Batched(Bot):
    def act_many(self, views):
        note(len(views))
        return [CALL] * len(views)

class Adapting(Bot):
    def __init__(self):
        self.name = uuid.uuid4().hex
    def act(self, view):
        return CALL
    def end_hand(self, outcome):
        note(self.name)
"""


def noting(name):
    file = write("bots/noting.py", NOTING.format(file=str(Path("notes.txt").absolute())))
    return f"{file}:{name}"


def tight(view):
    return arena.CALL if view.board or view.hole[0][0] in "AKQJT" else arena.FOLD


def notes():
    return Path("notes.txt").read_text().split()


@games
@pytest.mark.filterwarnings("error", "ignore:.*alternative render modes")
def test_gymnasiums_own_check_passes(game):
    check_env(arena.env.single(game=game))
    against = ["flat17"] if game == "blackjack" else ["random", "bluffer"]
    check_env(arena.env.single(game=game, against=against, all_in_ev=True, render_mode="ansi"))


@pytest.mark.parametrize(
    ("game", "seats", "bot"),
    [
        ("holdem", 2, tight),
        ("holdem", 3, "equity"),
        ("omaha", 2, "caller"),
        ("blackjack", 2, "flat17"),
    ],
)
def test_a_policy_wins_in_a_tournament_exactly_what_it_won_in_the_environment(game, seats, bot):
    env = arena.env.single(game=game, seats=seats, against=[bot], seed="same", illegal="error")
    won, hands, episodes = 0, 0, 0
    while hands < 100:
        reward, info = episode(env, lambda seen: by_hash(stacked([seen]))[0])
        won, hands, episodes = won + reward, hands + info["hands"], episodes + 1
    assert episodes < hands or bot in ("caller", "equity")
    agent, rivals = arena.env.PolicyBot(by_hash, env), [{f"x{n}": bot} for n in range(seats - 1)]
    terms = {"game": game, "seats": seats, "hands": seats * hands, "isolation": "none"}
    run_tournament([{"agent": agent}, *rivals], seed="same", **terms)
    # Of each deal's rotations, the environment had one. Its button moved on with each deal.
    query = "SELECT sum(won) FROM results WHERE bot = 'agent' AND (position + deal) % ? = ?"
    ((chips,),) = sql(query, seats, (info["outcome"].position + hands - 1) % seats)
    assert chips / info["outcome"].setup.big_blind == pytest.approx(won)
    assert not sql("SELECT * FROM faults")


def test_a_seed_repeats_the_opponents_play_and_no_seed_fixes_the_position():
    env = arena.env.single(against=["random", "bluffer"], seats=3)

    def run(seed):
        return [episode(env, calling, seed), *(episode(env, calling) for _ in range(10))]

    assert run(1) == run(1) != run(2)
    assert {env.reset(seed=seed)[1]["view"].position for seed in range(20)} == {0, 1, 2}


def test_opponents_take_turns_and_each_is_met_in_every_position():
    env = arena.env.single(against=["caller", "bluffer", "caller"], seed=1)
    dealer, opponents = env._tables.dealer, env._tables._opponents
    met = Counter(
        (opponents.at_table(0, orbit, "")[1].seat.spec.target, hand.setup.seats)
        for hand, orbit in (dealer.deal() for _ in range(12))
    )
    assert sorted(met.values()) == [2, 2, 4, 4]


def test_a_masked_action_is_replaced_with_one_warning_or_refused_on_request(caplog):
    def fold_for_nothing(**options):
        env = arena.env.single(against=["caller"], seed=1, **options)
        observation, _ = env.reset()
        for _ in range(2):
            while observation["action_mask"][0]:
                observation, *_ = env.step(1)
            assert (env.action_masks() == observation["action_mask"]).all()
            observation, *_, info = env.step(0)
        return info["view"]

    assert "fold" not in [move.kind for move in fold_for_nothing().history]
    assert caplog.text.count("was replaced with a legal one") == 1
    fold_for_nothing(illegal="replace")
    assert len(caplog.records) == 1
    with pytest.raises(IllegalActionError, match=r"Action 0 \(fold\) is not legal now"):
        fold_for_nothing(illegal="error")


@games
def test_the_vector_keeps_gymnasiums_contract(game):
    env, rng = arena.env.vector(5, game=game, illegal="error"), Random(1)
    counting = gymnasium.wrappers.vector.DictInfoToList(env)
    (batch, infos), ends = counting.reset(seed=1), 0
    while ends < 20:
        assert batch in env.observation_space
        for row, info in zip(batch["observation"], infos, strict=True):
            assert (env.encoding.encode(info["view"]) == row).all()
        actions = [any_legal({"action_mask": mask}, rng) for mask in batch["action_mask"]]
        batch, rewards, ended, _, infos = counting.step(np.array(actions))
        for reward, has_ended, info in zip(rewards, ended, infos, strict=True):
            assert has_ended == ("final_info" in info) == ("final_obs" in info)
            if has_ended and info["final_info"]["hands"] == 1:
                outcome, ends = info["final_info"]["outcome"], ends + 1
                assert reward == outcome.won[outcome.position] / outcome.setup.big_blind
            assert has_ended or not reward


def test_a_vector_of_one_plays_as_single_does():
    single, vector = arena.env.single(), arena.env.vector(1)
    vector.reset(seed=3)
    rewards = [episode(single, calling, 3)[0], *(episode(single, calling)[0] for _ in range(19))]
    steps = (vector.step([1]) for _ in range(500))
    assert [reward[0] for _, reward, ended, *_ in steps if ended[0]][:20] == rewards


def test_a_hand_is_rendered_with_only_the_agents_cards_and_nothing_works_before_reset():
    env = arena.env.single(against="caller", render_mode="ansi", seed=1)
    for ask in (env.render, env.action_masks, lambda: env.step(1), arena.env.aec().last):
        with pytest.raises(ArenaError, match="Call reset"):
            ask()
    view = env.reset()[1]["view"]
    assert re.findall(r"\b[2-9TJQKA][cdhs]\b", env.render()) == list(view.hole)
    episode(env, calling)
    assert "collects" in env.render()


def test_a_refused_step_changes_no_table():
    env = arena.env.vector(3, seed=1)
    views = env.reset()[1]["view"].tolist()
    for actions, message in [([1, 1, 9], "from 0 to 5"), ([1, 1], "each of 3 tables")]:
        with pytest.raises(IllegalActionError, match=message):
            env.step(actions)
    assert [table.hand.view() for table in env._tables.all] == views


def test_an_opponent_with_act_many_is_asked_about_many_tables_at_once():
    env = arena.env.vector(64, against=[noting("Batched")], isolation="none", seed=1)
    env.reset()
    for _ in range(4):
        env.step(np.ones(64, int))
    assert set(notes()) == {"32"}


def test_an_opponent_that_adapts_has_one_table_and_hears_of_abandoned_hands_too():
    env = arena.env.vector(3, against=[noting("Adapting")], isolation="none", seed=1)
    for _ in range(3):
        env.reset()
    assert list(Counter(notes()).values()) == [2, 2, 2]


def test_an_opponents_fault_is_told_once_and_a_forfeit_stops_the_environment(caplog):
    env = arena.env.single(against=[native("broken.py", "1 / 0")], isolation="none", seed=1)
    with pytest.raises(ArenaError, match=r"(?s)broken cannot play on \(crash\).*ZeroDivision"):
        [episode(env, calling) for _ in range(100)]
    assert caplog.text.count("broken had a fault (crash)") == 1


@pytest.mark.slow
def test_every_kind_of_bot_can_be_an_opponent_and_closing_ends_its_process(caplog):
    write("player.py", (Path(__file__).parents[3] / "support/acpc_player.py").read_text())
    against = [native("mine.py"), stock("old.py"), f"acpc:{sys.executable} player.py c"]
    cores = psutil.Process().cpu_affinity() if sys.platform == "linux" else None
    env, rng = (
        arena.env.single(game="limit", against=[*against, lambda view: arena.CALL]),
        Random(1),
    )
    for _ in range(16):
        assert episode(env, lambda seen: max(1, any_legal(seen, rng)))[1]["outcome"].shown[0]
        env.reset()  # and leaves that hand
    assert not caplog.records
    assert cores is None or psutil.Process().cpu_affinity() == cores
    seats = [referee.seat._seat for referee in env._tables._opponents._referees.values()]
    assert [bool(seat.channel) for seat in seats] == [True] * 4
    env.close()
    assert not any(seat.channel for seat in seats)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"against": ["equty"]}, "Did you mean 'equity'"),
        ({"game": "kuhn", "against": ["equity"]}, "equity does not play kuhn"),
        ({"game": "blackjack", "seats": 1, "against": "flat17"}, "there is no opponent"),
        ({"num_envs": 10**6}, "num_envs must be from 1 to 4,096"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ArenaError, match=message):
        arena.env.vector(**{"num_envs": 2} | options)
