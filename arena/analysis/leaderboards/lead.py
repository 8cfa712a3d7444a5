"""How far one bot is ahead of another, judged run by run in the order of the deals."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate, Floats
from arena.analysis.leaderboards.runs import TableRun
from arena.analysis.leaderboards.sequences import ConfidenceSequence
from arena.analysis.leaderboards.standings import Finding
from arena.engine.luck.fitting import Fit
from arena.games import GAMES
from arena.games.rules import Rules

TYPICAL_DEALS, TYPICAL_MATCHES = 100, 2


class Lead:
    """One bot's lead in bb/100. With `match_deals`, a sample is a run of that many deals."""

    def __init__(self, rules: Rules, margin: float, match_deals: int | None) -> None:
        self._game, self._stack = GAMES[rules.game], rules.stack
        self._stacks_to_bb_per_100 = 100 * rules.stack / rules.big_blind / rules.seats
        self._match_deals = match_deals
        self._fit = Fit()
        self._real_sum = 0.0
        self.deals = 0
        at_risk = self._game.most_at_risk(rules.stack, rules.big_blind, rules.ante)
        if self._game.is_banked:  # one bot may win its stake where the other loses its own
            at_risk *= 2
        self._swing = 100 * at_risk / rules.seats / (match_deals or 1)  # all of it, in one rotation
        self._typical = TYPICAL_MATCHES if match_deals else TYPICAL_DEALS
        self.sequence = ConfidenceSequence(margin, self._swing, self._typical)

    @property
    def real(self) -> float:
        return self._real_sum / max(self.deals, 1)

    def add(self, tables: Sequence[TableRun]) -> Floats:
        """Count a run: one table head to head, or each bot's table against each opponent in turn.

        The bot that is judged is a table's first member. Returns the luck that was taken out of
        its lead, in chips, as [opponents, deals] for the deals that counted.
        """
        won = np.array([table.won()[0] for table in tables]) / self._stack
        if len(tables) > 1:
            won = won[::2] - won[1::2]
        elif self._game.is_banked:  # what one wins is not the other's loss
            won -= tables[0].won()[1] / self._stack
        luck = self._luck(won, tables) if self._game.has_luck_terms else np.zeros_like(won)
        real, adjusted = np.mean([won, won - luck], axis=1) * self._stacks_to_bb_per_100
        if self._match_deals:
            self.sequence.add(adjusted.mean(keepdims=True))
        else:
            real = real[: self.sequence.add(adjusted)]
        self.deals += len(real)
        self._real_sum += float(real.sum())
        return luck[:, : len(real)] * self._stack

    def estimate_of(self, rates: Floats) -> Estimate:
        """Estimate another figure of the same deals, with the same kind of interval."""
        sequence = ConfidenceSequence(0, self._swing, self._typical)
        if len(rates):
            sequence.add(rates.reshape(-1, self._match_deals or 1).mean(axis=1), stopping=False)
        return sequence.estimate

    def _luck(self, won: Floats, tables: Sequence[TableRun]) -> Floats:
        each = [table.terms()[0] for table in tables]
        terms = np.zeros((len(tables), *max(map(np.shape, each))))
        for padded, given in zip(terms, each, strict=True):
            padded[:, : given.shape[1]] = given
        if len(tables) > 1:
            terms = terms[::2] - terms[1::2]
        # One fold: earlier runs alone, since a later deal must have no say in an earlier sample.
        return self._fit.luck(won, terms, folds=1)


class Trial:
    """A comparison so far. Playing one and reading a stored one both feed it their runs."""

    def __init__(
        self,
        rules: Rules,
        labels: Mapping[int, str],
        tables: Collection[Sequence[int]],
        margin: float,
        match_deals: int | None,
    ) -> None:
        """Begin with `labels` by entry, and the `tables`' members in the order of `Lead.add`."""
        self.lead = Lead(rules, margin, match_deals)
        first, *rest = tables
        self.compared = (first[0], rest[0][0] if rest else first[1])
        opponents = dict.fromkeys(x for table in tables for x in table if x not in self.compared)
        self._against = [labels[entry] for entry in opponents]
        self._labels, self._margin, self._match_deals = labels, margin, match_deals
        self._hands_a_deal = len(tables) * rules.seats
        self._faults = Counter[str]()
        self._forfeited: set[str] = set()

    @property
    def is_over(self) -> bool:
        return bool(self._forfeited) or self.lead.sequence.verdict != "undecided"

    def add(self, tables: Sequence[TableRun]) -> Floats:
        """Count the next run, and return what `Lead.add` does."""
        for seat in (seat for table in tables for seat in table.seats):
            self._faults[self._labels[seat.entry]] += sum(seat.faults.values())
            if seat.forfeit:
                self._forfeited.add(self._labels[seat.entry])
        # After a forfeit one mishap decides many deals, so they are not independent samples.
        return np.zeros((1, 0)) if self._forfeited else self.lead.add(tables)

    def finding(self) -> Finding:
        (a, b), sequence = (self._labels[entry] for entry in self.compared), self.lead.sequence
        return Finding(
            a=a,
            b=b,
            against=self._against,
            verdict=sequence.verdict,
            margin=self._margin,
            bb_per_100=self.lead.real,
            adjusted_bb_per_100=sequence.estimate.mean,
            adjusted_ci95=sequence.estimate.ci95,
            hands=self.lead.deals * self._hands_a_deal,
            match_deals=self._match_deals,
            faults=dict(+self._faults),
            forfeited=sorted(self._forfeited),
        )
