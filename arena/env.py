"""Environments for reinforcement learning, and the way back from a trained policy to a bot.

Only the environments need the `rl` extra, so a trained bot plays where that is not installed.
"""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from arena.errors import ArenaError
from arena.lab.environments.curve import LearningCurve
from arena.lab.environments.policy import PolicyBot

if TYPE_CHECKING:
    from arena.lab.environments.aec import AecEnv
    from arena.lab.environments.single import SingleEnv, VectorEnv
    from arena.options.environments import AecOptions, SingleOptions

__all__ = ["LearningCurve", "PolicyBot", "aec", "single", "vector"]


def aec(**options: Unpack[AecOptions]) -> AecEnv:
    """Make a PettingZoo environment, with an agent in every seat. An episode is a hand."""
    _require("pettingzoo", "PettingZoo")
    from arena.lab.environments.aec import AecEnv

    return AecEnv(options)


def single(**options: Unpack[SingleOptions]) -> SingleEnv:
    """Make a Gymnasium environment, in which one agent plays `against` bots."""
    _require("gymnasium", "Gymnasium")
    from arena.lab.environments.single import SingleEnv

    return SingleEnv(options)


def vector(num_envs: int, **options: Unpack[SingleOptions]) -> VectorEnv:
    """Make this many of `single` as one Gymnasium vector environment, which batches opponents."""
    _require("gymnasium", "Gymnasium")
    from arena.lab.environments.single import VectorEnv

    return VectorEnv(num_envs, options)


def _require(module: str, name: str) -> None:
    if not find_spec(module):
        raise ArenaError(
            f'This environment needs {name}, from the rl extra. In a clone: pip install ".[rl]"'
        )
