"""A user's Keras bot, as it is usually written. Its weights are random, and always the same."""

import os

os.environ.setdefault("KERAS_BACKEND", "jax")

import keras
import numpy as np

from arena import CALL, FOLD, Bot, raise_to

CARDS = {
    rank + suit: 4 * r + s
    for r, rank in enumerate("23456789TJQKA")
    for s, suit in enumerate("cdhs")
}
INPUTS = 2 * len(CARDS) + 2


def inputs_for(view):
    row = np.zeros(INPUTS, np.float32)
    for card in view.hole:
        row[CARDS[card]] = 1
    for card in view.board:
        row[len(CARDS) + CARDS[card]] = 1
    row[-2:] = view.pot / 1000, view.to_call / 1000
    return row


def action_for(view, move):
    if move == 0 and view.to_call:
        return FOLD
    return raise_to(view.pot_raise(0.5)) if move == 2 and view.can_raise else CALL


class OneAtATime(Bot):
    def __init__(self, compiled=True):
        keras.utils.set_random_seed(1)
        hidden = [keras.layers.Dense(128, activation="relu") for _ in range(2)]
        net = keras.Sequential([keras.Input((INPUTS,)), *hidden, keras.layers.Dense(3)])
        self.predict = net.predict_on_batch if compiled else net

    def act(self, view):
        return self.decide([view])[0]

    def decide(self, views):
        scores = np.asarray(self.predict(np.stack([inputs_for(view) for view in views])))
        return list(map(action_for, views, scores.argmax(axis=1).tolist()))


class InBatches(OneAtATime):
    def act_many(self, views):
        return self.decide(views)
