"""The crosstable as a heat map."""

import math

from arena.analysis.leaderboards.standings import Leaderboard, Margin, decimals_of
from arena.analysis.leaderboards.verdicts import crosstable_caption
from arena.analysis.reports.charts import LOSS_TO_GAIN, Figure, short_label

MAX_WITH_FIGURES = 16  # bots; beyond that, a cell's figures show only under the pointer
PALEST = 15  # percent of full colour, so that no clear lead looks grey


def crosstable_chart(board: Leaderboard) -> Figure:
    bots = [standing.bot for standing in board.standings]
    cells = [[board.crosstable.get(row, {}).get(column) for column in bots] for row in bots]
    decimals = decimals_of(board)
    widest = max((abs(cell.lead) for row in cells for cell in row if cell), default=0) or 1
    with_figures = len(bots) <= MAX_WITH_FIGURES
    gap = "<br>" if with_figures else " "
    ticks = {
        "tickvals": list(range(len(bots))),
        "ticktext": [short_label(bot) for bot in bots],
        "showgrid": False,
    }
    trace = {
        "type": "heatmap",
        "z": [[cell and _shade(cell, widest) for cell in row] for row in cells],
        "text": [[_figures(cell, decimals, gap) if cell else "" for cell in row] for row in cells],
        "texttemplate": "%{text}" if with_figures else "",
        "hovertemplate": "<b>%{y}</b> against <b>%{x}</b><br>%{text}<extra></extra>",
        "colorscale": LOSS_TO_GAIN,
        "zmin": -100,
        "zmax": 100,
    }
    across = {"side": "top", "autotickangles": [0, -90]}
    axes = {"xaxis": ticks | across, "yaxis": ticks | {"autorange": "reversed"}}
    return {"data": [trace], "layout": axes | {"meta": {"caption": crosstable_caption(board)}}}


def _shade(margin: Margin, widest: float) -> int:
    """Shade a cell by its margin's square root, or one rout would leave all others blank."""
    if margin.too_close_to_call:
        return 0
    depth = PALEST + (100 - PALEST) * math.sqrt(abs(margin.lead) / widest)
    return round(math.copysign(depth, margin.lead))


def _figures(margin: Margin, decimals: int, gap: str) -> str:
    spread = f"{gap}±{margin.ci95[1] - margin.lead:,.{decimals}f}" if margin.ci95 else ""
    return f"{margin.lead:+z,.{decimals}f}{spread}".replace("-", "−")
