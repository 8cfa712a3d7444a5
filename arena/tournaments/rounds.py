"""Spending a tournament's hands, round by round, where its order is still in doubt."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from arena.tournaments.field import Field
from arena.tournaments.settings import Settings

FEWEST_MATCHES = 25  # in each rotation, where they are the samples; fewer could settle little
LONGEST_MATCH = 200  # deals, as in a comparison


def for_bots_that_adapt(settings: Settings, field: Field) -> Settings:
    """Have whole matches judged if play may stop early and a bot adapts.

    Its deals are then no independent samples, and it would play better in longer matches.
    """
    if not (settings.until_sure and any(each.profile.adapts for each in field.entrants)):
        return settings
    assert settings.hands
    deals = settings.hands // settings.seats // FEWEST_MATCHES
    return replace(settings, match_deals=min(max(deals, 1), LONGEST_MATCH))


class Rounds:
    """How many deals each table is to play. A table always plays the deals in order, from 0.

    So tables that are compared have as many deals in common as they can. Nothing here is stored:
    the same results lead to the same rounds, so resuming goes through them again.
    """

    def __init__(self, rounds: Sequence[range], tables: Iterable[int]) -> None:
        self._ends = [deals.stop for deals in rounds]
        self.deals_at = dict.fromkeys(tables, self._ends[0])

    def extend_for(self, doubts: Iterable[Collection[int]]) -> bool:
        """Give another round to those of each doubt's tables that have played least.

        Returns whether any table got one: none does when all is sure, or all hands are spent.
        """
        wanted: dict[int, int] = {}
        for tables in doubts:
            least = min(self.deals_at[table] for table in tables)
            wanted |= {table: least + 1 for table in tables if self.deals_at[table] == least}
        return self.extend_to(wanted)

    def extend_to(self, wanted: Mapping[int, int]) -> bool:
        """Give tables whole rounds until they have the deals `wanted`. Say whether any got one."""
        ends = {
            table: self._ends[bisect_left(self._ends, deals)]
            for table, deals in wanted.items()
            if self.deals_at[table] < deals <= self._ends[-1]
        }
        self.deals_at |= ends
        return bool(ends)
