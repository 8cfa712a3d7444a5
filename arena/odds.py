"""Hand strength and odds for bot authors. Import it at the top of a file: it takes a moment.

Cards may be `["As", "Kd"]`, `"AsKd"`, or PyPokerEngine's `"SA"` strings and `Card` objects.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.games.cards import CARD_NUMBERS, DECK, category_of, rank_of, split_cards
from arena.games.ranges import parse_weights
from arena.games.views import View
from solvers.equity import equity_against_random, equity_against_range

__all__ = ["equity", "estimate_hole_card_win_rate", "hand_rank", "pot_odds"]

AnyCards = str | Iterable[object]

MAX_OPPONENTS = 22  # all that a deck can deal to

_NUMBERS = {
    spelling: number
    for card, number in CARD_NUMBERS.items()
    for spelling in (card.upper(), card.upper()[::-1])
}


class HandRank(NamedTuple):
    """Compare two with `<`, `>` and `==`."""

    value: int  # from 1 (seven high) to 7,462 (a royal flush)
    category: str  # such as "two pair"


def hand_rank(cards: AnyCards) -> HandRank:
    """The best five of five to seven cards."""
    numbers = _numbers(cards)
    if not 5 <= len(set(numbers)) == len(numbers) <= 7:
        raise ArenaError("hand_rank takes five to seven different cards.")
    value = rank_of([DECK[number] for number in numbers])
    return HandRank(value, category_of(value))


def equity(
    hole: AnyCards,
    board: AnyCards | None = (),
    *,
    opponents: int = 1,
    against: str | None = None,
    samples: int = 1000,
    rng: random.Random | None = None,
) -> float:
    """The share of the pot that `hole` expects at a showdown, with ties split.

    The opponents hold random cards, or one opponent holds the range `against`. That is written as
    for `arena solve`, as in "TT+, AK:0.5" or "any, AA:0".
    """
    ours, dealt = _numbers(hole), _numbers(board or ())
    if len(ours) != 2 or len(dealt) > 5 or len({*ours, *dealt}) < 2 + len(dealt):
        raise ArenaError("equity takes two hole cards and up to five on the board, all different.")
    if samples < 1 or not 0 <= opponents <= MAX_OPPONENTS:
        raise ArenaError(f"equity takes at least one sample, and 0 to {MAX_OPPONENTS} opponents.")
    cards = np.array(ours, np.int64), np.array(dealt, np.int64)
    seed = (rng or random).getrandbits(63)
    if against is None:
        return equity_against_random(*cards, opponents, samples, seed)
    if opponents != 1 or not isinstance(against, str):
        raise ArenaError("equity against a range takes one opponent, and text such as 'QQ+, AK'.")
    share = _equity_against_weights(*cards, _hands_by_weight(against), samples, seed)
    if np.isnan(share):
        raise ArenaError(f"Every hand in the range {against!r} needs a card that is in sight.")
    return share


def estimate_hole_card_win_rate(
    nb_simulation: int, nb_player: int, hole_card: AnyCards, community_card: AnyCards | None = None
) -> float:
    """PyPokerEngine's function, fast and with right winners. A tie counts as a share, not a win."""
    return equity(hole_card, community_card, opponents=nb_player - 1, samples=nb_simulation)


def pot_odds(view: View) -> float:
    """The equity at which a call breaks even. Chips beyond the caller's reach are left out."""
    paid = [start - left for start, left in zip(view.setup.stacks, view.stacks, strict=True)]
    stake = paid[view.position] + view.to_call
    return view.to_call / (sum(min(chips, stake) for chips in paid) + view.to_call or 1)


def _numbers(cards: AnyCards) -> list[int]:
    each = (
        split_cards("".join(cards.replace(",", " ").split())) if isinstance(cards, str) else cards
    )
    try:
        return [_NUMBERS[str(card).upper()] for card in each]
    except KeyError as error:
        raise ArenaError(f"{error} is not a card such as As or Td.") from None


def _equity_against_weights(
    hole: np.ndarray, board: np.ndarray, groups: dict[float, np.ndarray], samples: int, seed: int
) -> float:
    """Sample each group of hands [n, 2] apart, in proportion to its part of the range."""
    if len(groups) == 1:
        (hands,) = groups.values()
        return equity_against_range(hole, board, hands, samples, seed)
    unseen = np.ones(len(DECK), bool)
    unseen[hole] = unseen[board] = False
    parts = [weight * unseen[hands].all(axis=1).sum() for weight, hands in groups.items()]
    total, seeds = sum(parts), random.Random(seed)
    won = 0.0
    for part, hands in zip(parts, groups.values(), strict=True):
        if part:
            count = ceil(samples * part / total)
            won += part * equity_against_range(hole, board, hands, count, seeds.getrandbits(63))
    return float(won / total) if total else np.nan


@lru_cache(maxsize=256)
def _hands_by_weight(text: str) -> dict[float, np.ndarray]:
    groups = defaultdict(list)
    for hand, weight in parse_weights(text).items():
        groups[weight].append(_numbers(hand))
    if not groups:
        raise ArenaError(f"Every hand in the range {text!r} has a weight of 0.")
    return {weight: np.array(sorted(groups[weight]), np.int64) for weight in sorted(groups)}
