"""One street's net in Keras, with the lessons that it learns from."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bots.deepstack.instant.lessons import HELD, LESSON, line_in
from bots.deepstack.instant.lines import BOARD_SIZES, CHOICES, choices_at, pot_after
from bots.deepstack.instant.nets import STREETS, outputs_of, shapes_of, spot_features
from bots.nets import import_keras, listed, numbered
from solvers.holdem.readings import hand_features

BATCH, HANDS_AT_ONCE = 64, HELD // 2  # lessons in a step, and hands from each
STEPS_AT_ONCE, STEPS_AT_ONE_RATE = 16, 64
DECAY = 0.05

RARE = 0.02  # a solve says little of the values where a smaller share of a range comes
REGRET = 3  # the loss for each pot that a choice gives away, beside the cross-entropy
LARGEST_REGRET = 3  # pots
VALUES, HUBER = 2, 0.1  # the weight of the values in the loss, and the error in pots that is large


class Exercises(NamedTuple):
    """Lessons as a net meets them: its inputs, and then the answers in the order of `_loss`."""

    spots: np.ndarray
    hands: np.ndarray
    by_spot: np.ndarray  # [lessons, 3, CHOICES]
    by_hand: np.ndarray  # [lessons, HELD, 4, CHOICES]


def exercises_of(street: int, lessons: np.ndarray) -> Exercises:
    spots, hands, pots = [], [], np.zeros((len(lessons), 1, CHOICES), np.float32)
    for lesson, by_choice in zip(lessons, pots, strict=True):
        line, cards = line_in(lesson), tuple(lesson["board"][: BOARD_SIZES[street]].tolist())
        spots.append(spot_features(line, cards))
        hands.append(hand_features(cards, lesson["hands"].astype(int)))
        *_, (_, spot) = line.turns()
        for choice, bet in choices_at(street, spot).items():
            by_choice[0, choice] = pot_after(spot, bet) / pot_after(spot, 0)
    legal, trust = pots > 0, np.minimum(lessons["met"] / RARE, 1)[:, None, None]
    worth = np.where(legal, lessons["own_values"] * pots, -np.inf)
    regrets = np.minimum(worth.max(axis=2, keepdims=True) - worth, LARGEST_REGRET)
    # A solve's mean strategy is stale for a hand that it no longer plays this way.
    is_stale = (lessons["reach"] < 1e-3)[..., None] & (trust == 1)
    chances = np.where(is_stale, regrets == 0, lessons["chances"] + 1e-4 * (regrets == 0))
    chances /= chances.sum(axis=2, keepdims=True)
    by_spot = legal, trust * legal, np.minimum(lessons["shares"] / RARE, 1)[:, None]
    by_hand = chances, trust * regrets, lessons["own_values"], lessons["their_values"]
    answers = np.concatenate(by_spot, axis=1), np.stack(by_hand, axis=2)
    return Exercises(*(np.array(each, np.float16) for each in (spots, hands, *answers)))


class Pupil:
    def __init__(self, street: int, weights: Sequence[np.ndarray]) -> None:
        self._street, self._name, self._model = street, STREETS[street], _model_of(weights)
        self._lessons, self._exercises = np.zeros(0, LESSON), list[np.ndarray]()

    @classmethod
    def new(cls, street: int, rng: np.random.Generator) -> "Pupil":
        weights = [rng.normal(0, x[0] ** -0.5, x) * (len(x) > 1) for x in shapes_of(street)]
        weights[4], weights[-1] = 0.3 * weights[4], 0.1 * weights[-1]
        return cls(street, [array.astype(np.float32) for array in weights])

    @classmethod
    def restored(cls, street: int, checkpoint: Mapping[str, np.ndarray]) -> "Pupil":
        pupil = cls(street, listed(name := STREETS[street], checkpoint))
        pupil._model.optimizer.set_weights(listed(f"{name}.optimizer", checkpoint))
        pupil.take(lessons := checkpoint[f"{name}.lessons"], exercises_of(street, lessons))
        return pupil

    def take(self, lessons: np.ndarray, exercises: Exercises) -> None:
        self._lessons = np.concatenate([self._lessons, lessons])
        older = self._exercises or [each[:0] for each in exercises]
        self._exercises = [*map(np.concatenate, zip(older, exercises, strict=True))]

    def difference(self, exercises: Exercises) -> float:
        """The share of choices that it makes unlike the solver: the total variation distance."""
        spots, hands, by_spot, by_hand = (each[:2000].astype(np.float32) for each in exercises)
        logits = outputs_of(self._model.get_weights(), spots, hands)[..., :CHOICES]
        odds = np.exp(logits - logits.max(axis=2, keepdims=True)) * by_spot[:, :1] + 1e-30
        wrong_by = odds / odds.sum(axis=2, keepdims=True) - by_hand[:, :, 0]
        return float(abs(wrong_by).sum(axis=2).mean() / 2)

    def fit(self, epochs: float, rate: float, rng: np.random.Generator) -> None:
        """Go over its lessons this many times, with a step that falls linearly to zero."""
        spots, hands, by_spot, by_hand = self._exercises
        count = BATCH * STEPS_AT_ONE_RATE
        rounds = int(np.ceil(epochs * len(spots) * HELD / HANDS_AT_ONCE / count))
        for done in range(rounds):
            self._model.optimizer.learning_rate = rate * min(1 - done / rounds, (done + 1) / 3)
            drawn = rng.integers(len(spots), size=count)
            held = drawn[:, None], rng.permutation(HELD)[:HANDS_AT_ONCE]
            shared = np.repeat(by_spot[drawn, None], HANDS_AT_ONCE, axis=1)
            answers = np.concatenate([shared, by_hand[held]], axis=2)
            self._model.fit((spots[drawn], hands[held]), answers, BATCH, shuffle=False, verbose=0)

    def weights(self) -> dict[str, np.ndarray]:
        return numbered(self._name, self._model.get_weights())

    def checkpoint(self) -> dict[str, np.ndarray]:
        optimizer = numbered(f"{self._name}.optimizer", self._model.optimizer.variables)
        return self.weights() | optimizer | {f"{self._name}.lessons": self._lessons}


def _model_of(weights: Sequence[np.ndarray]) -> Any:
    keras = import_keras()

    class Net(keras.Model):  # type: ignore[misc, name-defined]
        def call(self, inputs: Any) -> Any:
            spots, hands = inputs
            return outputs_of([array.value for array in self.arrays], spots, hands, keras.ops)

    model = Net()
    model.arrays = [model.add_weight(array.shape, "zeros") for array in weights]
    model.set_weights(weights)
    model.built = True
    optimizer = keras.optimizers.AdamW(weight_decay=DECAY, beta_2=0.99, global_clipnorm=1.0)
    model.compile(optimizer, _loss, steps_per_execution=STEPS_AT_ONCE)
    optimizer.build(model.trainable_variables)
    return model


def _loss(answers: Any, outputs: Any) -> Any:
    """Copy the solver's chances, above all where another choice would be costly, and its values."""
    ops = import_keras().ops
    legal, own_trust, their_trust, chances, regrets, own, theirs = ops.unstack(answers, axis=2)
    logits, own_guess, their_guess = ops.split(outputs, 3, axis=2)
    logs = ops.log_softmax(logits - 1e4 * (1 - legal))
    loss = REGRET * regrets * ops.exp(logs) - chances * logs
    for trust, wrong_by in ((own_trust, own - own_guess), (their_trust, theirs - their_guess)):
        small = ops.minimum(ops.abs(wrong_by), HUBER)
        loss += VALUES * trust * small * (ops.abs(wrong_by) - small / 2) / HUBER / CHOICES
    return ops.mean(ops.sum(loss, axis=2), axis=1)
