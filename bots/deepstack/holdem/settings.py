"""How hard it thinks, and the hyperparameters of its nets."""

from dataclasses import dataclass

from bots.deepstack.holdem.menus import MENUS
from bots.presets import up_to
from solvers.holdem.lookahead import Effort

# By the number of cards on the board. They count iterations and not seconds, so that runs repeat.
STRENGTHS = {
    "fast": {
        0: Effort(MENUS[0], 120),
        3: Effort(MENUS[3], 60),
        4: Effort(MENUS[4], 60),
        5: Effort(MENUS[5], 100),
    },
    "strong": {
        0: Effort(MENUS[0], 160),
        3: Effort(MENUS[3], 200),
        4: Effort(MENUS[4], 160, river_menu=MENUS[4]),
        5: Effort(MENUS[5], 300),
    },
}
TEACHING = {0: Effort(MENUS[0], 30), 3: Effort(MENUS[3], 60), 4: Effort(MENUS[4], 60, MENUS[4])}


@dataclass(frozen=True)
class Settings:
    rate: float = 0.003  # Adam's first step, which falls linearly to zero
    batch: int = up_to(4096, 32)
    epochs: int = up_to(10_000, 60)  # examples that each net fits, for each turn situation
    visited: float = 0.5  # the share of situations that come from the re-solver's own lookaheads
    boards: int = up_to(1000, 200)  # thousands, for the equities before the flop
