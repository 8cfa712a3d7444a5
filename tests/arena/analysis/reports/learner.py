"""A learner that logs every kind of chart, with text that looks like markup."""

import numpy as np

import arena
from arena import CALL, Bot, Trainer

MARKUP = "<b>%{x}</b></script>"


class LoggerTrainer(Trainer):
    hands = 20
    against = ("random", "other=random")

    def __init__(self, rate=1.0, notes=""):
        self.rate = rate

    def train(self, gym, hands):
        gym.play(Logger(), hands)
        gym.log("Loss", self.rate / 1000 / gym.played)
        gym.log(MARKUP, {MARKUP: gym.played, "diverged": np.nan})
        gym.heat_map(MARKUP, [[-1, np.nan], [0.25, gym.played]], ["same", "same"], [MARKUP, "1"])

    def weights(self):
        return {"nothing": np.zeros(1)}


class Logger(Bot):
    trainer = LoggerTrainer

    def __init__(self, weights=""):
        pass

    def act(self, view):
        return CALL


def train(options="", **given):
    usual = {"every": 10, "test_hands": 10, "seed": "5eed5eed", "workers": 1, "isolation": "none"}
    return arena.train(f"{__file__}:Logger{options}", out="logger.npz", **usual | given)
