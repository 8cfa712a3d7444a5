"""What a tournament that plays until it is sure still doubts, and which tables can settle that."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from arena.analysis.leaderboards.answers import completed
from arena.analysis.leaderboards.estimates import Estimate, Stopping
from arena.analysis.leaderboards.lead import TYPICAL_DEALS, TYPICAL_MATCHES, swing_of
from arena.analysis.leaderboards.lotteries import tiers_of
from arena.analysis.leaderboards.sequences import ConfidenceSequence
from arena.analysis.leaderboards.tally import Tally
from arena.games import GAMES
from arena.games.rules import Rules

Tables = set[int]


class Question(NamedTuple):
    """What a tournament is to become sure of: its first `places`, or a gauntlet's every result."""

    rules: Rules
    rank_by: str
    places: int = 1
    match_deals: int | None = None  # if the samples are whole matches, as for bots that adapt
    is_gauntlet: bool = False

    def pairs(self, bots: int) -> int:
        """Count the pairs among which the risk of a wrong place is shared.

        No place is given wrongly unless the bot that deserves it is wrongly found to be behind
        another. So these are the pairs that hold a deserving bot.
        """
        return max(comb(bots, 2) - comb(max(bots - self.places, 0), 2), 1)

    def stopping(self, bots: int) -> Stopping:
        """Make the margins that allow for looking after every round."""
        swing = self._swing(bots) / (self.match_deals or 1)
        typical = TYPICAL_MATCHES if self.match_deals else TYPICAL_DEALS
        return ConfidenceSequence(0, swing, typical, among=self.pairs(bots)).margin_of

    def doubts(self, tally: Tally, versions: Sequence[Hashable]) -> list[Tables]:
        """List, for each pair that matters and is too close to call, the tables that bear on it.

        Bots with the same one of `versions` are known to tie, so they are never in doubt.
        """
        tables_of: list[Tables] = [set() for _ in versions]
        for key, table in tally.tables.items():
            for bot in table:
                tables_of[bot].add(key)
        is_banked = GAMES[self.rules.game].is_banked
        # As in the crosstable: heads-up, the difference would count each chip twice.
        scale = 0.5 if self.rules.seats == 2 and not is_banked else 1
        lead: Callable[[int, int], Estimate | None] = partial(tally.margin, scale=scale)
        bearing_on: Callable[[Tables, Tables], Tables] = set.intersection
        if self.is_gauntlet:
            leaders = [max(range(tally.bots), key=lambda bot: len(tables_of[bot]))]
        elif self.rank_by == "head-to-head":
            leaders = list(self._first_tiers(tally))
        else:
            rates = tally.rates(tally.is_corrected(is_banked))
            leaders = np.argsort(-rates.means.round(6), kind="stable")[: self.places].tolist()
            lead, bearing_on = rates.lead, set.union
        leading = {versions[bot] for bot in leaders}
        return [
            bearing_on(tables_of[bot], tables_of[other])
            for bot, other in combinations(range(tally.bots), 2)
            if versions[bot] != versions[other] and {versions[bot], versions[other]} & leading
            if (estimate := lead(bot, other)) and not estimate.excludes_zero
        ]

    def _swing(self, bots: int) -> float:
        """Return how far one lost stack can move a deal's lead, in bb/100.

        It moves the rates of both bots, by as much as the tables that they share count in those.
        """
        rules, by_pairs = self.rules, self.is_gauntlet or self.rank_by == "head-to-head"
        if GAMES[rules.game].is_banked or (by_pairs and rules.seats == 2):
            return swing_of(rules)
        shared = 1 if by_pairs else min((rules.seats - 1) / max(bots - 1, 1), 1)
        return swing_of(rules) * max(2 * shared, 1)

    def _first_tiers(self, tally: Tally) -> Iterator[int]:
        """Yield the bots in the places that matter head to head, with all who share a tier."""
        leads, placed = np.full((tally.bots, tally.bots), np.nan), 0
        for bot, other in combinations(range(tally.bots), 2):
            if lead := tally.margin(bot, other):
                leads[bot, other] = round(lead.mean, 8)
                leads[other, bot] = -leads[bot, other]
        for tier in tiers_of(completed(leads)):
            yield from tier
            if (placed := placed + len(tier)) >= self.places:
                return
