"""Running totals and means for each of many keys, in memory that grows only with the keys."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena._support.student import errors_in_a_margin
from arena.analysis.tracker.parsing import Flags, Floats, Integers
from arena.analysis.tracker.style import Winnings, interval, rounded
from solvers.kernels import kernel

# Duplicate poker plays a deal many times, so hands are not independent. Groups of whole deals
# are, and a fixed number of them needs no memory for each deal.
GROUPS = 64
_NO_DEAL = GROUPS  # the group of imported hands, each of which is a sample by itself


class Totals:
    """A hash table of columns. A dict takes several times the memory, and sorting the time."""

    def __init__(self, columns: int) -> None:
        self.columns = [np.zeros(0) for _ in range(columns)]
        self._keys = np.zeros(0, np.int64)
        self._slots = np.zeros(0, np.int32)
        self._size = 0

    def add(self, keys: Integers, *columns: Floats | Integers | Flags) -> Integers:
        """Add to the first columns, and return each key's row."""
        self._make_room(self._size + len(keys))
        rows, self._size = _find_rows(keys, self._slots, self._keys, self._size)
        for totals, values in zip(self.columns, columns, strict=False):
            np.add.at(totals, rows, np.asarray(values, float))
        return rows

    def take(self) -> tuple[Integers, list[Floats]]:
        """Hand over the keys and columns in order of key. Nothing can be added afterwards."""
        order = np.argsort(self._keys[: self._size])
        keys = self._keys[order]
        del self._keys, self._slots
        return keys, [self.columns.pop(0)[order] for _ in range(len(self.columns))]

    def _make_room(self, rows: int) -> None:
        if rows > len(self._keys):
            capacity = 1 << rows.bit_length()
            for number, column in enumerate(self.columns):
                self.columns[number] = np.zeros(capacity)
                self.columns[number][: self._size] = column[: self._size]
            known = self._keys[: self._size]
            self._keys, self._slots = np.zeros(capacity, np.int64), np.zeros(2 * capacity, np.int32)
            _find_rows(known, self._slots, self._keys, 0)


@kernel(nogil=True)
def _find_rows(
    keys: Integers, slots: NDArray[np.int32], known: Integers, size: int
) -> tuple[Integers, int]:
    """Find each key's row, adding new keys to known [:size]. A slot holds a row plus 1, or 0."""
    rows, mask = np.empty(len(keys), np.int64), len(slots) - 1
    for number, key in enumerate(keys):
        slot = key * 0x1E3779B97F4A7C15 >> 32 & mask
        while slots[slot] and known[slots[slot] - 1] != key:
            slot = slot + 1 & mask
        if not slots[slot]:
            known[size] = key
            size += 1
            slots[slot] = size
        rows[number] = slots[slot] - 1
    return rows, size


class Means(NamedTuple):
    keys: Integers  # in order
    times: Integers
    total: Floats
    margin: Floats  # of the mean, at 95%; NaN from a single group


class Samples:
    def __init__(self) -> None:
        self._totals = Totals(3)

    def add(self, keys: Integers, deals: Integers, values: Floats) -> None:
        rows = self._totals.add(_cells(keys, deals))
        counts, sums, squares = self._totals.columns
        _add_samples(rows, values, counts, sums, squares)

    def means(self) -> Means:
        cells, (counts, sums, squares) = self._totals.take()
        keys, starts = runs_in(cells // (GROUPS + 1))
        apart = cells % (GROUPS + 1) == _NO_DEAL
        count, total = np.add.reduceat(counts, starts), np.add.reduceat(sums, starts)
        mean = np.repeat(total / count, np.diff(starts, append=len(counts)))
        errors = np.where(
            apart, squares - mean * (2 * sums - mean * counts), (sums - mean * counts) ** 2
        )
        samples = np.add.reduceat(np.where(apart, counts, 1), starts)
        variance = np.add.reduceat(errors, starts).clip(0) * samples / (samples - 1).clip(1)
        sizes, size_of_key = np.unique(samples, return_inverse=True)  # the quantile is slow
        margin = errors_in_a_margin(sizes)[size_of_key] * np.sqrt(variance) / count
        return Means(keys, count.astype(np.int64), total, margin)


@kernel(nogil=True)
def _cells(keys: Integers, deals: Integers) -> Integers:
    """Make a key for each sample that also has its group of deals."""
    cells = np.empty(len(keys), np.int64)
    for sample, deal in enumerate(deals):
        cells[sample] = keys[sample] * (GROUPS + 1) + (_NO_DEAL if deal < 0 else deal % GROUPS)
    return cells


@kernel(nogil=True)
def _add_samples(
    rows: Integers, values: Floats, counts: Floats, sums: Floats, squares: Floats
) -> None:
    for sample, row in enumerate(rows):
        counts[row] += 1
        sums[row] += values[sample]
        squares[row] += values[sample] * values[sample]


def winnings_by_player(samples: Samples, parts: Sequence[str]) -> dict[int, dict[str, Winnings]]:
    """Split big blinds won by player and part. A key is player × number of parts + part."""
    winnings: dict[int, dict[str, Winnings]] = defaultdict(dict)
    columns = (column.tolist() for column in samples.means())
    for key, hands, won, margin in zip(*columns, strict=True):
        player, part = divmod(key, len(parts))
        rate = 100 * won / hands
        winnings[player][parts[part]] = Winnings(
            hands, rounded(won), rounded(rate), interval(rate, 100 * margin)
        )
    return winnings


def runs_in(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct values in sorted keys, and where each begins."""
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], starts
