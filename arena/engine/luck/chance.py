"""Terms for every card that is dealt, for any bot: MIVAT (White and Bowling, 2009)."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from arena.engine.luck.terms import Floats, values_of, values_of_holes
from arena.games.cards import CARD_NUMBERS
from arena.games.game import Deal
from arena.games.holdem import Stakes
from solvers.prospects import changes_in_prospects, sample_showdowns
from solvers.variants import HOLDEM, Variant

_ROUNDS_AFTER = np.array([3, 2, 1])  # the flop, the turn and the river


class Showdowns:
    """Sampled showdowns for a run of deals. Rotations share them, so like play cancels exactly."""

    def __init__(self, deals: Sequence[Deal], seed: int, variant: Variant = HOLDEM) -> None:
        players = len(deals[0].holes)
        holes = [CARD_NUMBERS[card] for deal in deals for hole in deal.holes for card in hole]
        runouts = [CARD_NUMBERS[card] for deal in deals for card in deal.runout]
        self._samples = sample_showdowns(
            np.reshape(holes, (len(deals), players, -1)),
            np.reshape(runouts, (-1, 5)),
            seed,
            *variant,
        )
        everyone = np.full((len(deals), 1), 2**players - 1)
        self._of_holes = values_of_holes(self._changes(0, everyone)[..., 0])

    def terms(self, stakes: Sequence[Sequence[Stakes]], stack: int) -> Floats:
        """Return terms [terms, deals, positions], from the stakes as each board was dealt."""
        rows: list[int] = []
        for streets in stakes:
            for pot, behind, folded in streets:
                rows += (pot, behind, _bits_of_the_live(folded))
            rows += (0, 0, 0) * (3 - len(streets))
        pots, behinds, live = np.fromiter(rows, int).reshape(-1, 3, 3).transpose(2, 0, 1)
        board = values_of(self._changes(1, live), pots / stack, behinds / stack, _ROUNDS_AFTER)
        return np.concatenate([board @ np.ones(3), self._of_holes]).transpose(0, 2, 1)

    def _changes(self, first: int, live: np.ndarray) -> Floats:
        changes = changes_in_prospects(*self._samples, first, np.ascontiguousarray(live))
        return np.ascontiguousarray(changes.transpose(3, 2, 0, 1))


@cache
def _bits_of_the_live(folded: tuple[bool, ...]) -> int:
    return sum(1 << position for position, out in enumerate(folded) if not out)
