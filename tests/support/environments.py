"""Policies and loops for the tests of `arena.env`."""

import numpy as np

from arena.games.registry import BUNDLED
from tests.support.games import EXAMPLE

EVERY_GAME = [*BUNDLED, str(EXAMPLE / "open_pineapple.py")]


def any_legal(observation, rng):
    return rng.choice(np.flatnonzero(observation["action_mask"]).tolist())


def by_hash(batch):
    """A deterministic policy whose choice changes with any entry of the observation."""
    rows, masks = batch["observation"], batch["action_mask"]
    hashes = np.rint(rows * 1000).astype(int) @ np.arange(1, rows.shape[1] + 1) ** 2 % 1009
    return [np.flatnonzero(mask)[x % mask.sum()] for x, mask in zip(hashes, masks, strict=True)]


def episode(env, choose, seed=None):
    """Play one episode of `single`, and return its reward and last info."""
    (observation, info), ended = env.reset(seed=seed), False
    while not ended:
        observation, reward, ended, _, info = env.step(choose(observation))
    return reward, info


def calling(observation):
    return 1
