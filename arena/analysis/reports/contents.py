"""What the report of one event says, as data for its template."""

from typing import Any, NamedTuple

from arena._support.kinds import kind_of
from arena.analysis.leaderboards.curves import curves_of
from arena.analysis.leaderboards.leaderboard import leaderboard_of
from arena.analysis.leaderboards.standings import Leaderboard, ranks
from arena.analysis.leaderboards.verdicts import verdicts
from arena.analysis.reports.charts import Figure
from arena.analysis.reports.clusters import style_map
from arena.analysis.reports.crosstable import crosstable_chart
from arena.analysis.reports.grids import grid_charts
from arena.analysis.reports.hands import biggest_hands
from arena.analysis.reports.privacy import public_faults
from arena.analysis.reports.standings import cut_short, figures_of
from arena.analysis.reports.winnings import points_for, winnings_of
from arena.analysis.reports.wording import terms_of
from arena.analysis.reviews.leaks import reviews_in
from arena.analysis.tracker.reading import styles_of
from arena.analysis.tracker.style import Style
from storage.database import Database
from storage.records import EventRecord


class StyleProfile(NamedTuple):
    style: Style
    grids: dict[str, Figure]


def contents_of(database: Database, event: EventRecord) -> dict[str, Any]:
    """Gather a report's data, without the settings, which hold the seed, or any bot's source."""
    whole = leaderboard_of(database, event)
    board = cut_short(whole)
    terms = terms_of(board.game)
    heading = {
        "board": board,
        "kind": kind_of(event),
        **terms._asdict(),
        "stakes": {key: event.settings.get(key) for key in ("blinds", "ante", "stack", "dealer")},
        "field": len(whole.standings),
    }
    if not board.standings:
        return heading
    bots = [standing.bot for standing in board.standings]
    profiles = _profiles(database, board)
    rates = {bot: x.style.rates for bot, x in profiles.items() if "vpip" in x.style.rates}
    curves = curves_of(database, event, points_for(len(bots)))
    return heading | {
        "verdicts": list(verdicts(whole)),
        "ranks": ranks(whole),
        "figures": figures_of(board),
        "crosstable": crosstable_chart(board) if any(board.crosstable.values()) else None,
        "winnings": winnings_of(curves, bots, terms.unit),
        "map": style_map(rates) if rates else None,
        "profiles": profiles,
        "reviews": [review for review in reviews_in(database, event) if review.bot in bots],
        "faults": public_faults(database, event.id),
        "hands": [] if terms.banked else biggest_hands(database, event.id),
    }


def _profiles(database: Database, board: Leaderboard) -> dict[str, StyleProfile]:
    """Profile the versions that are ranked, each in the game that it played most."""
    styles = styles_of(database, {"tournament": board.tournament, "still_counting": True})
    by_player = {(style.bot, style.version or ""): style for style in reversed(styles)}
    ranked = (by_player[row.bot, row.version] for row in board.standings)
    return {style.bot: StyleProfile(style, grid_charts(style)) for style in ranked}
