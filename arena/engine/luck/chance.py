"""Terms for every card that is dealt, for any bot: MIVAT (White and Bowling, 2009)."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from arena.engine.luck.terms import Floats, values_of, values_of_holes
from arena.games.cards import CARD_NUMBERS, Cards
from arena.games.game import Deal
from arena.games.holdem import Stakes
from solvers.prospects import changes_in_prospects, sample_showdowns
from solvers.variants import HOLDEM, Variant
from storage.records import concatenated

_ROUNDS_AFTER = np.array([3, 2, 1])  # the flop, the turn and the river


class Showdowns:
    """Sampled showdowns for a run of deals. Rotations share them, so like play cancels exactly."""

    def __init__(self, deals: Sequence[Deal], seed: int, variant: Variant = HOLDEM) -> None:
        players = len(deals[0].holes)
        holes = _numbers(concatenated(deal.holes for deal in deals))
        runouts = _numbers(deal.runout for deal in deals)
        self._samples = sample_showdowns(
            holes.reshape(len(deals), players, -1), runouts.reshape(-1, 5), seed, *variant
        )
        everyone = np.full((len(deals), 1), 2**players - 1)
        self._of_holes = values_of_holes(self._changes(0, everyone)[..., 0])

    def terms(self, stakes: Sequence[Sequence[Stakes]], stack: int) -> Floats:
        """Return terms [terms, deals, positions], from the stakes as each board was dealt."""
        was_dealt = np.arange(3) < np.fromiter(map(len, stakes), int)[:, None]
        pots, behinds, live = np.zeros((3, len(stakes), 3), int)
        if boards := concatenated(stakes):
            pots[was_dealt], behinds[was_dealt], folded = zip(*boards, strict=True)
            live[was_dealt] = np.fromiter(map(_bits_of_the_live, folded), int)
        board = values_of(self._changes(1, live), pots / stack, behinds / stack, _ROUNDS_AFTER)
        return np.concatenate([board @ np.ones(3), self._of_holes]).transpose(0, 2, 1)

    def _changes(self, first: int, live: np.ndarray) -> Floats:
        changes = changes_in_prospects(*self._samples, first, np.ascontiguousarray(live))
        return np.ascontiguousarray(changes.transpose(3, 2, 0, 1))


def _numbers(groups: Iterable[Cards]) -> np.ndarray:
    return np.fromiter(map(CARD_NUMBERS.__getitem__, concatenated(groups)), int)


@cache
def _bits_of_the_live(folded: tuple[bool, ...]) -> int:
    return sum(1 << position for position, out in enumerate(folded) if not out)
