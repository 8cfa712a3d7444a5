"""Decisions a second, beside PettingZoo's no-limit hold'em: `python -m benchmarks.environments`.

Both run the same loop in turns, on one core's CPU time. Each agent reads its observation and takes
a random legal action from a menu of five, with 50 big blinds.
"""

import argparse
from random import Random
from statistics import median
from time import process_time

import numpy as np
from pettingzoo.classic import texas_holdem_no_limit_v6

import arena.env
from benchmarks.running import print_header, print_row

LIKE_PETTINGZOO = {"stack": 100, "blinds": "1/2", "bets": [0.5, 1, "all-in"], "seed": 1}
TURNS = 5


def aec_rate(env, decisions: int) -> float:
    rng, made, began = Random(1), 0, process_time()
    while made < decisions:
        env.reset()
        for _ in env.agent_iter():
            observation, _, ended, _, _ = env.last()
            env.step(None if ended else rng.choice(observation["action_mask"].nonzero()[0]))
            made += not ended
    return made / (process_time() - began)


def single_rate(env, decisions: int) -> float:
    rng, ended, began = Random(1), True, process_time()
    for _ in range(decisions):
        if ended:
            observation, _ = env.reset()
        action = rng.choice(observation["action_mask"].nonzero()[0])
        observation, _, ended, _, _ = env.step(action)
    return decisions / (process_time() - began)


def vector_rate(env, decisions: int) -> float:
    rng, (batch, _), steps = np.random.default_rng(1), env.reset(), decisions // env.num_envs + 1
    began = process_time()
    for _ in range(steps):
        masks = batch["action_mask"]
        batch, *_ = env.step((rng.random(masks.shape) * masks).argmax(axis=1))
    return steps * env.num_envs / (process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=3000, help="in each turn")
    decisions = parser.parse_args().decisions
    print_header("Seats", "`arena.env.aec`", "PettingZoo", "Without its wrappers", "Times as many")
    for seats in (2, 6):
        envs = [
            arena.env.aec(seats=seats, **LIKE_PETTINGZOO),
            texas_holdem_no_limit_v6.env(num_players=seats),
            texas_holdem_no_limit_v6.raw_env(num_players=seats),
        ]
        for env in envs:
            env.reset(seed=1)
        turns = [[aec_rate(env, decisions) for env in envs] for _ in range(TURNS)]
        ours, wrapped, raw = map(median, zip(*turns, strict=True))
        rates = (f"{rate:,.0f}" for rate in (ours, wrapped, raw))
        print_row(seats, *rates, f"{ours / wrapped:.1f}×, {ours / raw:.1f}×")

    policy = arena.env.PolicyBot(lambda batch: batch["observation"][:, :6] + 1)
    print_header("The agent's decisions against", "`single`", "`vector(256)`")
    for name, bot in {"`random`": "random", "`equity`": "equity", "A `PolicyBot`": policy}.items():
        options = {"against": [bot], "isolation": "none", "seed": 1}
        single, vector = arena.env.single(**options), arena.env.vector(256, **options)
        turns = [(single_rate(single, decisions), vector_rate(vector, decisions)) for _ in range(3)]
        print_row(name, *(f"{median(rates):,.0f}" for rates in zip(*turns, strict=True)))


if __name__ == "__main__":
    main()
