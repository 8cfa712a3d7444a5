"""Winnings over the course of an event."""

from collections import Counter, defaultdict
from math import ceil

import numpy as np

from arena._support.kinds import COMPARISON, IMPORT, kind_of
from arena._support.student import errors_in_a_margin
from arena.analysis.leaderboards.compared import compared_curves
from arena.analysis.leaderboards.estimates import Floats
from arena.analysis.leaderboards.imported import imported_curves
from arena.analysis.leaderboards.runs import Runs
from arena.analysis.leaderboards.standings import Curve
from arena.options.stored import rules_of
from storage.database import Database
from storage.records import EventRecord


def curves_of(database: Database, event: EventRecord, points: int) -> dict[str, Curve]:
    """Return each bot's winnings in order of deals, at about this many points."""
    if kind_of(event) is IMPORT:
        return imported_curves(database, event, points)
    if kind_of(event) is COMPARISON:
        return compared_curves(database, event, points)
    runs, big_blind = Runs(database, event), rules_of(event).big_blind
    tracks: dict[int, _Track] = defaultdict(lambda: _Track(ceil(runs.deals / points)))
    for run in runs:
        hands: Counter[int] = Counter()
        won: dict[int, Floats] = defaultdict(lambda: np.zeros(()))
        for key, table in run.items():
            real = table.won()
            adjusted = real - runs.luck(key, table) if runs.have_luck else real
            for entry, both in zip(table.table, np.stack([real, adjusted], axis=1), strict=True):
                won[entry] = won[entry] + both / big_blind
            for seat in table.seats:
                hands[seat.entry] += len(seat.won)
        for entry in hands:
            tracks[entry].add(hands[entry], won[entry])
    return {runs.entries[key].label: track.curve(runs.have_luck) for key, track in tracks.items()}


class _Track:
    """Running sums of deals, hands, real and adjusted winnings and their squares."""

    def __init__(self, stride: int) -> None:
        self._stride = stride
        self._latest = np.zeros((6, 1))
        self._kept: list[Floats] = []

    def add(self, hands: int, won: Floats) -> None:
        ones = np.ones(won.shape[1])
        sums = self._latest + np.cumsum([ones, ones * hands / len(ones), *won, *won**2], axis=1)
        self._kept.append(sums[:, sums[0] % self._stride == 0])
        self._latest = sums[:, -1:]

    def curve(self, with_adjusted: bool) -> Curve:
        sums = np.unique(np.hstack([*self._kept, self._latest]), axis=1)
        deals, hands, won, squares = sums[0], sums[1], sums[2:4], sums[4:]
        scatter = np.maximum(squares - won**2 / deals, 0)
        freedom = np.maximum(deals - 1, 1)
        margins = errors_in_a_margin(freedom + 1) * np.sqrt(scatter * deals / freedom)
        real, adjusted = zip(won.tolist(), margins.tolist(), strict=True)
        return Curve(hands.round().astype(int).tolist(), *real, *adjusted * with_adjusted)
