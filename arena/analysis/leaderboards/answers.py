"""The two answers of a leaderboard: who wins most from its field, and who is best head to head."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from math import comb, inf, prod
from statistics import NormalDist

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate, Floats
from arena.analysis.leaderboards.headlines import Answer, Circle, HeadToHead
from arena.analysis.leaderboards.lotteries import tiers_of
from arena.analysis.leaderboards.sequences import ERROR_RATE
from arena.analysis.leaderboards.standings import Crosstable, Interval, Leaderboard, Standing

_NORMAL = NormalDist()


def answer(
    bot: str, leads: Mapping[str, Estimate], copies: Collection[str] = (), among: int = 1
) -> Answer:
    """Name a bot, and work out how sure it is that all of its `leads` over its rivals are real.

    The intervals may have been widened, so that `among` of them hold together.
    """
    leads = {rival: lead for rival, lead in leads.items() if rival not in copies}
    rivals = [rival for rival, lead in leads.items() if not lead.excludes_zero]
    if not leads or not all(lead.ci95 for lead in leads.values()):
        return Answer(bot, None, rivals, sorted(copies))
    sure = prod(_NORMAL.cdf(_in_errors(*lead, among)) for lead in leads.values())
    return Answer(bot, round(sure, 6), rivals, sorted(copies))


def head_to_head(
    crosstable: Crosstable, copies: Mapping[str, str] | None = None, among: int = 1
) -> HeadToHead:
    """Rank the bots of a crosstable by their results against each other.

    `copies` maps a bot to the one whose results stand for it, and behind which it is placed.
    """
    copies = copies or {}
    bots = sorted(crosstable.keys() - copies.keys())
    cells = [[crosstable[bot].get(other) for other in bots] for bot in bots]
    leads = np.array([[cell.lead if cell else np.nan for cell in row] for row in cells])
    tiers = [[bots[bot] for bot in tier] for tier in tiers_of(completed(leads))]
    best, *rest = (bot for tier in tiers for bot in tier)
    met = {bot: Estimate(cell.lead, cell.ci95) for bot, cell in crosstable[best].items()}
    circle = _surest_circle(crosstable, [best, *rest], len(bots), among)
    if circle and circle.too_close_to_call:  # any close field has these, so only the top's matter
        circle = _surest_circle(crosstable, tiers[0], len(bots), among)

    def with_copies(bot: str) -> list[str]:
        return [bot, *sorted(copy for copy, original in copies.items() if original == bot)]

    over_the_rest = {bot: met.get(bot, Estimate(0, None)) for bot in rest}
    return HeadToHead(
        **vars(answer(best, over_the_rest, with_copies(best)[1:], among)),
        tiers=[[copy for bot in tier for copy in with_copies(bot)] for tier in tiers],
        not_met=[bot for bot in rest if bot not in met],
        circle=circle,
    )


def with_head_to_head(board: Leaderboard, crosstable: Crosstable, among: int = 1) -> Leaderboard:
    """Add the head-to-head answer to a leaderboard, from the surest crosstable that there is."""
    if not any(crosstable.values()):
        return board
    entered = list(crosstable)
    originals: dict[str, str] = {}  # by version. Imported players have none
    for row in sorted(board.standings, key=lambda x: (x.forfeits, -x.hands, entered.index(x.bot))):
        originals.setdefault(row.version, row.bot)
    copies = {row.bot: originals[row.version] for row in board.standings if row.version}
    copies = {bot: original for bot, original in copies.items() if bot != original}
    found = head_to_head(crosstable, copies, among)
    order = [bot for tier in found.tiers for bot in tier]
    rows = [replace(row, head_to_head_rank=order.index(row.bot) + 1) for row in board.standings]
    return replace(board, standings=rows, head_to_head=found)


def in_head_to_head_order(board: Leaderboard) -> Leaderboard:
    """Rank a leaderboard head to head. Its crosstable must be the one behind that answer."""
    tiers = board.head_to_head.tiers if board.head_to_head else [[x.bot] for x in board.standings]
    tier_of = {bot: tier for tier, bots in enumerate(tiers) for bot in bots}

    def is_close(bot: str, other: str) -> bool:
        margin = board.crosstable[bot].get(other)
        return not margin or margin.too_close_to_call or tier_of[bot] == tier_of[other]

    def ranked(row: Standing) -> Standing:
        close = [other for other in tier_of if other != row.bot and is_close(row.bot, other)]
        return replace(row, too_close_to_call=close)

    rows = {row.bot: row for row in board.standings}
    return replace(
        board,
        ranked_by="head-to-head",
        standings=[ranked(rows[bot]) for bot in tier_of],
        crosstable=in_order(board.crosstable, list(tier_of)),
    )


def in_order(crosstable: Crosstable, bots: Sequence[str]) -> Crosstable:
    """Put a crosstable's rows and columns into this order."""
    return {
        bot: {other: crosstable[bot][other] for other in bots if other in crosstable[bot]}
        for bot in bots
    }


def _in_errors(lead: float, ci95: Interval, among: int) -> float:
    """Express a lead in standard errors, as its interval implies them."""
    if not ci95 or abs(lead) < 1e-9:
        return 0
    margin = ci95[1] - lead if lead < 0 else lead - ci95[0]
    errors_in_a_margin = _NORMAL.inv_cdf(1 - ERROR_RATE / 2 / among)
    return lead * (errors_in_a_margin / margin if margin > 0 else inf)


def completed(leads: Floats) -> Floats:
    """Guess the leads of pairs that have not met, which are NaN, through their common opponents.

    The median keeps one feeder among those from deciding. Bots that nothing links are level.
    """
    leads = leads.copy()
    np.fill_diagonal(leads, 0)
    while True:
        known = ~np.isnan(leads)
        bots, others = np.nonzero(~known & (known @ known))
        if not len(bots):
            return np.nan_to_num(leads)
        leads[bots, others] = np.nanmedian(leads[bots] - leads[others], axis=1)


def _surest_circle(
    crosstable: Crosstable, bots: Sequence[str], field: int, among: int
) -> Circle | None:
    """Find, among these bots, the circle whose weakest link is the surest."""
    cells = ((bot, other, crosstable[bot].get(other)) for bot in bots for other in bots)
    wins = [(_in_errors(x.lead, x.ci95, among), a, b) for a, b, x in cells if x and x.lead > 0]
    wins.sort(reverse=True)

    def circle_in(count: int) -> list[str]:
        graph: TopologicalSorter[str] = TopologicalSorter()
        for _, winner, loser in wins[:count]:
            graph.add(loser, winner)
        try:
            graph.prepare()
        except CycleError as error:
            return list(error.args[1][1:])
        return []

    count = bisect_left(range(len(wins) + 1), True, key=lambda count: bool(circle_in(count)))
    if count > len(wins):
        return None
    circle = circle_in(count)
    start = circle.index(min(circle, key=bots.index))
    # Any pair of the field might have closed a circle by luck, so they all share the 5%.
    may_be_luck = _NORMAL.cdf(-wins[count - 1][0]) > ERROR_RATE / comb(field, 2)
    return Circle(circle[start:] + circle[:start], may_be_luck)
