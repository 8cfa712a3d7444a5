"""How far bots are ahead of each other, judged run by run in the order of the deals."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate, Floats
from arena.analysis.leaderboards.runs import TableRun
from arena.analysis.leaderboards.sequences import BettingSequence, ConfidenceSequence
from arena.analysis.leaderboards.standings import Finding, Verdict
from arena.engine.luck.fitting import Fit
from arena.games import GAMES
from arena.games.rules import Rules

TYPICAL_DEALS, TYPICAL_MATCHES = 100, 2


class Pair(NamedTuple):
    """One bot's lead over another. They are numbered in the order of their tables."""

    a: int
    b: int
    verdict: Verdict
    real: float
    adjusted: Estimate


class Lead:
    """One bot's lead in bb/100. With `match_deals`, a sample is a run of that many deals."""

    def __init__(
        self, rules: Rules, margin: float, match_deals: int | None, par: float | None = None
    ) -> None:
        self._rules, self._game, self._stack = rules, GAMES[rules.game], rules.stack
        self._stacks_to_bb_per_100 = 100 * rules.stack / rules.big_blind / rules.seats
        self._match_deals = match_deals
        self._fit = Fit()
        self._real_sum = 0.0
        self.deals = 0
        self.swing = swing_of(rules) / (match_deals or 1)
        self._typical = TYPICAL_MATCHES if match_deals else TYPICAL_DEALS
        self.sequence = self._sequence(margin)
        if par is not None:  # a pass mark must hold even if all is lost in every rotation of a deal
            worst = self.swing * rules.seats
            self.sequence = (
                ConfidenceSequence(0, worst, self._typical, par=par)
                if match_deals  # whose samples are too few for bets that could lose a whole match
                else BettingSequence(worst, par)
            )

    @property
    def is_settled(self) -> bool:
        return self.sequence.verdict != "undecided"

    def pairs(self) -> list[Pair]:
        real = self._real_sum / max(self.deals, 1)
        return [Pair(0, 1, self.sequence.verdict, real, self.sequence.estimate)]

    def add(self, tables: Sequence[TableRun]) -> Floats:
        """Count a run: one table head to head, or each bot's table against each opponent in turn.

        The bot that is judged is a table's first member. Returns each table's share of the luck
        that was taken out, in chips, as [opponents, bots, deals] for the deals that counted.
        """
        # One fold: earlier runs alone, since a later deal must have no say in an earlier sample.
        real, adjusted, luck = self.measure(tables, folds=1)
        if self._match_deals:
            self.sequence.add(adjusted.mean(keepdims=True))
        else:
            real = real[: self.sequence.add(adjusted)]
        self.deals += len(real)
        self._real_sum += float(real.sum())
        counted = luck[:, None, : len(real)]
        return np.hstack([counted / 2, -counted / 2]) if len(tables) > 1 else counted

    def measure(self, tables: Sequence[TableRun], folds: int) -> tuple[Floats, Floats, Floats]:
        """Return a run's real and adjusted leads by deal, and its luck as [opponents, deals]."""
        won = np.array([table.won()[0] for table in tables]) / self._stack
        if len(tables) > 1:
            won = won[::2] - won[1::2]
        elif self._game.is_banked:  # what one wins is not the other's loss
            won -= tables[0].won()[1] / self._stack
        luck = np.zeros_like(won)
        if self._game.has_luck_terms:
            terms = _terms_of(tables)
            luck = self._fit.luck(won, terms[::2] - terms[1::2] if tables[1:] else terms, folds)
        real, adjusted = np.mean([won, won - luck], axis=1) * self._stacks_to_bb_per_100
        return real, adjusted, luck * self._stack

    def estimate_of(self, rates: Floats, among: int = 1) -> Estimate:
        """Estimate another figure of the same deals, with the same kind of interval."""
        sequence = self._sequence(0, among)
        if len(rates):
            sequence.add(rates.reshape(-1, self._match_deals or 1).mean(axis=1), stopping=False)
        return sequence.estimate

    def _sequence(self, margin: float, among: int = 1) -> ConfidenceSequence:
        # One deal's best cards can take a bot's stack in every rotation but the one that has them.
        worst = self.swing * (self._rules.seats - 1)
        return ConfidenceSequence(margin, self.swing, self._typical, among, worst=worst)


class Leads(Lead):
    """The lead within each pair of several versions. All count the same, whole runs."""

    def __init__(self, rules: Rules, margin: float, match_deals: int | None, versions: int) -> None:
        super().__init__(rules, margin, match_deals)
        pairs = list(combinations(range(versions), 2))
        self._sequences = {pair: self._sequence(margin, among=len(pairs)) for pair in pairs}
        self._sums = np.zeros((2, versions))  # real and adjusted

    @property
    def is_settled(self) -> bool:
        return all(each.verdict != "undecided" for each in self._sequences.values())

    def pairs(self) -> list[Pair]:
        """List the best version's pairs, then the next one's with those below it, and so on."""
        real, adjusted = self._sums / max(self.deals, 1)
        pairs = []
        for a, b in combinations(np.argsort(-adjusted.round(8), kind="stable").tolist(), 2):
            sequence = self._sequences[min(a, b), max(a, b)]
            (mean, ci95), verdict = sequence.estimate, sequence.verdict
            if a > b:
                mean, ci95 = -mean, ci95 and (-ci95[1], -ci95[0])
                verdict = "better" if verdict == "worse" else verdict
            pairs.append(Pair(a, b, verdict, float(real[a] - real[b]), Estimate(mean, ci95)))
        return pairs

    def add(self, tables: Sequence[TableRun]) -> Floats:
        won, luck = above_the_mean(tables, self._sums.shape[1], self._rules, self._fit, folds=1)
        rates = np.mean([won, won - luck], axis=1) * self._stacks_to_bb_per_100 / self._stack
        samples = rates[1].mean(axis=1, keepdims=True) if self._match_deals else rates[1]
        for (a, b), sequence in self._sequences.items():
            sequence.add(samples[a] - samples[b], stopping=False)
        self.deals += won.shape[-1]
        self._sums += rates.sum(axis=-1)
        return luck


