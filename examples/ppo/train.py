"""Train a Stable-Baselines3 agent against `equity`, and put it on a leaderboard.

pip install ".[rl]" sb3-contrib
python examples/ppo/train.py
"""

import argparse
from math import log
from statistics import stdev

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import arena
import arena.env
from arena.odds import equity

STREETS = ("preflop", "flop", "turn", "river")
STAGES = 8


def features(view):
    """Describe a spot in 25 numbers. A small net learns from them much sooner than from cards."""
    strength = equity(view.hole, view.board, samples=200)
    pot = view.pot / view.setup.big_blind
    numbers = [4 * strength - 2, max(10 * strength - 7, 0), log(pot) / 3, view.position]
    numbers += [3 * view.to_call / (view.pot + view.to_call)]
    numbers += [street == view.street for street in STREETS]
    for street in STREETS:
        moves = [move for move in view.history if move.street == street]
        for is_mine in (True, False):
            kinds = [move.kind for move in moves if (move.position == view.position) == is_mine]
            numbers += [kinds.count("bet") + kinds.count("raise"), "call" in kinds]
    return numbers


def make_env():
    bets = ["min", 0.5, 1, 2]
    return arena.env.single(against=["equity"], bets=bets, encoder=features, all_in_ev=True)


def as_bot(model, env):
    net = model.policy  # the model itself also holds its environments and its buffer

    def policy(batch):
        return net.predict(batch, action_masks=batch["action_mask"], deterministic=True)[0]

    return arena.env.PolicyBot(policy, env)


def train(steps, seed):
    """Learn in stages, with a frozen test after each for the learning curve."""
    tables = make_vec_env(make_env, n_envs=128, seed=seed)
    model = MaskablePPO(
        "MultiInputPolicy",
        VecNormalize(tables, norm_obs=False, clip_reward=100, gamma=1),
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        gamma=1,
        learning_rate=1e-3,
        ent_coef=0.01,
        seed=seed,
    )
    env = make_env()
    curve = arena.env.LearningCurve(
        "ppo", env, against=["equity", "bluffer"], test_hands=4000, seed=seed, isolation="none"
    )
    for _ in range(STAGES):
        model.learn(steps // STAGES, reset_num_timesteps=False)
        tests = curve.test(as_bot(model, env), model.num_timesteps)
        results = ", ".join(f"{test.bb_per_100:+.0f} against {x}" for x, test in tests.items())
        print(f"After {model.num_timesteps:,} steps, bb/100: {results}", flush=True)
    print(f"Learning curves: arena report --tournament {curve.tournament}")
    return as_bot(model, env)


def winnings_in_the_environment(policy, hands, seed):
    """Return bb/100, and half of its 95% interval."""
    env = arena.env.vector(256, **make_env().options)
    batch, _ = env.reset(seed=seed)
    episodes, played = [], 0
    while played < hands:
        batch, rewards, ended, _, info = env.step(policy(batch))
        if ended.any():
            counts = info["final_info"]["hands"][ended]  # a walk is paid with the next hand
            episodes += zip(rewards[ended], counts, strict=True)
            played += counts.sum()
    rate = sum(reward for reward, _ in episodes) / played
    spread = stdev(reward - rate * count for reward, count in episodes)
    return 100 * rate, 196 * spread * len(episodes) ** 0.5 / played


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=500_000, help="to train for")
    parser.add_argument("--hands", type=int, default=100_000, help="to judge it by")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    torch.set_num_threads(1)  # more only slow so small a net

    bot = train(given.steps, given.seed)
    folder = bot.save("ppo")
    rate, margin = winnings_in_the_environment(bot.policy, given.hands, given.seed + 1000)
    print(f"In the environment: {rate:+.1f} ±{margin:.1f} bb/100")
    print(arena.run_tournament([folder, "equity"], hands=given.hands, seed=given.seed + 2000))


if __name__ == "__main__":
    main()
