"""The hyperparameters, and the presets that name sets of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The hyperparameters. Each is from 0 to 1, and an option, as in `sarsa,alpha=0.2`."""

    alpha: float = 0.1  # the step
    gamma: float = 1.0  # the discount
    epsilon: float = 0.5  # the chance of a random action
    fade: float = 0.98  # the share of alpha and epsilon that is gone by the end of the run


PRESETS = {"default": Settings(), "classic": Settings(alpha=0.1, gamma=0.9, epsilon=0.1, fade=0)}
