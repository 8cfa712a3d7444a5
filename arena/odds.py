"""Hand strength and odds for bot authors. Import it at the top of a file: it takes a moment.

Cards may be `["As", "Kd"]`, `"AsKd"`, or PyPokerEngine's `"SA"` strings and `Card` objects.
A bot that plays several games passes `game=view.setup.game`.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.cards import CARD_NUMBERS, DECK, category_of, split_cards
from arena.games.compiled import variant_of
from arena.games.game import Game
from arena.games.ranges import parse_weights
from arena.games.rankings import rank_with_low_ace, short_deck_rank
from arena.games.registry import DEFAULT_GAME
from arena.games.views import View
from solvers.equity import equity_against_random, equity_against_range
from solvers.evaluator import card_mask
from solvers.variants import Variant

__all__ = ["equity", "estimate_hole_card_win_rate", "hand_rank", "pot_odds"]

AnyCards = str | Iterable[object]

_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

_NUMBERS = {
    spelling: number
    for card, number in CARD_NUMBERS.items()
    for spelling in (card.upper(), card.upper()[::-1])
}
_MASKS = np.array([card_mask.py_func(number) for number in range(len(DECK))])


class HandRank(NamedTuple):
    """Compare two with `<`, `>` and `==`."""

    value: int  # from 1 (seven high) to 7,462 (a royal flush)
    category: str  # such as "two pair"


def hand_rank(cards: AnyCards, *, game: str = DEFAULT_GAME) -> HandRank:
    """Rank the best five of a player's cards. In Omaha, give the hole cards before the board."""
    rules, _ = _rules_of(game)
    own, held = rules.hole_cards, tuple(DECK[number] for number in _numbers(cards, rules))
    fewest = max(own + 3, 5)
    if not fewest <= len(set(held)) == len(held) <= own + 5:
        raise ArenaError(f"hand_rank takes {_count(fewest)} to {_count(own + 5)} different cards.")
    value = rules.rank(held[:own], held[own:])
    usual = rank_with_low_ace(held) if rules.rank is short_deck_rank else value
    return HandRank(value, category_of(usual))


def equity(
    hole: AnyCards,
    board: AnyCards | None = (),
    *,
    opponents: int = 1,
    against: str | None = None,
    samples: int = 1000,
    rng: random.Random | None = None,
    game: str = DEFAULT_GAME,
) -> float:
    """Estimate the share of the pot that `hole` expects at a showdown, with ties split.

    The opponents hold random cards, or one opponent holds the range `against`. That is written as
    for `arena solve`, as in "TT+, AK:0.5" or "any, AA:0".
    """
    rules, variant = _rules_of(game)
    ours, dealt, own = _numbers(hole, rules), _numbers(board or (), rules), rules.hole_cards
    if len(ours) != own or len(dealt) > 5 or len({*ours, *dealt}) < own + len(dealt):
        wanted = f"{_count(own)} hole cards and up to five on the board"
        raise ArenaError(f"equity takes {wanted}, all different.")
    most = (len(rules.deck) - 5) // own - 1  # all that the deck can deal to
    if samples < 1 or not 0 <= opponents <= most:
        raise ArenaError(f"equity takes at least one sample, and 0 to {most} opponents.")
    cards = np.array(ours, np.int64), np.array(dealt, np.int64)
    seed = (rng or random).getrandbits(63)
    if against is None:
        return equity_against_random(*cards, opponents, samples, seed, *variant)
    if own != 2:
        raise ArenaError(f"A range has hands of two cards, so {rules.title} takes no `against`.")
    if opponents != 1 or not isinstance(against, str):
        raise ArenaError("equity against a range takes one opponent, and text such as 'QQ+, AK'.")
    share = _equity_against_weights(*cards, _hands_by_weight(against), samples, seed, variant)
    if np.isnan(share):
        gone = "is in sight" + " or not in the deck" * bool(variant.missing)
        raise ArenaError(f"Every hand in the range {against!r} needs a card that {gone}.")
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


def _rules_of(name: str) -> tuple[Game, Variant]:
    game = GAMES[name]
    if (variant := variant_of(game)) is None:
        raise ArenaError(f"arena.odds cannot work out {game.title}.")
    return game, variant


def _count(number: int) -> str:
    return _COUNTS[number] if number < len(_COUNTS) else str(number)


def _numbers(cards: AnyCards, game: Game | None = None) -> list[int]:
    each = (
        split_cards("".join(cards.replace(",", " ").split())) if isinstance(cards, str) else cards
    )
    try:
        numbers = [_NUMBERS[str(card).upper()] for card in each]
    except KeyError as error:
        raise ArenaError(f"{error} is not a card such as As or Td.") from None
    if game and len(game.deck) < len(DECK):
        for card in map(DECK.__getitem__, numbers):
            if card not in game.deck:
                raise ArenaError(f"There is no {card} in {game.title}.")
    return numbers


def _equity_against_weights(
    hole: np.ndarray,
    board: np.ndarray,
    groups: dict[float, np.ndarray],
    samples: int,
    seed: int,
    variant: Variant,
) -> float:
    """Sample each group of hands [n, 2] apart, in proportion to its part of the range."""
    if len(groups) == 1:
        (hands,) = groups.values()
        return equity_against_range(hole, board, hands, samples, seed, *variant)
    unseen = _MASKS & variant.missing == 0
    unseen[hole] = unseen[board] = False
    parts = [weight * unseen[hands].all(axis=1).sum() for weight, hands in groups.items()]
    total, seeds = sum(parts), random.Random(seed)
    won = 0.0
    for part, hands in zip(parts, groups.values(), strict=True):
        if part:
            count = ceil(samples * part / total)
            won += part * equity_against_range(
                hole, board, hands, count, seeds.getrandbits(63), *variant
            )
    return float(won / total) if total else np.nan


@lru_cache(maxsize=256)
def _hands_by_weight(text: str) -> dict[float, np.ndarray]:
    groups = defaultdict(list)
    for hand, weight in parse_weights(text).items():
        groups[weight].append(_numbers(hand))
    if not groups:
        raise ArenaError(f"Every hand in the range {text!r} has a weight of 0.")
    return {weight: np.array(sorted(groups[weight]), np.int64) for weight in sorted(groups)}