def swing_of(rules: Rules) -> float:
    """Return by how many bb/100 one deal's lead changes if all is lost in one rotation."""
    game = GAMES[rules.game]
    at_risk = game.most_at_risk(rules.stack, rules.big_blind, rules.ante)
    # Against the house, one bot may win its stake where the other loses its own.
    return 100 * at_risk * (2 if game.is_banked else 1) / rules.seats


def above_the_mean(
    tables: Sequence[TableRun], versions: int, rules: Rules, fit: Fit, folds: int
) -> tuple[Floats, Floats]:
    """Return what each version won beyond their mean, and the luck in that.

    Both are in chips, as [opponents, versions, deals]. One fit serves all versions, so that hands
    which they played alike cancel.
    """

    def centred(by_table: Floats) -> Floats:
        grouped = by_table.reshape(-1, versions, *by_table.shape[1:])
        differences: Floats = grouped - grouped.mean(axis=1, keepdims=True)
        return differences

    def in_a_row(values: Floats) -> Floats:
        """Put a deal's versions side by side, so that they fall into the same fold."""
        moved = np.moveaxis(values, 1, -1)
        return moved.reshape(*moved.shape[:-2], -1)

    won = centred(np.array([table.won()[0] for table in tables]))
    if not GAMES[rules.game].has_luck_terms:
        return won, np.zeros_like(won)
    luck = fit.luck(in_a_row(won) / rules.stack, in_a_row(centred(_terms_of(tables))), folds)
    return won, luck.reshape(len(won), -1, versions).swapaxes(1, 2) * rules.stack


def _terms_of(tables: Sequence[TableRun]) -> Floats:
    """Return the luck terms of each table's first member, as [tables, 2, terms, deals]."""
    each = [table.terms()[0] for table in tables]
    terms = np.zeros((len(tables), *max(map(np.shape, each))))
    for padded, given in zip(terms, each, strict=True):
        padded[:, : given.shape[1]] = given
    return terms


class Trial:
    """A comparison so far. Playing one and reading a stored one both feed it their runs."""

    def __init__(
        self,
        rules: Rules,
        labels: Mapping[int, str],
        tables: Collection[Sequence[int]],
        margin: float,
        match_deals: int | None,
        par: float | None = None,
    ) -> None:
        """Begin with `labels` by entry, and the `tables`' members in the order of `Lead.add`.

        Of two bots, the first is better if its lead is above `par`, such as a pass mark.
        """
        first, *rest = tables
        self.compared = list(dict.fromkeys([table[0] for table in tables] if rest else first))
        how, versions = (rules, margin, match_deals), len(self.compared)
        self.lead = Leads(*how, versions) if versions > 2 else Lead(*how, par)
        opponents = dict.fromkeys(x for table in tables for x in table if x not in self.compared)
        self._against = [labels[entry] for entry in opponents]
        self._labels, self._margin, self._match_deals = labels, margin, match_deals
        self._hands_a_deal = len(tables) * rules.seats
        self._faults = Counter[str]()
        self._forfeited: set[str] = set()

    @property
    def is_over(self) -> bool:
        return self.lead.is_settled or bool(self._forfeited)

    def add(self, tables: Sequence[TableRun]) -> Floats:
        """Count the next run, and return what `Lead.add` does."""
        for seat in (seat for table in tables for seat in table.seats):
            self._faults[self._labels[seat.entry]] += sum(seat.faults.values())
            if seat.forfeit:
                self._forfeited.add(self._labels[seat.entry])
        # After a forfeit one mishap decides many deals, so they are not independent samples.
        return np.zeros((1, 1, 0)) if self._forfeited else self.lead.add(tables)

    def findings(self) -> list[Finding]:
        """Give the finding on each pair, in the order of `Leads.pairs`."""
        return list(map(self._finding, self.lead.pairs()))

    def _finding(self, pair: Pair) -> Finding:
        return Finding(
            a=self._labels[self.compared[pair.a]],
            b=self._labels[self.compared[pair.b]],
            against=self._against,
            verdict=pair.verdict,
            margin=self._margin,
            bb_per_100=pair.real,
            adjusted_bb_per_100=pair.adjusted.mean,
            adjusted_ci95=pair.adjusted.ci95,
            hands=self.lead.deals * self._hands_a_deal,
            match_deals=self._match_deals,
            faults=dict(+self._faults),
            forfeited=sorted(self._forfeited),
        )
