"""A table that a learner logged, such as its Q-table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import floor, log10

import numpy as np

from arena.analysis.reports.charts import LOSS_TO_GAIN, NONE_TO_ALL, Figure, label, rounded
from storage.training import HeatMap

MAX_ROWS, MAX_COLUMNS = 48, 17  # beyond either, figures show only under the pointer


def heat_map_chart(table: HeatMap) -> Figure:
    cells = np.array(table.cells, dtype=float)
    known = cells[~np.isnan(cells)]
    sizes = np.abs(known[known != 0])
    # A few outliers would set a scale on which the rest is blank.
    reach = float(np.quantile(sizes, 0.95)) if sizes.size else 1
    scale = {"colorscale": NONE_TO_ALL, "zmin": 0, "zmax": reach}
    if (known < 0).any():
        scale |= {"colorscale": LOSS_TO_GAIN, "zmin": -reach}
    decimals = min(max(1 - floor(log10(reach)), 0), 4)
    is_small = len(table.rows) <= MAX_ROWS and len(table.columns) <= MAX_COLUMNS
    trace = {
        "type": "heatmap",
        "x": list(_categories(table.columns)),
        "y": list(_categories(table.rows)),
        "z": [rounded(row) for row in cells.tolist()],
        "texttemplate": f"%{{z:.{decimals}f}}" if is_small else "",
        "xgap": int(is_small),
        "ygap": int(is_small),
        "hovertemplate": "<b>%{y}</b>, <b>%{x}</b>: %{z}<extra></extra>",
        "showscale": True,
        **scale,
    }
    ticks = {"type": "category", "showgrid": False}
    across = {"side": "top", "autotickangles": [0, -90]}
    axes = {"xaxis": ticks | across, "yaxis": ticks | {"autorange": "reversed"}}
    return {"data": [trace], "layout": axes}


def _categories(names: Sequence[str]) -> Iterator[str]:
    """Make the rows' names distinct, since Plotly would merge those that share one."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield label(name) + "\N{ZERO WIDTH SPACE}" * seen[name]
