"""Exact returns in hit-or-stand blackjack, for a lone player and an endless shoe.

A `chasing` dealer hits on at 17 or more while it is beaten. Any other stands there.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

_CHANCES = {points: (4 if points == 10 else 1) / 13 for points in range(1, 11)}


class State(NamedTuple):
    total: int
    soft: bool  # whether the total counts an ace as 11
    upcard: int  # the dealer's, with an ace as 11


Policy = Callable[[State], bool]  # whether to hit

HOLDINGS = [(total, soft) for soft in (False, True) for total in range(12 if soft else 4, 21)]
UPCARDS = range(2, 12)
STATES = [State(*holding, upcard) for holding in HOLDINGS for upcard in UPCARDS]


def exact_return(hits: Policy, chasing: bool) -> float:
    """Return what a policy expects to win for each unit staked."""

    @cache
    def value(state: State) -> float:
        if state.total < 21 and hits(state):
            return _after_a_card(state, value)
        return _standing(state.total, state.upcard, chasing)

    return sum(
        upcard_chance * chance * _after_a_card(State(total, soft, upcard), value)
        for upcard_chance, upcard, _ in _draws(0, False)
        for chance, total, soft in _draws(0, False)
    )


def best_policy(chasing: bool) -> Policy:
    return lambda state: _best(state, chasing) > _standing(state.total, state.upcard, chasing)


@cache
def _best(state: State, chasing: bool) -> float:
    standing = _standing(state.total, state.upcard, chasing)
    if state.total >= 21:
        return standing
    return max(standing, _after_a_card(state, lambda after: _best(after, chasing)))


def _after_a_card(state: State, value: Callable[[State], float]) -> float:
    return sum(
        chance * value(State(total, soft, state.upcard))
        for chance, total, soft in _draws(state.total, state.soft)
    )


def _standing(total: int, upcard: int, chasing: bool) -> float:
    if total > 21:
        return -1
    return _against(total, upcard, upcard == 11, max(total, 17) if chasing else 17)


@cache
def _against(total: int, dealer: int, soft: bool, target: int) -> float:
    """The value of `total` while the dealer draws on from its own until it reaches `target`."""
    if dealer < target:
        return sum(
            chance * _against(total, after, is_soft, target)
            for chance, after, is_soft in _draws(dealer, soft)
        )
    return 1 if dealer > 21 else (total > dealer) - (total < dealer)


def _draws(total: int, soft: bool) -> Iterator[tuple[float, int, bool]]:
    """Each next card's chance, with the total that it makes and whether that is soft."""
    for points, chance in _CHANCES.items():
        hard = total - 10 * soft + points
        is_soft = (soft or points == 1) and hard <= 11
        yield chance, hard + 10 * is_soft, is_soft
