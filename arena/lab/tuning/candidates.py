"""Choosing who plays in the next round: Optuna proposes settings, and the surface picks."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.samplers import BaseSampler, RandomSampler, TPESampler

from arena.analysis.tuning.plan import Setting
from arena.analysis.tuning.surface import Surface
from arena.options.tuning import Parameter

PROPOSALS = 2  # for each place in a round


def first_candidates(parameters: Sequence[Parameter], count: int, seed: int) -> list[Setting]:
    """Draw distinct settings at random. There must be that many."""
    drawn, chosen = _proposals(parameters, RandomSampler(seed), {}), dict[Setting, None]()
    while len(chosen) < count:
        chosen[next(drawn)] = None
    return list(chosen)


def next_candidates(
    parameters: Sequence[Parameter],
    count: int,
    seed: int,
    surface: Surface,
    sound: Sequence[Setting],
    failed: Sequence[Setting],
) -> list[Setting]:
    """Choose the likeliest setting, and others by their chance of being best (Thompson sampling).

    So a clear loser never plays again. Optuna is told the surface's estimates, since it takes every
    result at face value, and a candidate's own is mostly noise.
    """
    means = surface.means(sound)
    scores = dict(zip(sound, means, strict=True)) | dict.fromkeys(failed, means.min() - 1)
    sampler = TPESampler(seed=seed, n_startup_trials=1, multivariate=True, constant_liar=True)
    proposed = islice(_proposals(parameters, sampler, scores), PROPOSALS * count)
    pool = list(dict.fromkeys([*scores, *proposed]))
    nearest = np.linalg.norm(surface.distances(pool, list(scores)), axis=-1).argmin(axis=1)
    may_fail = nearest >= len(sound)

    leads, covariance = surface.leads(pool, sound[int(means.argmax())])
    jitter = 1e-6 * (covariance.trace() or 1) * np.eye(len(pool))
    root, rng = np.linalg.cholesky(covariance + jitter), np.random.default_rng(seed)
    chosen: list[int] = []
    for place in range(count):
        imagined = leads + root @ rng.normal(size=len(pool)) if place else leads
        chosen.append(next(x for x in np.lexsort((-imagined, may_fail)) if x not in chosen))
    return [pool[number] for number in chosen]


def _proposals(
    parameters: Sequence[Parameter], sampler: BaseSampler, scores: dict[Setting, float]
) -> Iterator[Setting]:
    """Ask a new study, which knows only `scores`, so that resuming has nothing to restore."""
    space = {each.name: _distribution(each) for each in parameters}
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)  # or it announces the study
    study = optuna.create_study(sampler=sampler, direction="maximize")
    optuna.logging.set_verbosity(verbosity)
    for setting, score in scores.items():
        places = {x.name: x.place_of(value) for x, value in zip(parameters, setting, strict=True)}
        study.add_trial(optuna.create_trial(params=places, distributions=space, value=score))
    while True:
        places = study.ask(space).params
        yield tuple(each.value_at(places[each.name]) for each in parameters)


def _distribution(parameter: Parameter) -> BaseDistribution:
    if parameter.choices:
        return CategoricalDistribution(range(len(parameter.choices)))
    if parameter.is_whole:
        return IntDistribution(int(parameter.low), int(parameter.high))
    return FloatDistribution(parameter.low, parameter.high)
