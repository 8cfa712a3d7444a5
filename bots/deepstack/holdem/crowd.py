"""Play while three or more are in: a heuristic, by equity against the ranges that moves suggest."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import expit

from arena import CALL, FOLD, Action, Move, View, raise_to
from bots.deepstack.holdem.table import TableView, tables_of
from solvers.holdem.hands import HANDS
from solvers.holdem.multiway import equities_of

RAISE_SIZE = 0.75  # pots
FOLDS, CALLS, RAISES = range(3)

# How likely a move is with a player's worst hands and with its best, and the percentile between.
_TELLS = {
    "check": (1.0, 0.5, 0.8),
    "call": (0.3, 1.0, 0.3),
    "bet": (0.15, 1.0, 0.65),
    "raise": (0.12, 1.0, 0.75),
}
_KINDS = {"check": CALLS, "call": CALLS, "bet": RAISES, "raise": RAISES}


def strategy_at(view: View) -> dict[Action, np.ndarray]:
    """Give each action's chance with each of the 1,326 hands."""
    tables, strategy = tables_of(view), dict[Action, np.ndarray]()
    choices = choices_at(tables[-1], ranges_after(tables, view.history, view.position))
    raises = raise_to(view.pot_raise(RAISE_SIZE)) if view.can_raise else CALL
    for kind, action in enumerate((FOLD, CALL, raises)):
        strategy[action] = strategy.get(action, 0.0) + (choices == kind)
    return strategy


def ranges_after(tables: Sequence[TableView], moves: Sequence[Move], own: int) -> np.ndarray:
    """Return ranges [positions, 1326]: its own from how it plays, and the others' as guesses."""
    ranges = np.ones((len(tables[0].stacks), HANDS))
    for table, move in zip(tables, moves, strict=False):
        if move.kind == "fold":
            continue
        if move.position == own and len(table.live) > 2:
            ranges[own] *= 0.01 + (choices_at(table, ranges) == _KINDS[move.kind])
        else:
            worst, best, between = _TELLS[move.kind]
            percentiles = _percentiles(table.cards, ranges[move.position])
            ranges[move.position] *= worst + (best - worst) * expit((percentiles - between) / 0.08)
        ranges[move.position] /= ranges[move.position].max()
    return ranges


def choices_at(table: TableView, ranges: np.ndarray) -> np.ndarray:
    """Choose `FOLDS`, `CALLS` or `RAISES` for each of the 1,326 hands."""
    rivals = [position for position in table.live if position != table.position]
    equities = _equities(table.cards, ranges[rivals].tobytes())
    fair_share = 1 / len(table.live)
    leads = (equities - fair_share) / (1 - fair_share)
    lead_needed = (0.22 if table.cards else 0.05) + (0.15 if table.cards else 0.1) * table.raises

    # The equity is against all who are in, so the price allows for some of them calling too.
    owed = table.owed(table.position)
    stake = table.paid[table.position] + owed  # the most that it can win from each
    pot = sum(min(paid, stake) for paid in table.paid)
    unpaid = sum(np.clip(stake - table.paid[each], 0, table.owed(each)) for each in rivals)
    to_come = unpaid * (0.5 if table.cards else 0.9)
    is_final = len(table.cards) == 5 or owed == table.stacks[table.position]
    realised = equities * (1 if is_final else 0.85)
    calls = realised >= owed / (pot + owed + to_come)
    return np.where(leads >= min(lead_needed, 0.8), RAISES, np.where(calls, CALLS, FOLDS))


def _percentiles(cards: tuple[int, ...], held: np.ndarray) -> np.ndarray:
    """Rank each hand within this range, by equity against any one hand."""
    equities = _equities(cards, np.ones(HANDS).tobytes())
    _, levels = np.unique(equities, return_inverse=True)
    by_level = np.bincount(levels, held * (equities > 0))
    percentiles: np.ndarray = (by_level.cumsum() - by_level / 2)[levels] / by_level.sum()
    return percentiles


@lru_cache(maxsize=256)
def _equities(cards: tuple[int, ...], ranges: bytes) -> np.ndarray:
    return equities_of(cards, np.frombuffer(ranges).reshape(-1, HANDS).copy())
