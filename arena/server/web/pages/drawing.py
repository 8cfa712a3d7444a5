"""From figures to sections of a page. Each is drawn once, however many people read it."""

import asyncio
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Future
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached
from fastapi.concurrency import run_in_threadpool
from markupsafe import Markup

from arena.analysis.leaderboards.standings import Curve, Leaderboard, ranks
from arena.analysis.leaderboards.verdicts import verdicts
from arena.analysis.reports.crosstable import crosstable_chart
from arena.analysis.reports.grids import grid_charts
from arena.analysis.reports.standings import MAX_LISTED_BOTS, cut_short, figures_of
from arena.analysis.reports.winnings import winnings_of
from arena.analysis.reports.wording import terms_of
from arena.analysis.tracker.style import Style
from arena.server.web.access import ready
from arena.server.web.rendering import bot_url, section

KEPT = 64
MOMENT = 0.15  # seconds for which a page waits for a leaderboard, before it goes without

_drawings: LRUCache[tuple[Hashable, ...], Markup] = LRUCache(KEPT)


async def drawn(draw: Callable[..., Markup], *given: Hashable) -> Markup:
    """Draw a section, giving `draw` the result of each future in `given`, and the rest as is."""
    for each in given:
        if isinstance(each, Future):
            await ready(each)
    if (draw, *given) in _drawings:
        return _drawn_once(draw, *given)
    return await run_in_threadpool(_drawn_once, draw, *given)


async def standings_if_ready(board: Future[Leaderboard]) -> Markup | None:
    try:
        await asyncio.wait_for(ready(board), None if board.done() else MOMENT)
    except TimeoutError:
        return None
    return await drawn(standings, board)


@cached(_drawings, key=lambda *given: given, condition=Condition())
def _drawn_once(draw: Callable[..., Markup], *given: Any) -> Markup:
    return draw(*(each.result() if isinstance(each, Future) else each for each in given))


def standings(whole: Leaderboard) -> Markup:
    if not whole.standings:
        return section("nothing_yet")
    board = cut_short(whole)
    return section(
        "standings",
        board=board,
        field=len(whole.standings),
        verdicts=list(verdicts(whole)),
        figures=figures_of(board),
        ranks=ranks(whole),
        links={x.bot: f"{bot_url(x.bot)}?tournament={board.tournament}" for x in board.standings},
    )


def crosstable(whole: Leaderboard) -> Markup:
    if not any((board := cut_short(whole)).crosstable.values()):
        return section("nothing_yet")
    return section("crosstable", board=board, figure=crosstable_chart(board))


def fault_counts(board: Leaderboard) -> Markup:
    return section("fault_counts", board=board)


def winnings(whole: Leaderboard, curves: Mapping[str, Curve]) -> Markup:
    # One of the two figures may be older than the other.
    if not (bots := [row.bot for row in cut_short(whole).standings if row.bot in curves]):
        return section("nothing_yet")
    charts = winnings_of(curves, bots, terms_of(whole.game).unit)
    return section("winnings", board=whole, curves=charts)


def styles(found: Sequence[Style], event: int) -> Markup:
    """Draw the styles, each player's in the game that it played most, with a map for hold'em."""
    from arena.analysis.reports.clusters import style_map  # scikit-learn takes seconds to import

    if not found:
        return section("nothing_yet")
    by_bot: dict[str, Style] = {}
    for style in found[:MAX_LISTED_BOTS]:
        by_bot.setdefault(style.bot, style)
    rates = {bot: style.rates for bot, style in by_bot.items() if "vpip" in style.rates}
    groups = style_map(rates) if rates else None
    return section("styles", styles=list(by_bot.values()), map=groups, event=event)


def profile(found: Sequence[Style], bot: str, in_full: bool) -> Markup:
    for style in found:
        if style.bot == bot:
            grids = grid_charts(style)
            return section("profile", style=style, grids=grids, in_full=in_full)
    return section("nothing_yet")


def own_profile(found: Sequence[Style]) -> Markup:
    return section("own_profile", style=found[0], grids=grid_charts(found[0]))
