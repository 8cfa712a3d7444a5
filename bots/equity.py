"""The yardstick. Other bots are measured against it, so its play must never change."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from arena import CALL, FOLD, Action, Bot, View, raise_to
from solvers.equity import equities_against_random, equity_against_random
from solvers.variants import HOLDEM, OMAHA, SHORT_DECK, Variant

RANKS, SUITS = "23456789TJQKA", "cdhs"
PREFLOP_SAMPLES, SAMPLES = 10_000, 500
VARIANTS = {"holdem": HOLDEM, "limit": HOLDEM, "omaha": OMAHA, "short-deck": SHORT_DECK}


class Equity(Bot):
    """Plays its equity against the pot odds, with position and value raises."""

    games = tuple(VARIANTS)
    cost = dict.fromkeys(games, 4e-5) | {"omaha": 2.5e-4}
    interleaves = True

    def __init__(self, value: float = 0.2, caution: float = 0.1, size: float = 0.75) -> None:
        self.value = value  # how far from a fair share toward a sure win a first raise must be
        self.caution = caution  # how much more each raise on the street makes it ask
        self.size = size  # of a raise, in pots

    def act(self, view: View) -> Action:
        rivals = likely_rivals(view)
        equity = showdown_equity(view.hole, view.board, rivals, VARIANTS[view.setup.game])
        raises, stays = self._weigh(view, rivals, equity)
        return raise_to(view.pot_raise(self.size)) if raises else CALL if stays else FOLD

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, list[bool]]:
        rivals = likely_rivals(view)
        equities = showdown_equities(holes, view.board, rivals, VARIANTS[view.setup.game])
        raises, stays = self._weigh(view, rivals, equities)
        chosen = {CALL: stays & ~raises, FOLD: ~stays & ~raises}
        if view.can_raise:
            chosen[raise_to(view.pot_raise(self.size))] = raises
        # What a seed draws from a strategy depends on its order, which is by each first hole.
        in_order = sorted(chosen.items(), key=lambda each: each[1].argmax())
        return {action: made.tolist() for action, made in in_order if made.any()}

    def _weigh(self, view: View, rivals: int, equity: float | np.ndarray) -> tuple[Any, Any]:
        """Say whether an equity, or each of many, is enough for a raise, and for a call."""
        position = 0.05 if all(view.folded[view.position + 1 :]) else -0.05
        raises = sum(
            move.street == view.street and move.kind in ("bet", "raise") for move in view.history
        )

        fair_share = 1 / (rivals + 1)
        lead = (equity - fair_share) / (1 - fair_share)
        lead_needed = self.value + (0.1 if view.board else 0) + 2 * self.caution * raises

        # Equity is against random cards, and those who raise tend to hold better.
        realised = equity * (1 + position - self.caution * min(raises, 3))
        pot_odds = view.to_call / (view.pot + view.to_call)
        return view.can_raise & (lead + position >= min(lead_needed, 0.9)), realised >= pot_odds


def likely_rivals(view: View) -> int:
    """Count all opponents after the flop, and before it those who have paid and one more."""
    if view.board:
        return view.opponents
    paid = view.bets.count(max(view.bets)) - (view.to_call == 0)
    return min(view.opponents, paid + 1)


@lru_cache(maxsize=4096)
def showdown_equity(
    hole: tuple[str, ...], board: tuple[str, ...], rivals: int, variant: Variant = HOLDEM
) -> float:
    if not board and len(hole) == 2:  # only ranks and suitedness matter, so 169 answers serve
        low, high = sorted(card[0] for card in hole)
        hole = (low + "c", high + ("c" if hole[0][1] == hole[1][1] else "d"))
    return _sample(_numbers(hole), _numbers(board), rivals, variant)


def showdown_equities(
    holes: Sequence[tuple[str, ...]], board: tuple[str, ...], rivals: int, variant: Variant = HOLDEM
) -> np.ndarray:
    """Give `showdown_equity` for many holes at once."""
    if not board or variant != HOLDEM:
        return np.array([showdown_equity(hole, board, rivals, variant) for hole in holes])
    held, dealt = [*map(_numbers, holes)], _numbers(board)
    return equities_against_random(
        np.fromiter(b"".join(held), np.int64).reshape(-1, 2),
        np.fromiter(dealt, np.int64),
        rivals,
        SAMPLES,
        np.array([crc32(hole + dealt) for hole in held]),
    )


@lru_cache(maxsize=4096)
def _sample(hole: bytes, board: bytes, rivals: int, variant: Variant) -> float:
    """Sample equity with the cards as the seed, so that a spot is always played the same way."""
    return equity_against_random(
        np.fromiter(hole, np.int64),
        np.fromiter(board, np.int64),
        rivals,
        PREFLOP_SAMPLES if len(hole + board) == 2 else SAMPLES,  # only those answers are reused
        crc32(hole + board),
        *variant,
    )


@lru_cache(maxsize=4096)
def _numbers(cards: tuple[str, ...]) -> bytes:
    return bytes(sorted(4 * RANKS.index(card[0]) + SUITS.index(card[1]) for card in cards))
